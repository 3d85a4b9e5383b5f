"""Plans that worked. Each is its asker's own, and goes when the answer that it came from does."""

from dataclasses import asdict

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, insert, select, update

from wellread.core.learning import Skill
from wellread.core.plans import Plan
from wellread.core.users import User
from wellread.store.runs import readable
from wellread.store.schema import runs, skills

MOST = 500  # for each user, the latest


def keep(db: Connection, run_id: str, plan: Plan) -> None:
    if db.scalar(select(runs.c.id).where(runs.c.id == run_id)):
        db.execute(insert(skills).values(run_id=run_id, question=plan.question, plan=asdict(plan), uses=0))


def of(db: Connection, user: User) -> list[Skill]:
    """The latest first."""
    own = select(skills, runs.c.started_at).join(runs).where(runs.c.user_name == user.name, readable(user))
    rows, plans = db.execute(own.order_by(skills.c.id.desc()).limit(MOST)), TypeAdapter(Plan)
    return [
        Skill(row.id, row.question, plans.validate_python(row.plan), row.uses, row.started_at) for row in rows
    ]


def note_use(db: Connection, skill_id: int) -> None:
    db.execute(update(skills).where(skills.c.id == skill_id).values(uses=skills.c.uses + 1))


def forget(db: Connection, skill_id: int | None, run_id: str | None = None) -> None:
    """The one with this id, and any that came from this run."""
    db.execute(delete(skills).where((skills.c.id == skill_id) | (skills.c.run_id == run_id)))
