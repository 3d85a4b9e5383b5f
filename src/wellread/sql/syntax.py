"""Reads a query, and refuses whatever is not one query that only reads."""

import json
import logging
import re
from contextlib import suppress

import sqlglot
from sqlglot import exp

from wellread.core.errors import WrongArguments

LONGEST_QUERY = 5000  # characters

_FENCED = re.compile(r"```(?:\w*sql\w*|postgres\w*)?(.*?)(?:```|$)", re.DOTALL | re.IGNORECASE)
_ONLY_READS = "Only one SELECT can be run; the tables cannot be changed."
# A transaction that cannot write can still call a function that reads the server's files or ends sessions.
# So besides the standard ones that sqlglot knows, only these are let through.
_OTHER_FUNCTIONS = frozenset(
    """age btrim cardinality date date_part datetime every julianday justify_days justify_interval
    make_date octet_length printf regexp_match regexp_matches strftime time timediff to_timestamp total
    trunc typeof unixepoch width_bucket""".split()  # noqa: SIM905
)
_RESERVED = frozenset(
    """add all and as asc between by case cast check collate column constraint create cross default delete
    desc distinct drop else end escape except exists foreign from full grant group having in index inner
    insert intersect into is join left like limit natural not null offset on only or order outer primary
    references right select set table then to transaction union unique update user using values when where
    window with current_date current_time current_timestamp true false""".split()  # noqa: SIM905
)


def in_reply(reply: str) -> str:
    """The query in what a model wrote. No pattern cuts it, since a semicolon may be inside quotes."""
    with suppress(ValueError):
        if isinstance(shaped := json.loads(reply), str):
            return re.sub(r"'[^']*'|`", lambda found: '"' if found[0] == "`" else found[0], shaped)
    return (fenced[1] if (fenced := _FENCED.search(reply)) else reply).strip()


def parse(text: str, dialect: str) -> exp.Query:
    if len(text) > LONGEST_QUERY:
        raise WrongArguments(f"The query is over {LONGEST_QUERY:,} characters; make it simpler.")
    logging.getLogger("sqlglot").setLevel(logging.ERROR)
    try:
        statements = [
            each for each in sqlglot.parse(text, dialect) if not isinstance(each, exp.Semicolon | None)
        ]
    except (sqlglot.errors.SqlglotError, RecursionError) as error:
        detail = str(error).partition(". Line ")[0].partition("\n")[0].partition(" but got <")[0]
        raise WrongArguments(f"That is not valid SQL ({detail[:100]}).") from None
    if len(statements) != 1 or not isinstance(query := statements[0], exp.Query):
        raise WrongArguments(_ONLY_READS)
    for node in query.walk():
        node.pop_comments()
        if isinstance(node, exp.DML | exp.DDL | exp.Into | exp.Lock | exp.Command):
            if not isinstance(node, exp.Query):
                raise WrongArguments(_ONLY_READS)
        elif isinstance(node, exp.Anonymous) and node.name.lower() not in _OTHER_FUNCTIONS:
            raise WrongArguments(f"The function {node.name} is not available; use standard SQL.")
        elif isinstance(node, exp.Dot | exp.Placeholder | exp.Parameter):
            raise WrongArguments(f"{node.sql(dialect)} cannot be used; write plain columns and values.")
    return query


def identifier(name: str, dialect: str) -> exp.Identifier:
    """In quotes only if it has to be."""
    plain = r"[a-z_][a-z\d_]*" if dialect == "postgres" else r"[A-Za-z_][A-Za-z\d_]*"
    return exp.Identifier(this=name, quoted=not re.fullmatch(plain, name) or name.lower() in _RESERVED)


def spelt(name: str, dialect: str) -> str:
    return identifier(name, dialect).sql(dialect)
