"""What every reader of a table yields."""

import datetime
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .json_values import to_json

SAMPLE_ROWS = 1000  # a file's layout is decided from this many

# What spreadsheets put in the place of a formula's result, and keep when they save CSV.
_ERROR_VALUES = frozenset(
    ["#N/A", "#VALUE!", "#REF!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"]
)


class Row(NamedTuple):
    line: int
    cells: list[Any]
    error: str = ""
    record: dict[str, Any] | None = None  # the whole object, if it came from JSON Lines
    faults: Mapping[int, str] = {}  # by column, why a cell cannot serve as a text


class Style(NamedTuple):
    """How a table was saved, so that results can be saved alike."""

    format: str  # "csv", "tsv", "jsonl", "xlsx", "parquet", "lines", or for results "json"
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
    passed_over: int = 0  # titles above the header
    doubt: str = ""  # about the header, for a warning

    @property
    def title(self) -> str:
        """The name without its folder, which is no business of those who are sent a report."""
        return os.path.basename(self.name)

    def place(self, line: int) -> str:
        return f"{self.name}, {'row' if self.style.format in ('xlsx', 'parquet') else 'line'} {line}"

    def remarks(self) -> list[str]:
        """Return what a command's closing line must say of the reading."""
        lines = "1 line" if self.passed_over == 1 else f"{self.passed_over:,} lines"
        return [f"{lines} above the header of {self.title} passed over"] if self.passed_over else []

    def texts(self, row: Row) -> tuple[str, ...]:
        if row.error:
            raise ValueError(row.error)
        for column in self.text_columns:
            cell, name = row.cells[column], self.header[column]
            if column in row.faults:
                raise ValueError(f"{name} holds {row.faults[column]}")
            if isinstance(cell, list | dict):
                raise ValueError(f"{name} holds a list or an object, not a text")
            if is_error_value(cell):
                raise ValueError(f"{name} holds the spreadsheet error {cell}, not a text")
        return tuple(cell_text(row.cells[column]) for column in self.text_columns)


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, datetime.timedelta):
        return _duration_text(value)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return to_json(value, cell_text) if isinstance(value, bool | list | dict) else str(value)


def _duration_text(duration: datetime.timedelta) -> str:
    """Write hours past 24, not days, which is what spreadsheets read back as a duration."""
    minutes, seconds = divmod(abs(duration).days * 86_400 + abs(duration).seconds, 60)
    sign = "-" if duration.days < 0 else ""
    fraction = f".{abs(duration).microseconds:06}" if duration.microseconds else ""
    return f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds:02}{fraction}"


def is_error_value(cell: Any) -> bool:
    return isinstance(cell, str) and cell in _ERROR_VALUES


def is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def used_width(cells: Sequence[Any]) -> int:
    """Count cells up to the last that holds something."""
    width = len(cells)
    while width and is_empty(cells[width - 1]):
        width -= 1
    return width
