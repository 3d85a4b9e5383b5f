from wellread.agent.conversation import understand
from wellread.core.answers import Answer, Usage
from wellread.core.sessions import History, Turn


def turn(question, said=None, status="answered", choices=(), understood=None):
    usage = Usage(0, 0, 0, 0.0)
    answer = said and Answer("a", "s", status, said, (), (), 0.0, False, "none", (), usage, choices)
    return Turn("a", question, understood or question, answer)


class Model:
    """Gives one reply to everything; `None` is what comes of having no model."""

    def __init__(self, reply=None):
        self.reply = reply
        self.asked = []

    def __call__(self, purpose, messages, max_tokens, schema=None):
        self.asked.append((purpose, "\n".join(message.content for message in messages)))
        yield from ()
        return self.reply


def understood(question, history, model=None, budget=300):
    history = history if isinstance(history, History) else History(tuple(history))
    steps = understand(question, history, model or Model(), budget)
    while True:
        try:
            next(steps)
        except StopIteration as done:
            return done.value
