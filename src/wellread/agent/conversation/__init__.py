"""Makes a later turn of a session stand alone."""

from wellread.agent.consulting import Consult, Steps
from wellread.agent.conversation.choices import chosen
from wellread.core.events import Decided, Understood
from wellread.core.sessions import History


def understand(question: str, history: History, consult: Consult, budget_tokens: int) -> Steps[Understood]:
    last = history.turns[-1].answer if history.turns else None
    if last and last.status == "clarify" and (choice := chosen(question, last.choices)):
        yield Decided("route", "follow-up", "it picks one of the choices offered")
        return Understood(choice)
    return Understood(question)
