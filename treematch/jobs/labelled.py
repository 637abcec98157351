"""The labelled pairs of a table, for `evaluate` and `train`."""

from typing import NamedTuple

from .._base.errors import Refusals
from ..tables.labels import label_of
from ..tables.rows import Row, Table


class Labelled(NamedTuple):
    texts: tuple[str, ...]
    label: str


def row_refusals(errors: str) -> Refusals:
    return Refusals(errors, "row", for_command=True)


def labelled(table: Table, column: int, row: Row, measure: str = "paraphrase") -> Labelled:
    return Labelled(table.texts(row), label_of(row, column, measure))
