"""Has the chat model draft questions from the library's passages."""

import json
import re
from collections import Counter
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass
from importlib import resources
from itertools import islice
from pathlib import Path

from wellread.core.answers import Evidence
from wellread.core.errors import ModelError, NotFound, UsageError
from wellread.core.progress import Observer, Progress, ignore
from wellread.core.settings import Settings
from wellread.evaluate import contents
from wellread.evaluate.labels import Place, label_for
from wellread.evaluate.libraries import require_library
from wellread.evaluate.models import open_guarded_model
from wellread.llm import ChatModel, Message
from wellread.text.terms import key_terms, terms, words

_LEAST_CHARACTERS = 160  # about two sentences; less seldom holds an answer
_TRIES_EACH = 4  # passages for each question wanted, so that a model that cannot do this is given up on
_REPLY_TOKENS = 60
_LEAST_KEY_TERMS = 2
_COPIED_RUN = 7  # words in a row

_QUESTION = re.compile(
    r"""^[\s\d.)*>#"“'-]*(?:(?:question|q)\W*:[\s*"“]*)?(\S.*?[?？؟])(?!\w)""", re.I | re.M
)
# Small models like to tack on a second question, which the passage seldom answers.
_SECOND_QUESTION = re.compile(r", and (?:how|what|why|when|where|which|who)\b.*(?=\?)")
_POINTS_AT_SOURCE = re.compile(
    r"\b(?:(?:this|the (?:given|provided|above|following)) (?:passage|text|section|document|documentation"
    r"|page|excerpt|example|snippet|code|table)|the (?:passage|excerpt|documentation|author)|according to"
    r"|(?:mentioned|described|shown|listed) (?:above|here|in the))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Drafted:
    written: int
    discarded: dict[str, int]
    model: str


def draft_questions(
    count: int, path: Path, settings: Settings, seed: int = 0, observer: Observer = ignore
) -> Drafted:
    """Each line is written as it is drafted, so that an interruption loses none."""
    require_library(settings)
    if not any(contents.sample_passages(settings, _LEAST_CHARACTERS, seed)):
        raise NotFound("The library has no passage long enough to ask about; fill it with `wellread add`.")
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        raise UsageError(f"{path} exists, and would be lost; name a new file, or delete it first.") from None
    except OSError as error:
        raise UsageError(f"Cannot write {path} ({error.strerror}); name another file.") from None
    try:
        if (model := open_guarded_model(settings, observer)) is None:
            raise ModelError("Drafting questions needs a chat model; name one with --model.")
        with closing(model):
            return _write(count, path, model, settings, seed, observer)
    finally:
        if not path.stat().st_size:
            path.unlink()


def _write(
    count: int, path: Path, model: ChatModel, settings: Settings, seed: int, observer: Observer
) -> Drafted:
    places = contents.places(settings)
    kept: set[frozenset[str]] = set()
    discarded: Counter[str] = Counter()
    with path.open("a", encoding="utf-8", errors="replace", buffering=1) as file:
        for passage in islice(
            contents.sample_passages(settings, _LEAST_CHARACTERS, seed), count * _TRIES_EACH
        ):
            observer(Progress("Drafting questions", len(kept), count))
            text = _draft(model, passage)
            if fault := _fault(text, passage, kept):
                discarded[fault] += 1
                continue
            label = label_for(Place(passage.uri, passage.record_id), places)
            line = {"text": text, "relevant": [label], "labelled": "model", "model": model.name}
            file.write(json.dumps(line, ensure_ascii=False) + "\n")
            kept.add(frozenset(key_terms(text)))
            if len(kept) == count:
                break
    if not kept:
        reasons = ", ".join(discarded)
        raise ModelError(f"{model.name} drafted no usable question ({reasons}); try another with --model.")
    return Drafted(len(kept), dict(discarded.most_common()), model.name)


def _draft(model: ChatModel, passage: Evidence) -> str:
    """The first question in the model's reply, or nothing."""
    prompt = resources.files(__package__).joinpath("draft.md").read_text(encoding="utf-8").strip()
    request = Message("user", prompt.format(context=passage.context, text=passage.text))
    reply = ""
    with closing(model.stream([request], _REPLY_TOKENS)) as pieces:
        for piece in pieces:
            reply += piece if isinstance(piece, str) else ""
    return _SECOND_QUESTION.sub("", match[1]) if (match := _QUESTION.search(reply)) else ""


def _fault(text: str, passage: Evidence, kept: Collection[frozenset[str]]) -> str | None:
    """Why a draft would say nothing about search. Whether search finds its passage must not count."""
    asked = frozenset(key_terms(text))
    if not text:
        return "not a question"
    if _POINTS_AT_SOURCE.search(text):
        return "refers to its source"
    if len(asked) < _LEAST_KEY_TERMS:
        return "too vague"
    if asked.isdisjoint(terms(passage.in_context)):
        return "off the subject"
    if _runs(text) & _runs(passage.text):
        return "copies its source"
    return "repeats another" if asked in kept else None


def _runs(text: str) -> set[tuple[str, ...]]:
    said = words(text.casefold())
    return {tuple(said[at : at + _COPIED_RUN]) for at in range(len(said) - _COPIED_RUN + 1)}
