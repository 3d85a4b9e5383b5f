"""Finds the GGUF file for a model: its own, or one converted from its safetensors."""

import re
from pathlib import Path

from wellread.core.errors import ModelError
from wellread.core.progress import Observer
from wellread.hub import ModelFiles

_CONVERSION = 1  # raise it when the converted file changes, so that cached ones are rebuilt
_PRESETS = {
    "Qwen/Qwen3-1.7B-GGUF": "Qwen3-1.7B-Q8_0.gguf",
    "Qwen/Qwen3-4B-GGUF": "Qwen3-4B-Q4_K_M.gguf",
}
_PREFERRED = ("q4_k_m", "q4_0", "q5_k_m", "q8_0")  # where a repository has several and none was named
_PART = re.compile(r"-(\d{5})-of-\d{5}\.gguf$")


def find_gguf(files: ModelFiles, wanted: str | None, threads: int, observer: Observer) -> Path:
    if files.is_file:
        return files.fetch(files.names[0])
    ggufs = [name for name in files.names if name.lower().endswith(".gguf") and "mmproj" not in name.lower()]
    if ggufs:
        first = _choose(files.name, ggufs, wanted or _PRESETS.get(files.name))
        parts = [name for name in ggufs if _PART.sub("", name) == _PART.sub("", first)]
        return min(files.fetch(part) for part in parts)
    if wanted or not files.has_safetensors:
        lack = f"no GGUF file to match {wanted}" if wanted else "neither a GGUF file nor safetensors"
        raise ModelError(f"{files.name} has {lack}; choose a GGUF build of the model.")

    def write(target: Path) -> None:
        from wellread.llm.conversion import convert

        convert(files, target, threads, observer)

    return files.converted("chat.gguf", write, _CONVERSION)


def _choose(model: str, ggufs: list[str], wanted: str | None) -> str:
    if wanted in ggufs:
        return wanted
    starts = [name for name in ggufs if not (part := _PART.search(name)) or int(part[1]) == 1]
    for mark in (wanted.lower(),) if wanted else _PREFERRED:
        if matches := [name for name in starts if mark in name.lower()]:
            return min(matches, key=len)
    if len(starts) == 1 and not wanted:
        return starts[0]
    problem = f"no file to match {wanted}" if wanted else "several GGUF files"
    raise ModelError(f"{model} has {problem}; name one of these: {', '.join(starts[:8])}.")
