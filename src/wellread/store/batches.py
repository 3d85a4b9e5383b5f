"""Keeps statements under the databases' limits on parameters, and large results out of memory."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from sqlalchemy import Executable

Item = TypeVar("Item")
Query = TypeVar("Query", bound=Executable)


def batches(items: Iterable[Item], size: int = 500) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def streamed(query: Query, rows: int = 1000) -> Query:
    """PostgreSQL's driver otherwise fetches every row at once."""
    return query.execution_options(yield_per=rows)
