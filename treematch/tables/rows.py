"""What every reader of a table yields."""

import datetime
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

SAMPLE_ROWS = 1000  # a file's layout is decided from this many


class Row(NamedTuple):
    line: int
    cells: list[Any]
    error: str = ""
    record: dict[str, Any] | None = None  # the whole object, if it came from JSON Lines


class Style(NamedTuple):
    """How a table was saved, so that results can be saved alike."""

    format: str  # "csv", "tsv", "jsonl", "xlsx" or "lines"
    separator: str = ","
    bare_quotes: bool = False  # quotation marks are letters like any other
    bom: bool = False
    header: bool = True


@dataclass
class Table:
    """A file's data rows, each with a cell for every name in `header` at least. `rows` can be read once."""

    name: str
    style: Style
    header: list[str]
    text_columns: tuple[int, ...]
    sample: list[Row]
    rows: Iterator[Row]

    @property
    def title(self) -> str:
        """The name without its folder, which is no business of those who are sent a report."""
        return os.path.basename(self.name)

    def place(self, line: int) -> str:
        return f"{self.name}, {'row' if self.style.format == 'xlsx' else 'line'} {line}"

    def texts(self, row: Row) -> tuple[str, ...]:
        if row.error:
            raise ValueError(row.error)
        for column in self.text_columns:
            if isinstance(row.cells[column], list | dict):
                raise ValueError(f"{self.header[column]} holds a list or an object, not a text")
        return tuple(cell_text(row.cells[column]) for column in self.text_columns)


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return json.dumps(value, ensure_ascii=False) if isinstance(value, bool | list | dict) else str(value)


def is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def used_width(cells: Sequence[Any]) -> int:
    """Count cells up to the last that holds something."""
    width = len(cells)
    while width and is_empty(cells[width - 1]):
        width -= 1
    return width
