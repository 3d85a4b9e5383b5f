"""Whether a claim still holds, given what has become of its quotes."""

import re
from collections.abc import Sequence

from wellread.agent.excerpts import Excerpt, excerpts
from wellread.agent.judge import Judge
from wellread.agent.segments import Segment
from wellread.core.answers import NOT_BORNE_OUT, Claim, Evidence, Verdict
from wellread.core.clock import now
from wellread.text.inline import plain
from wellread.upkeep.counterparts import Counterpart, Elsewhere, wording

_DENIAL = re.compile(r"\b(?:not|no|never|cannot|deprecated|removed)\b|n['’]t\b", re.IGNORECASE)
_LIMIT = re.compile(r"\b(?:only|until|unless|except|ended|discontinued|no longer)\b", re.IGNORECASE)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//).*")
_STRING = re.compile(r'"""[\s\S]*?"""|"[^"\n]*"|\'[^\'\n]*\'')
_PROGRAM = re.compile(r"[`~]+(?:py|python|js|javascript|ts|typescript|java|go|rust|c|cpp|csharp|ruby)\b")
_SHORT_PROGRAM = 6  # lines; in a longer one, the strings are only an example's


def undone(
    claim: Claim,
    pairs: Sequence[Counterpart],
    other_quotes: Sequence[str],
    question: str,
    judge: Judge,
    elsewhere: Elsewhere,
) -> tuple[Verdict, list[Counterpart]] | None:
    """The verdict on it now and the changes that bring that about, unless it holds."""
    if not (changed := [each for each in pairs if not each.is_same]):
        return None

    def verdict_on(text: str, among: Sequence[Counterpart], more: Sequence[Excerpt] = ()) -> Verdict:
        """Where a quote has no counterpart, its sense may still be somewhere in other words."""
        evidence = [*more, *(excerpt for each in among for excerpt in _with_what_follows(each))]
        if gone := [each for each in among if each.new is None]:
            evidence += [*gone[0].section, *elsewhere(text)]
        return judge.check(Segment("", text, is_code=False), question, evidence).verdict

    if all(_is_in(each.old, claim.text) for each in pairs):  # it is the quote, and each part stands alone
        verdicts = [
            (_of_addition(each) or _of_literal(each, claim.text) or verdict_on(each.old.text, [each]), each)
            for each in changed
        ]
    elif claim.text.startswith(("```", "~~~")):
        verdicts = [(_of_literal(each, claim.text) or "supported", each) for each in changed]
    else:
        more = [
            e for text in other_quotes for e in excerpts(Evidence("tool", "", "", text, plain(text), now()))
        ]
        verdicts = [(verdict_on(claim.text, pairs, more), each) for each in changed[:1]]
        verdicts += [(verdicts[0][0], each) for each in changed[1:]]
    lost = [(verdict, each) for verdict, each in verdicts if verdict in NOT_BORNE_OUT]
    return (min(verdict for verdict, _ in lost), [each for _, each in lost]) if lost else None


def _is_in(old: Excerpt, claim: str) -> bool:
    """Of a long block of code, a passage has only part."""
    return old.text in claim or (old.kind == "code" and "```" in claim)


def _of_addition(pair: Counterpart) -> Verdict | None:
    """Where words were only added. The judge would find the old ones there, and overlook a new limit."""
    remaining = iter(wording(pair.new.text) if pair.new else ())
    if pair.new is None or not all(word in remaining for word in wording(pair.old.text)):
        return None
    if pair.old.kind == "sentence" and len(_LIMIT.findall(pair.new.text)) > len(
        _LIMIT.findall(pair.old.text)
    ):
        return "unsupported"
    return "supported" if len(_DENIAL.findall(pair.new.text)) == len(_DENIAL.findall(pair.old.text)) else None


def _cells(row: Excerpt) -> set[tuple[str, str]]:
    """Each with its column's name."""
    names = row.header.partition("\n")[0].split("|")
    return {(name.strip(), cell.strip()) for name, cell in zip(names, row.text.split("|"), strict=False)}


def _of_literal(pair: Counterpart, claim: str) -> Verdict | None:
    """Code and rows are not paraphrased, so they hold while all their names and values are there."""
    if pair.old.kind == "sentence":
        return None
    if pair.new is None:
        return "unsupported"
    if pair.old.kind == "row":
        return "supported" if pair.old.header and _cells(pair.old) <= _cells(pair.new) else "contradicted"
    said = _COMMENT.sub("", pair.old.text)
    if _PROGRAM.match(said) and said.count("\n") > _SHORT_PROGRAM + 1:
        said = _STRING.sub("", said)
    lost = set(wording(said)) & set(wording(f"\n{claim}")) - set(wording(pair.new.text))
    return "contradicted" if lost else "supported"


def _with_what_follows(pair: Counterpart) -> list[Excerpt]:
    """A sentence may have been split in two."""
    if pair.new is None or pair.is_same:
        return [pair.new] if pair.new else []
    return [
        each for each in excerpts(pair.new.evidence) if each.follows(pair.new) or pair.new.follows(each)
    ] + [pair.new]
