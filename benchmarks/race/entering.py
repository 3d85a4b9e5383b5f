"""Before the race: each contender's environment, and its models."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from .entrants import ENTRANTS, PAPER, WELLREAD
from .environments import Failed, install, present, recipe_of
from .journal import Journal
from .runner import Runner

_FACT, _QUESTION = "The mill at {} was built in {}.", "When was the mill at Place 7 built?"


def enter(names: Sequence[str], work: Path, journal: Journal, *, afresh: bool) -> dict[str, str]:
    """Returns the peers that did not install, each with the reason."""
    absent: dict[str, str] = {}
    for name in names:
        try:
            if ENTRANTS[name].served_encoders and not present(PAPER, work):
                raise Failed("Its model server needs the environment of the paper's stack.")
            _enter(name, work, journal, afresh)
        except Failed as failure:
            if name == WELLREAD or name in journal.results:
                raise
            absent[name] = str(failure)
    return absent


def fetch_models(names: Sequence[str], work: Path, model: str) -> str:
    """Untimed; it also warms the disk's cache for all alike. Returns the file of wellread's chat model."""
    facts = {f"Place {n}": _FACT.format(f"Place {n}", 1800 + n) for n in range(25)}
    corpus = work / "warming.jsonl"
    rows = (json.dumps({"_id": title, "title": title, "text": text}) for title, text in facts.items())
    corpus.write_text("\n".join(rows))
    for name in names:
        print(f"{name}: fetching models", file=sys.stderr)
        with Runner(name, work, offline=False) as runner:
            runner.start(model)
            runner.call("ingest", str(corpus))
            runner.call("search", _QUESTION)
            if name == WELLREAD:
                runner.call("load_models", _QUESTION, "People put up the mill of Place 7 during 1807.")
                weights = runner.contender.chat_weights()
    return weights


def _enter(name: str, work: Path, journal: Journal, afresh: bool) -> None:
    """A race that has begun keeps the code that it began with."""
    installed = present(name, work)
    if begun := journal.get(name, "install"):
        if not installed or installed.recipe != begun["recipe"]:
            raise Failed(f"The environment of {name} has changed since this race began; add --again all.")
        if installed.recipe != recipe_of(name):
            print(f"{name}: racing as it was installed; `--again {name}` takes its changes", file=sys.stderr)
        return
    is_reused = not afresh and installed is not None and installed.recipe == recipe_of(name)
    if not is_reused:
        print(f"{name}: installing", file=sys.stderr)
        installed = install(name, work)
    is_late = any("cold" in stages for stages in journal.results.values())
    journal.put(name, "install", "", asdict(installed) | {"reused": is_reused, "apart": is_late})
