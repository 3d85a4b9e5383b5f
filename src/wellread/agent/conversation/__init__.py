"""Makes a later turn of a session stand alone: by rules where they are sure, and otherwise by a model."""

from wellread.agent.consulting import Consult, Steps
from wellread.agent.conversation import rewriting, rules, summary
from wellread.agent.conversation.choices import chosen
from wellread.core.events import Decided, Understood
from wellread.core.sessions import History


def understand(question: str, history: History, consult: Consult, budget_tokens: int) -> Steps[Understood]:
    """It carries a summary only in the turn that made a new one."""
    shorter = yield from summary.within_budget(history, consult, budget_tokens)
    meant = yield from _standing_alone(question, shorter, consult, budget_tokens)
    return Understood(meant) if shorter is history else Understood(meant, shorter.summary, shorter.summarised)


def _standing_alone(question: str, history: History, consult: Consult, budget_tokens: int) -> Steps[str]:
    last = history.turns[-1].answer if history.turns else None
    if last and last.status == "clarify" and (choice := chosen(question, last.choices)):
        yield Decided("route", "follow-up", "it picks one of the choices offered")
        return choice
    if not (ruled := rules.rewrite(question, history.turns)):
        return question
    yield Decided("route", "follow-up", ruled.reason)
    if ruled.is_sure:
        return ruled.text
    drafted = yield from rewriting.draft(question, history, consult, budget_tokens)
    if drafted is None:
        return ruled.text
    if fault := rewriting.fault(drafted, question, history):
        yield Decided("check", "rewrite by rule", f"the model's rewrite {fault}")
        return ruled.text
    return drafted
