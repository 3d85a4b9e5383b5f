"""Upkeep: freshness, gaps, ratings and what is learnt from them, and memory."""

import threading
import time
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from functools import partial

from wellread.core.arguments import Location, at_least, moment, query_text, strings
from wellread.core.changes import Change, StaleAnswer
from wellread.core.clock import now
from wellread.core.errors import NotFound, UsageError
from wellread.core.goals import Goal
from wellread.core.learning import Gap, Lesson, Memory, Skill
from wellread.core.limits import Allowance, Deadline
from wellread.core.progress import Notice
from wellread.core.reports import AddReport
from wellread.core.users import OWNER, User
from wellread.library.parts import Parts
from wellread.memory import Memories
from wellread.memory.telling import plainly
from wellread.store import gaps, goals, lessons, revisions, skills, sources, stale
from wellread.upkeep import tending
from wellread.upkeep.gaps import KEPT, by_topic
from wellread.upkeep.rating import rate
from wellread.upkeep.rechecking import recheck
from wellread.upkeep.watching import watch

RECENT = timedelta(days=30)


class Tending(Parts):
    def refresh(self, *locations: Location | Iterable[Location]) -> AddReport:
        """Read sources again as they were added, due or not. Without any, all of them."""
        named = [spelling for location in locations for spelling in strings("source", location)]

        def chosen() -> list[sources.Source]:
            self._refuse_other_embedder()
            with self._catalog.read() as db:
                every = [] if locations else sources.every(db, OWNER)
            return list({each.id: each for each in every or self._find_sources(named, OWNER)}.values())

        return tending.refresh(self._means, self._catalog.persist(chosen))

    def tend(self, *, max_pages: int | None = None, max_seconds: float | None = None) -> list[Goal]:
        """Do the goals that are due, and return them. What the budget does not cover waits."""
        return tending.tend(self._means, self._allowance(max_pages, max_seconds, threading.Event()))

    def watch(
        self,
        *,
        max_pages: int | None = None,
        max_seconds: float | None = None,
        stop: threading.Event | None = None,
    ) -> Iterator[Goal]:
        """Keep tending, and follow changes to folders and files, until `stop` is set."""
        allowance = partial(self._allowance, max_pages, max_seconds, stop := stop or threading.Event())
        allowance()
        return watch(self._means, allowance, stop)

    def goals(self, *, limit: int = 20, user: User = OWNER) -> list[Goal]:
        """Those that are open, and then the latest."""
        at_least("limit", limit, 1)
        with self._catalog.read() as db:
            latest = goals.latest(db, user, min(limit, 10**9))
        return self._shown(latest, user)

    def changes(
        self,
        *,
        sources: Location | Iterable[Location] = (),
        since: date | str | None = None,
        user: User = OWNER,
    ) -> list[Change]:
        """What has changed in the sources, the latest first. By default, in 30 days."""
        chosen = [source.id for source in self._find_sources(strings("source", sources), user)]
        with self._catalog.read() as db:
            changed = revisions.since(db, moment("since", since) or now() - RECENT, chosen, user)
        return self._shown(changed, user)

    def stale(self, *, user: User = OWNER) -> list[StaleAnswer]:
        """The earlier answers that no longer hold. Any that wait to be checked again are checked first."""

        def undone() -> list[StaleAnswer]:
            recheck(self._means, user)
            with self._catalog.read() as db:
                return stale.listed(db, user)

        return self._shown(self._catalog.persist(undone), user)

    def gaps(self, *, user: User = OWNER) -> list[Gap]:
        """The questions of the last 90 days that were unanswered, unsupported or badly rated, by topic."""
        with self._catalog.read() as db:
            lacks = gaps.listed(db, user, now() - KEPT)
        return self._shown(by_topic(lacks, self._embedder), user)

    def feedback(
        self,
        answer_id: str,
        *,
        rating: int,
        comment: str = "",
        prefer: Location | None = None,
        user: User = OWNER,
    ) -> Memory | None:
        """Rate an answer from 1 to 5, for `tend` to learn from. Returns any correction in the comment."""
        preferred = None if prefer is None else query_text(strings("preferred source", prefer)[0])
        preferred = preferred and self._document_meant(preferred, user)
        kept = rate(self._means, query_text(answer_id), rating, query_text(comment or ""), preferred, user)
        return self._shown(kept, user)

    def lessons(self) -> list[Lesson]:
        """The latest first."""
        with self._catalog.read() as db:
            return lessons.listed(db)

    def roll_back(self) -> Lesson:
        """Go back to the lesson before the one in force. The ratings since that are set aside."""
        with self._catalog.write() as db:
            if (withdrawn := lessons.roll_back(db)) is None:
                raise NotFound("No lesson is in force, so there is nothing to roll back.")
            return next(each for each in lessons.listed(db) if each.id == withdrawn)

    def skills(self, *, user: User = OWNER) -> list[Skill]:
        with self._catalog.read() as db:
            own = skills.of(db, user)
        return self._shown(own, user)

    def forget_skill(self, skill_id: int, *, user: User = OWNER) -> None:
        with self._catalog.write() as db:
            if skill_id not in [each.id for each in skills.of(db, user)]:
                raise NotFound(f"There is no skill {skill_id}; `wellread skills` lists them.")
            skills.forget(db, skill_id)

    def memories(self, *, user: User = OWNER) -> list[Memory]:
        """The user's own, the latest first."""
        return self._shown(self._memories(user).all(), user)

    def remember(self, text: str, *, replacing: int | None = None, user: User = OWNER) -> Memory:
        """Keep a fact or a preference, or with `replacing` give a memory new words."""
        told, own = plainly(query_text(text)), self._memories(user)
        if replacing is not None:
            return self._shown(own.edit(replacing, told.text), user)
        kept = self._shown(own.keep(told), user)
        for old in kept.replaced:
            self._observer(Notice(f"It replaces “{old.text}”."))
        return kept.memory

    def forget(self, memory_id: int, *, user: User = OWNER) -> None:
        self._memories(user).forget(memory_id)

    def _memories(self, user: User) -> Memories:
        return Memories(self._catalog, self._embedder, user)

    def _allowance(self, pages: int | None, seconds: float | None, stop: threading.Event) -> Allowance:
        at_least("max_pages", pages, 1)
        if seconds is not None and not seconds > 0:
            raise UsageError(f"max_seconds is {seconds}; make it more than 0.")
        self._refuse_other_embedder()
        deadline = Deadline(time.monotonic() + (seconds or self._settings.upkeep_seconds), stop)
        return Allowance(pages or self._settings.upkeep_pages, deadline)
