"""One virtual environment for each contender, kept until what it was made from changes."""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from .entrants import ENTRANTS, WELLREAD

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]
_RECORD = "installed.json"


class Failed(Exception):
    """A contender cannot go on. The message says why."""


@dataclass(frozen=True)
class Installed:
    recipe: str
    """A digest of what it was made from."""
    seconds: float
    megabytes: float
    """What pip added to an empty environment."""
    versions: dict[str, str]


def python_of(name: str, work: Path) -> Path:
    return work / "environments" / name / "bin" / "python"


def named_packages(name: str) -> list[str]:
    """Those that its requirements ask for by name."""
    if name == WELLREAD:
        return ["wellread", "onnxruntime", "xllamacpp"]
    lines = _requirements(name).read_text().splitlines()
    return [_normal(re.split(r"[\[=]", line)[0]) for line in lines if line and line[0] != "#"]


def present(name: str, work: Path) -> Installed | None:
    record = python_of(name, work).parents[1] / _RECORD
    return Installed(**json.loads(record.read_text())) if record.exists() else None


def install(name: str, work: Path) -> Installed:
    """From nothing, and without pip's cache, which would favour whoever comes second."""
    python, recipe, base = python_of(name, work), recipe_of(name), _base_python(name)
    folder = python.parents[1]
    ours = name == WELLREAD
    wanted = ("-c", CHECKOUT / "constraints.txt", CHECKOUT) if ours else ("-r", _requirements(name))
    shutil.rmtree(folder, ignore_errors=True)
    started = time.perf_counter()
    _run(base, "-m", "venv", folder)
    empty = _bytes_in(folder)
    _run(python, "-m", "pip", "install", "--no-cache-dir", *wanted)
    seconds = time.perf_counter() - started
    listed = json.loads(_run(python, "-m", "pip", "list", "--format=json"))
    versions = {_normal(each["name"]): each["version"] for each in listed}
    installed = Installed(recipe, seconds, (_bytes_in(folder) - empty) / 2**20, versions)
    (folder / _RECORD).write_text(json.dumps(asdict(installed)))
    return installed


def recipe_of(name: str) -> str:
    if name == WELLREAD:
        source = (path for path in (CHECKOUT / "src").rglob("*") if "__pycache__" not in path.parts)
        files = [CHECKOUT / "pyproject.toml", CHECKOUT / "constraints.txt", *filter(Path.is_file, source)]
    else:
        files = [_requirements(name)]
    digest = hashlib.sha256()
    for path in sorted(files):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def _base_python(name: str) -> str:
    """This one if it will do; else one on the path, or beside this one, where pyenv and uv keep theirs."""
    least = ENTRANTS[name].least_python
    if sys.version_info >= least:
        return sys.executable
    names = [f"python3.{minor}" for minor in range(least[1], least[1] + 3)]
    beside = [str(path) for each in names for path in Path(sys.base_prefix).parent.glob(f"*/bin/{each}")]
    for python in filter(None, [*map(shutil.which, names), *beside]):
        if subprocess.run([python, "-V"], capture_output=True, check=False).returncode == 0:
            return python
    raise Failed(f"It needs Python 3.{least[1]} or later, and none was found; put one on the path.")


def _requirements(name: str) -> Path:
    return HERE / "requirements" / f"{name}.txt"


def _normal(package: str) -> str:
    return re.sub(r"[-_.]+", "-", package).lower()


def _bytes_in(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir())


def _run(*command: object) -> str:
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, check=False)
    if done.returncode:
        errors = [line for line in done.stderr.splitlines() if line.startswith("ERROR")]
        reason = errors[-1] if errors else done.stderr.strip()[-300:]
        remedy = ". Set PIP_EXTRA_INDEX_URL to PyTorch's index of CPU builds." if "+cpu" in reason else ""
        raise Failed(f"It did not install. {reason}{remedy}")
    return done.stdout
