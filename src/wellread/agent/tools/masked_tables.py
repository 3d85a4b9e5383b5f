"""Tables for a user who may not see personal data.

Masking a query's rows would not do, since `substr` or `hex` can spell a value so that no detector knows it.
So the query runs on tables whose personal columns hold nothing but masks.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from wellread.core.errors import ToolError
from wellread.core.privacy import PiiKind, mask
from wellread.core.settings import Settings
from wellread.privacy.finder import by_pattern
from wellread.privacy.masking import Masker
from wellread.sql.engines import Rows
from wellread.sql.mentions import Mention
from wellread.sql.presenting import cell
from wellread.sql.relations import Relation
from wellread.sql.syntax import identifier
from wellread.sql.tables import Tables
from wellread.store.catalog import Catalog
from wellread.store.tables import HeldTable
from wellread.text import writing

SAMPLED = 500  # rows, for the patterns
READ = 20  # values of a column, for the names model
LEAST_SHARE = 0.3  # of those; fewer may be the model's mistakes


class MaskedTables(Tables):
    def __init__(
        self, held: Sequence[HeldTable], catalog: Catalog, settings: Settings, masker: Masker
    ) -> None:
        super().__init__(held, catalog, settings)
        self._masker = masker
        self._personal: dict[Relation, dict[str, PiiKind]] = {}

    def mentions(self, text: str) -> list[Mention]:
        return [
            each
            for each in super().mentions(text)
            if each.column not in self._personal_columns(each.relation)
            and not self._masker.kinds_in(each.value)
        ]

    def _rows(self, query: exp.Expr, used: Sequence[Relation], most: int, seconds: float) -> Rows:
        personal = {
            each.name: each for each in used if isinstance(query, exp.Query) and self._personal_columns(each)
        }
        if not personal:
            return super()._rows(query, used, most, seconds)
        self._refuse_going_by(query, {name for each in used for name in self._personal_columns(each)})
        masked = query.copy()
        for table in [each for each in masked.find_all(exp.Table) if each.name in personal]:
            alias = table.args.get("alias") or exp.TableAlias(this=table.this)
            table.replace(exp.Subquery(this=self._with_masks(personal[table.name]), alias=alias))
        return replace(super()._rows(masked, used, most, seconds), query=query.sql(used[0].dialect))

    def _with_masks(self, relation: Relation) -> exp.Select:
        def shown(name: str) -> exp.Expr:
            column = exp.Column(this=identifier(name, relation.dialect))
            if not (kind := self._personal_columns(relation).get(name)):
                return column
            masked = exp.case().when(column.is_(exp.null()).not_(), exp.Literal.string(mask(kind)))
            return exp.Alias(this=masked, alias=identifier(name, relation.dialect))

        return _from(relation).select(*(shown(each.name) for each in relation.columns))

    def _refuse_going_by(self, query: exp.Expr, personal: set[str]) -> None:
        """All masks are equal, so to filter, join or group by them would give a wrong answer."""
        for column in query.find_all(exp.Column):
            if column.name in personal and not _is_only_shown_or_counted(column):
                raise ToolError(
                    f"The column {column.name} has personal data, which your role may not query by."
                )

    def _personal_columns(self, relation: Relation) -> dict[str, PiiKind]:
        if relation not in self._personal:
            first_rows = _from(relation).select("*").limit(SAMPLED)
            sample = super()._rows(first_rows, [relation], SAMPLED, self._settings.sql_seconds)
            is_text = {each.name: each.type == "text" for each in relation.columns}
            self._personal[relation] = {
                name: kind
                for name, *values in zip(sample.columns, *sample.shown, strict=True)
                if (kind := self._kind_of(name, values, is_text.get(name, False)))
            }
        return self._personal[relation]

    def _kind_of(self, column: str, values: Sequence[object], is_text: bool) -> PiiKind | None:
        """In text, one address or number is enough. Among figures, one may look like a card by chance."""
        rows = [[text] for text in dict.fromkeys(map(cell, values)) if text]
        if is_text and (spans := by_pattern(writing.table([[column], *rows]))):
            return Counter(span.kind for span in spans).most_common(1)[0][0]
        few = writing.table([[column], *rows[:READ]])
        kinds = Counter(span.kind for span in self._masker.finder.each([few])[few])
        is_personal = kinds and kinds.total() >= LEAST_SHARE * len(rows[:READ])
        return kinds.most_common(1)[0][0] if is_personal else None


def _is_only_shown_or_counted(column: exp.Column) -> bool:
    user = column.parent.parent if isinstance(column.parent, exp.Alias) else column.parent
    is_shown = isinstance(user, exp.Select) and not (user.args.get("distinct") or user.args.get("group"))
    return is_shown or isinstance(user, exp.Count)


def _from(relation: Relation) -> exp.Select:
    return exp.Select().from_(exp.Table(this=identifier(relation.name, relation.dialect)))
