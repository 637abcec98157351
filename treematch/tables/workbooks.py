"""Reads and writes .xlsx, through openpyxl."""

import datetime
import math
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from types import ModuleType
from typing import IO, Any

from cwembed.storage import PathLike

from .._base.extras import import_extra
from .rows import Row, cell_text, used_width

MAX_ROWS = 1_048_576
MAX_CELL_CHARACTERS = 32_767

_EXACT_DIGITS = 15
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_NO_VALUE = "a formula with no stored value; open the workbook in a spreadsheet program, and save it"
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def openpyxl() -> ModuleType:
    return import_extra("openpyxl", "xlsx", "an .xlsx file")


@contextmanager
def _blaming(path: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl passes on whatever the zip and XML readers raise
        raise ValueError(f"{path} is not an .xlsx workbook, or is damaged ({error})") from error


def _unescaped(value: Any) -> Any:
    if isinstance(value, str) and "_x" in value:
        # A character beyond 16 bits is escaped as two halves.
        halves = _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value)
        return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return value


def _load(file: IO[bytes], data_only: bool) -> Any:
    from openpyxl.cell.text import Text
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.xml.constants import SHARED_STRINGS
    from openpyxl.xml.functions import iterparse

    class Reader(ExcelReader):
        def read_strings(self) -> None:
            """openpyxl undoes one escape of them all, after which an escaped "_x0041_" cannot be told from "A"."""
            if part := self.package.find(SHARED_STRINGS):
                with self.archive.open(part.PartName[1:]) as strings:
                    for _, node in iterparse(strings):
                        if node.tag.endswith("}si"):
                            self.shared_strings.append(Text.from_tree(node).content)
                            node.clear()

    reader = Reader(file, read_only=True, data_only=data_only)
    reader.read()
    for sheet in reader.wb.worksheets:
        sheet.reset_dimensions()  # some programs record a wrong size
    return reader.wb


def _rows(path: str, sheet: Any, valued: Callable[[], Any]) -> Iterator[Row]:
    """openpyxl gives a formula or its stored value, never both, so values come from a second reading, `valued`."""
    stored: Iterator[tuple[int, Any]] | None = None
    with _blaming(path):
        for number, cells in enumerate(sheet.iter_rows(), 1):
            values, faults = [_unescaped(cell.value) for cell in cells], {}
            if formulas := [column for column, cell in enumerate(cells) if cell.data_type == "f"]:
                stored = stored or enumerate(valued()[sheet.title].iter_rows(), 1)
                results = next(row for at, row in stored if at == number)
                for column in formulas:
                    result = results[column]
                    if result.value is None and result.data_type != "str":  # which is an empty text
                        values[column], faults[column] = getattr(values[column], "text", values[column]), _NO_VALUE
                    else:
                        values[column] = _unescaped(result.value)
                        if result.value == 0:  # what XlsxWriter stores for any formula
                            faults[column] = _NO_VALUE
            if width := used_width(values):
                yield Row(number, values[:width], faults=faults)


@contextmanager
def open_sheets(path: str) -> Iterator[dict[str, Iterator[Row]]]:
    """Yield the rows of each sheet, by its name."""
    openpyxl()
    with open(path, "rb") as file, open(path, "rb") as again, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and other things that are not read
        with _blaming(path):
            book = _load(file, data_only=False)
        valued = cache(partial(_load, again, data_only=True))
        yield {sheet.title: _rows(path, sheet, valued) for sheet in book.worksheets}


def _stays_typed(value: Any) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, int):
        return abs(value) < 10**_EXACT_DIGITS
    if isinstance(value, datetime.date | datetime.time):
        return getattr(value, "tzinfo", None) is None  # a sheet knows no zones
    return value is None or isinstance(value, datetime.timedelta)


def write_workbook(path: PathLike, rows: Iterable[Sequence[Any]]) -> None:
    library = openpyxl()
    book = library.Workbook(write_only=True)
    sheet = book.create_sheet("treematch")

    def string_cell(value: Any) -> Any:
        text = _NOT_IN_XML.sub(" ", cell_text(value))
        if len(text) > MAX_CELL_CHARACTERS:
            warnings.warn(f"texts were cut to the {MAX_CELL_CHARACTERS:,} characters that a cell holds", stacklevel=1)
        escaped = _LIKE_AN_ESCAPE.sub("_x005F_", text).replace("\r", "_x000D_")  # XML readers drop a bare one
        cell = library.cell.WriteOnlyCell(sheet, escaped or None)
        cell.data_type = "s"  # or "=1+1" would become a formula
        return cell

    try:
        for row in rows:
            sheet.append([value if _stays_typed(value) else string_cell(value) for value in row])
        sheet.close()
        # Not book.save, which after a failure leaves its archive open, to fail again when it is collected.
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            library.writer.excel.ExcelWriter(book, archive).write_data()
    except Exception as error:
        for stream in sheet._rows, sheet._writer:  # likewise
            with suppress(Exception):
                stream.close()
        if type(error).__module__.startswith("lxml"):  # which has its own errors for a full disk
            raise OSError(f"cannot write it, or its draft in the temporary folder ({error})") from error
        raise
