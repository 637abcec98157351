"""Reads and writes .xlsx, through openpyxl."""

import datetime
import math
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from cwembed.storage import PathLike

from .._base.extras import import_extra
from .rows import Row, cell_text, used_width

MAX_ROWS = 1_048_576
MAX_CELL_CHARACTERS = 32_767

_EXACT_DIGITS = 15
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def openpyxl() -> ModuleType:
    return import_extra("openpyxl", "xlsx", "an .xlsx file")


@contextmanager
def _blaming(path: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl passes on whatever the zip and XML readers raise
        raise ValueError(f"{path} is not an .xlsx workbook, or is damaged ({error})") from error


def _rows(path: str, sheet: Any) -> Iterator[Row]:
    with _blaming(path):
        sheet.reset_dimensions()  # some programs record a wrong size
        for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
            if width := used_width(cells):
                yield Row(number, list(cells[:width]))


@contextmanager
def open_sheets(path: str) -> Iterator[dict[str, Iterator[Row]]]:
    """Yield the rows of each sheet, by its name."""
    library = openpyxl()
    with open(path, "rb") as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and other things that are not read
        with _blaming(path):
            book = library.load_workbook(file, read_only=True, data_only=True)
        yield {sheet.title: _rows(path, sheet) for sheet in book.worksheets}


def _stays_typed(value: Any) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, int):
        return abs(value) < 10**_EXACT_DIGITS
    return value is None or isinstance(value, datetime.date | datetime.time)


def write_workbook(path: PathLike, rows: Iterable[Sequence[Any]]) -> None:
    library = openpyxl()
    book = library.Workbook(write_only=True)
    sheet = book.create_sheet("treematch")

    def string_cell(value: Any) -> Any:
        text = _NOT_IN_XML.sub(" ", cell_text(value))
        if len(text) > MAX_CELL_CHARACTERS:
            warnings.warn(f"texts were cut to the {MAX_CELL_CHARACTERS:,} characters that a cell holds", stacklevel=1)
        cell = library.cell.WriteOnlyCell(sheet, text or None)
        cell.data_type = "s"  # or "=1+1" would become a formula
        return cell

    for row in rows:
        sheet.append([value if _stays_typed(value) else string_cell(value) for value in row])
    book.save(path)
