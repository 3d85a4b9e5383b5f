"""Which of a set's items to run: one half to tune on and another to report, and so many of those."""

import hashlib
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar

from wellread.core.errors import UsageError
from wellread.evaluate.lines import Line

Half = Literal["tune", "report"]
HALVES: tuple[Half, Half] = ("tune", "report")


class Sampled(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def half(self) -> Half: ...


Item = TypeVar("Item", bound=Sampled)


@dataclass(frozen=True, slots=True)
class Sample:
    half: Half | None = None
    limit: int | None = None
    seed: int = 0

    def admits(self, item: Sampled) -> bool:
        return self.half in (None, item.half)

    def of(self, items: Iterable[Item]) -> tuple[Item, ...]:
        """The same whatever the order of the file, and part of every larger sample with this seed."""
        if not (admitted := tuple(filter(self.admits, items))):
            raise UsageError(f"Nothing to score falls in the {self.half} half; leave out --half.")
        if self.limit is None:
            return admitted
        return tuple(sorted(admitted, key=lambda item: _lot(f"{self.seed} {item.text}"))[: self.limit])


def half_of(line: Line, otherwise: Half) -> Half:
    named = line.fields.get("half") or otherwise
    for half in HALVES:
        if half == named:
            return half
    raise line.fault(f'has the "half" {named!r}; write tune or report')


def half_by_lot(name: str) -> Half:
    return HALVES[_lot(name)[0] % 2]


def halves_of_groups(names: Sequence[str]) -> dict[str, Half]:
    """For items that must stay together. Of numbered groups, the even ones are for tuning.

    A set may have kept only every second group of a larger one, so a factor that all share is taken out.
    """
    numbers = {name: int(found[0]) for name in names if (found := re.search(r"\d{1,18}$", name))}
    step = (math.gcd(*numbers.values()) or 1) if len(numbers) > 1 else 1
    return {
        name: HALVES[numbers[name] // step % 2] if name in numbers else half_by_lot(name) for name in names
    }


def _lot(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()
