"""Reading a git repository from a shallow clone."""

import base64
import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from wellread.core.errors import SourceError
from wellread.core.settings import Settings
from wellread.core.sources import Found, Recall, Resource, Skipped, SourceKind, SourceOptions
from wellread.crawl.files import read_file
from wellread.crawl.folder import FolderReader
from wellread.crawl.spelling import Repository

_FILE_PAGES = {
    "github.com": "blob",
    "gitlab.com": "-/blob",
    "bitbucket.org": "src",
}
_HOST_AND_NAME = re.compile(r"(?:\w+://)?(?:[^@/]+@)?([^/:]+)[:/](.+?)(?:\.git)?")
# Set inside a git hook, these would point the clone at the repository that the hook runs in.
_HOOK_VARIABLES = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"}
# A clone is many pages' worth of bytes. This stops one that hangs: 15 minutes by default.
_PAGES_OF_TIME = 15
# A repository on a plain web server cannot be cloned without its history.
_ONLY_WHOLE_CLONES = re.compile(r"does not support (?:shallow|--depth)")
_SYMLINK_MODE = b"120000"
_SUBMODULE_MODE = b"160000"


def is_bare_repository(path: Path) -> bool:
    try:
        return (path / "HEAD").is_file() and (path / "objects").is_dir() and (path / "refs").is_dir()
    except OSError:
        return False


