"""An answer in the making: its text, its claims, and the one numbering of their citations."""

from collections.abc import Sequence

from wellread.agent.citations import Citations
from wellread.agent.excerpts import Excerpt
from wellread.agent.judge import overall_risk
from wellread.agent.scratchpad import Scratchpad
from wellread.core.answers import Answer, AnswerStatus, Claim, PendingCall, Verdict
from wellread.core.events import Finished, Wrote


class Draft:
    def __init__(self, notes: Scratchpad) -> None:
        self.notes = notes
        self.truncated = False
        self.model = "none"
        self.claims: list[Claim] = []
        self._text = ""
        self._risks: list[float] = []
        self._citations = Citations()
        self._after_block = False

    @property
    def has_text(self) -> bool:
        return bool(self._text)

    def has_said(self, text: str) -> bool:
        return text in self._text

    def cites(self, quote: Excerpt) -> bool:
        return self._citations.number_of(quote) is not None

    def claim(
        self, text: str, quotes: Sequence[Excerpt], verdict: Verdict, risk: float = 0.0, gap: str = "\n\n"
    ) -> Wrote:
        numbers = self._citations.cite(quotes)
        self.claims.append(Claim(text, numbers, verdict))
        self.doubt(risk)
        is_block = "\n" in text and text.rstrip().endswith(("```", "~~~", "|"))
        marks = "".join(f"[{number}]" for number in numbers)
        if marks:
            text += f"\n\n{marks}" if is_block else f" {marks}"
        wrote = self.say(text, "\n\n" if is_block or self._after_block else gap or " ")
        self._after_block = is_block
        return wrote

    def point(self, text: str, quote: Excerpt, gap: str) -> Wrote:
        """Text that claims nothing, with somewhere to look."""
        return self.say(f"{text} [{self._citations.cite([quote])[0]}]", gap)

    def repeat(self, answer: Answer, quotes: Sequence[Excerpt]) -> Wrote:
        """Given in the order of their numbers, its quotes keep them."""
        for quote in quotes:
            self._citations.cite([quote])
        self.claims += answer.claims
        return self.say(answer.text)

    def doubt(self, risk: float) -> None:
        self._risks.append(risk)

    def say(self, text: str, gap: str = "\n\n") -> Wrote:
        """Text that claims nothing."""
        self._after_block = False
        text = gap + text if self._text else text
        self._text += text
        return Wrote(text)

    def finish(
        self, status: AnswerStatus, choices: tuple[str, ...] = (), pending: PendingCall | None = None
    ) -> Finished:
        task = self.notes.task
        answer = Answer(
            id=task.id,
            session=task.session,
            status=status,
            text=self._text,
            claims=tuple(self.claims),
            citations=tuple(self._citations),
            risk=round(overall_risk(self._risks), 3),
            truncated=self.truncated,
            model=self.model,
            steps=self.notes.steps(),
            usage=self.notes.usage(),
            choices=choices,
            pending=pending,
        )
        return Finished(answer)
