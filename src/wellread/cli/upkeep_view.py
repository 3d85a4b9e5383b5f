"""Goals, changes, stale answers and gaps as the terminal shows them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby

from rich.padding import Padding
from rich.text import Text

from wellread.cli import formatting, output
from wellread.cli.formatting import counted
from wellread.core.changes import Change, Happening, StaleAnswer
from wellread.core.goals import Goal
from wellread.core.learning import Gap

SHORT_ID = 8
TEXT_CHARACTERS = 600
_MARKS: dict[Happening, tuple[str, str]] = {
    "added": ("+", "green"),
    "changed": ("~", "yellow"),
    "removed": ("-", "red"),
}


def tended(done: Sequence[Goal], waiting: Sequence[Goal]) -> None:
    for each in done:
        goal(each)
    if waiting:
        _say(f"Left for later: {counted(len(waiting), 'goal')}, which `wellread goals` lists.", "dim")
    elif not done:
        _say("Nothing is due.")


def goal(shown: Goal, in_full: bool = False) -> None:
    is_wrong = shown.state == "ERROR" or shown.status == "failed"
    mark = ("✗", "red") if is_wrong else ("✓", "green") if shown.status == "done" else ("…", "yellow")
    subject = formatting.short(shown.subject) if shown.kind in ("refresh", "retry") else shown.subject
    output.console().print(
        Text.assemble(mark, " ", (shown.kind, "bold"), " ", formatting.clipped(subject, 200))
    )
    if in_full:
        spent = defaultdict[str, float](float)
        for each in shown.transitions:
            spent[each.state] += each.seconds or 0.0
        facts = [
            formatting.when(shown.transitions[0].at),
            f"set by {'the agent' if shown.set_by_agent else 'a user'}",
        ]
        facts += [f"{state} {seconds:.1f} s" for state, seconds in spent.items() if state != "IDLE"]
        _say(" · ".join(facts + [f"now {shown.state}"] * (shown.status == "open")), "dim", 2)
        for n, step in enumerate(shown.plan, 1):
            _say(f"{n}. {step}", "dim", 2)
    for line in filter(None, (shown.outcome, shown.reflection)):
        _say(line, "red" if is_wrong else "", 2)
    if shown.state == "ERROR":
        _say(f"It is tried again from {formatting.when(shown.due_at)}.", "dim", 2)


def goals(found: Sequence[Goal]) -> None:
    for each in found:
        goal(each, in_full=True)
    if not found:
        _say("There are no goals yet. Questions and `wellread tend` set them.")


def changes(found: Sequence[Change], since: str | None) -> None:
    for day, its in groupby(found, key=lambda change: f"{change.at.astimezone():%Y-%m-%d}"):
        listed = sorted(its, key=lambda change: (change.uri, change.at))
        counts = Counter(change.kind for change in listed)
        _say(f"{day}: {', '.join(f'{counts[kind]:,} {kind}' for kind in _MARKS if counts[kind])}", "bold")
        for change in listed:
            place = formatting.short(change.uri), "cyan"
            title = Text.assemble(_MARKS[change.kind], " ", output.printable(change.title), "  ", place)
            output.console().print(title, soft_wrap=True)
            for section in change.sections if change.kind == "changed" else ():
                mark, colour = _MARKS[section.kind]
                _say(f"{mark} {section.heading.replace(' > ', ' › ') or '(opening)'}", colour, 4)
    if not found:
        _say(f"No change has been found {f'since {since}' if since else 'in the last 30 days'}.")


def newly_stale(count: int) -> None:
    if count:
        output.notice(
            f"This leaves {counted(count, 'earlier answer')} out of date; `wellread stale` says why."
        )


def stale(found: Sequence[StaleAnswer]) -> None:
    for answer in found:
        _say(answer.question, "bold")
        _say(f"answer {answer.id[:SHORT_ID]} · {formatting.when(answer.asked_at)}", "dim")
        for claim in answer.claims:
            if claim.old not in claim.text:
                _say(f"It said: {formatting.clipped(claim.text, TEXT_CHARACTERS)}", "", 2)
            _say(formatting.short(claim.uri), "cyan", 2)
            old, new = _where_they_differ(claim.old, claim.new)
            _say(f"- {formatting.clipped(old, TEXT_CHARACTERS)}", "red", 2)
            _say(
                f"+ {formatting.clipped(new, TEXT_CHARACTERS)}" if new else "  Nothing stands in its place.",
                "green",
                2,
            )
        output.console().print()
    if not found:
        _say("No earlier answer has been undone by a change.")


def gaps(found: Sequence[Gap]) -> None:
    for gap in found:
        _say(
            f"{gap.topic} · {counted(len(gap.questions), 'question')} · {'closed' if gap.closed else 'open'}",
            "bold",
        )
        for text, its in groupby(sorted(gap.questions, key=lambda q: q.question), key=lambda q: q.question):
            *_, last = askings = list(its)
            state = f"tried {counted(last.tries, 'time')}" if last.tries else "not yet tried"
            state = f"closed by answer {last.closed_by[:SHORT_ID]}" if last.closed_by else state
            times = f", asked {len(askings)} times" * (len(askings) > 1)
            _say(f"{formatting.clipped(text, 200)}  ({last.reason}{times}; {state})", "", 2)
    if not found:
        _say("There are no gaps: no question has been unanswered, unsupported or badly rated.")


def _where_they_differ(old: str, new: str) -> tuple[str, str]:
    """Without the lines that both have, so that a long block does not hide its one change."""
    was, now = old.splitlines(), new.splitlines()
    lost, gained = "\n".join(e for e in was if e not in now), "\n".join(e for e in now if e not in was)
    return (lost, gained) if lost and gained else (old, new)


def _say(text: str, style: str = "", indent: int = 0) -> None:
    output.console().print(Padding(Text(output.printable(text), style), (0, 0, 0, indent), expand=False))