class GitReader:
    """The files of a repository's newest commit, under URIs that do not name the commit."""

    kind: SourceKind = "git"

    def __init__(
        self, remote: Repository, options: SourceOptions, settings: Settings, *, wants: Callable[[str], bool]
    ) -> None:
        self.uri = remote.uri
        self.expected: int | None = None
        self.complete = False
        self.notes: tuple[str, ...] = ()
        self._files_uri = files_uri(remote)
        self._remote = remote
        self._options = options
        self._settings = settings
        self._wants = wants

    @classmethod
    def of_bare(
        cls, path: Path, options: SourceOptions, settings: Settings, *, wants: Callable[[str], bool]
    ) -> "GitReader":
        reader = cls(Repository(path.as_uri()), options, settings, wants=wants)
        reader.uri = reader._files_uri = path.as_uri()
        return reader

    def read(self, recall: Recall) -> Generator[Found, None, None]:
        with tempfile.TemporaryDirectory(prefix="wellread-") as scratch:
            clone = Path(scratch).resolve() / "clone"
            self._clone(clone)
            left_out = self._remove_links(clone)
            for found in self._read_clone(clone, recall):
                uri = self._files_uri + found.uri.removeprefix(clone.as_uri())
                # A clone's files are all dated now, which says nothing about them.
                dateless = replace(found, modified_at=None) if isinstance(found, Resource) else found
                yield replace(dateless, uri=uri)
            yield from left_out

    def _read_clone(self, clone: Path, recall: Recall) -> Generator[Found, None, None]:
        root = (clone / self._remote.folder).resolve()
        if not root.is_relative_to(clone) or not root.exists():
            raise SourceError(f"{self._remote.url} has no {self._remote.folder!r}; check the folder's name.")
        if root.is_file():
            self.expected, self.complete = 1, True
            yield read_file(root, root.as_uri(), self._settings)
            return
        folder = FolderReader(root, self._options, self._settings, wants=self._wants)
        for found in folder.read(recall):
            self.expected = folder.expected
            yield found
        self.complete, self.notes = folder.complete, folder.notes

    def _clone(self, target: Path) -> None:
        branch = [f"--branch={self._remote.ref}"] if self._remote.ref else []
        # With symlinks off, git writes each as a small plain file, so none can lead out of the clone.
        options = ["--quiet", "--single-branch", "--no-tags", "--template=", "--config=core.symlinks=false"]
        arguments = [*options, *branch, "--", self._remote.url, str(target)]
        try:
            self._git("clone", "--depth=1", *arguments)
        except SourceError as error:
            if not _ONLY_WHOLE_CLONES.search(str(error)):
                raise
            self._git("clone", *arguments)

    def _remove_links(self, clone: Path) -> list[Skipped]:
        """Delete the stand-ins for symlinks, and .gitignore files, which do not apply to committed files."""
        skipped = []
        for line in filter(None, self._git("-C", str(clone), "ls-files", "--stage", "-z").split(b"\0")):
            mode, name = line[: len(_SYMLINK_MODE)], line.partition(b"\t")[2]
            path = clone / os.fsdecode(name)
            if mode != _SUBMODULE_MODE and (mode == _SYMLINK_MODE or path.name == ".gitignore"):
                path.unlink(missing_ok=True)
            if mode in (_SYMLINK_MODE, _SUBMODULE_MODE) and path.is_relative_to(clone / self._remote.folder):
                reason = "symlink" if mode == _SYMLINK_MODE else "submodule"
                skipped.append(Skipped(f"{self._files_uri}/{quote(name)}", reason))
        return skipped

    def _git(self, *arguments: str) -> bytes:
        program = shutil.which("git")
        if program is None:
            raise SourceError(f"Reading {self.uri} needs the git program; install it and put it on PATH.")
        seconds = self._settings.page_seconds * _PAGES_OF_TIME
        # In a session of its own git has no terminal, so not even ssh can stop to ask for a password.
        with subprocess.Popen(
            [program, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=self._environment(),
            start_new_session=True,
        ) as process:
            try:
                output, errors = process.communicate(timeout=seconds)
            except subprocess.TimeoutExpired:
                raise SourceError(
                    f"Cloning {self.uri} took over {seconds:g} s; raise the setting page_seconds."
                ) from None
            finally:
                _stop(process)
        if process.returncode:
            raise SourceError(
                f"Cannot clone {self.uri} ({_cause(errors)}); check that `git clone` works without a prompt."
            )
        return output

    def _environment(self) -> dict[str, str]:
        variables = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
        variables |= {
            "LANGUAGE": "en",
            "GIT_TERMINAL_PROMPT": "0",
            "GIT_ASKPASS": "",
            "SSH_ASKPASS": "",
            "SSH_ASKPASS_REQUIRE": "never",
            "GCM_INTERACTIVE": "never",
            "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh",
            "GIT_HTTP_LOW_SPEED_LIMIT": "1",
            "GIT_HTTP_LOW_SPEED_TIME": str(max(1, round(self._settings.page_seconds))),
        }
        if self._remote.login and self._remote.url.startswith("http"):
            # Passed in the environment, since other users can see a command line.
            header = "Authorization: Basic " + base64.b64encode(self._remote.login.encode()).decode()
            count = int(variables.get("GIT_CONFIG_COUNT") or 0)
            for key, value in (("http.extraHeader", header), ("http.followRedirects", "false")):
                variables |= {f"GIT_CONFIG_KEY_{count}": key, f"GIT_CONFIG_VALUE_{count}": value}
                count += 1
            variables["GIT_CONFIG_COUNT"] = str(count)
        return variables


def files_uri(remote: Repository) -> str:
    """What the URIs of a repository's files start with: on a known forge, its pages for them."""
    ref = quote(remote.ref)
    parts = _HOST_AND_NAME.fullmatch(remote.url)
    if parts and parts[1] in _FILE_PAGES:
        return f"https://{parts[1]}/{parts[2]}/{_FILE_PAGES[parts[1]]}/{ref or 'HEAD'}"
    address = remote.address if "://" in remote.address else "ssh://" + remote.url.replace(":", "/", 1)
    return f"{address}@{ref}" if ref else address


def _stop(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is not None:
        return
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    else:
        process.kill()


def _cause(errors: bytes) -> str:
    lines = [line.strip() for line in errors.decode(errors="replace").splitlines()]
    causes = [line for line in lines if line and not line.lower().startswith(("warning:", "hint:"))]
    return causes[0].removeprefix("fatal: ").rstrip(".") if causes else "git gave no reason"
