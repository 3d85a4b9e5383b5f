"""wellread as it comes."""

from wellread import Library

from ..terms import TOP
from .protocol import Reply, Setup, serve


class Wellread:
    def __init__(self, setup: Setup) -> None:
        self._library = Library(setup.home, model=f"local:{setup.model}")

    def ingest(self, corpus: str) -> None:
        if failed := self._library.add(corpus).failed:
            raise RuntimeError(failed[0].reason)

    def search(self, question: str) -> list[str]:
        return [hit.record_id or hit.uri for hit in self._library.search(question, k=TOP)]

    def answer(self, question: str, brief: bool) -> Reply:
        answer = self._library.ask(question, brief=brief)
        text, used = answer.text, answer.usage
        for citation in answer.citations:
            text = text.replace(f"[{citation.n}]", "")
        declined = answer.status != "answered"
        return Reply(text, used.model_calls, used.prompt_tokens, used.completion_tokens, declined)

    def load_models(self, question: str, fact: str) -> None:
        """Each is fetched only when it is first needed, which must not be during the race."""
        self._library.ask(question, strategy="plain", brief=True)
        self._library.ask(question, brief=True)
        self._library.check(fact)


if __name__ == "__main__":
    serve(Wellread)
