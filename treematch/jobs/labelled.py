"""The labelled pairs of a table, for `evaluate` and `train`."""

from collections.abc import Iterator
from typing import NamedTuple

from .._base.errors import Refusals
from ..tables.labels import label_of
from ..tables.rows import Row, Table


class Labelled(NamedTuple):
    row: Row
    texts: tuple[str, ...]
    label: str


def row_refusals(errors: str) -> Refusals:
    return Refusals(errors, "row", for_command=True)


def labelled_rows(table: Table, column: int, refusals: Refusals) -> Iterator[Labelled]:
    for row in table.rows:
        try:
            labelled = Labelled(row, table.texts(row), label_of(row, column))
        except ValueError as error:
            refusals.add(table.place(row.line), error)
        else:
            yield labelled
