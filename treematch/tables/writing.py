"""Turns rows into the bytes of a result file, which appears only when it is complete."""

import datetime
import gzip
import json
import lzma
import os
import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, Any

from cwembed.files import format_suffix, is_compressed
from cwembed.storage import replacing

from .._base.parallel import chunked
from . import workbooks
from .columns import unused_names
from .formulas import defused
from .json_lines import warn_of_late_keys
from .opening import FORMATS, UNSUPPORTED
from .rows import Row, Style, cell_text

Extended = tuple[Row, Sequence[Any]]  # a row, and the cells that are added to it

_BREAKS = re.compile(r"\r\n|[\t\r\n]")
_DATE_TYPES = {kind.__name__: kind for kind in (datetime.datetime, datetime.date, datetime.time)}


def output_style(given: Style, path: str | None, bom: bool) -> Style:
    """Follow the input, unless the extension of `path` names another format."""
    suffix = format_suffix(path or "")
    if suffix in UNSUPPORTED or (suffix == ".xlsx" and is_compressed(path or "")):
        raise ValueError(f"cannot write {path}; end the name in .csv, .tsv, .jsonl or .xlsx")
    kept = "tsv" if given.format in ("xlsx", "lines") else given.format
    format = "jsonl" if suffix == ".json" else FORMATS.get(suffix, kept)
    if format == "xlsx":
        workbooks.openpyxl()
    if format != given.format:
        given = Style(format, "\t" if format == "tsv" else ",", bom=given.bom, header=given.header)
    return given._replace(bom=(bom or given.bom) and format in ("csv", "tsv"))


def _json_keys(header: Sequence[str]) -> list[str]:
    keys: dict[str, None] = {}
    for number, name in enumerate(header, 1):
        key = name.strip() or str(number)
        while key in keys:
            key += f"_{number}"
        keys[key] = None
    return list(keys)


def _tagged_date(value: Any) -> Any:
    return {type(value).__name__: value.isoformat()} if type(value) in _DATE_TYPES.values() else str(value)


def _untagged_date(tagged: dict[str, str]) -> Any:
    ((kind, text),) = tagged.items()
    return _DATE_TYPES[kind].fromisoformat(text)


class RowFormat:
    """Makes UTF-8 lines of rows. For a workbook they are a draft, which `publish` converts."""

    def __init__(self, style: Style, header: Sequence[str], added: Sequence[str], given: Style) -> None:
        self.style = style
        self._header = list(header)
        self._added = unused_names(added, header)
        self._keys = _json_keys(header)
        self._given = given
        self._needs_quotes = re.compile(f'["\r\n{re.escape(style.separator)}]').search

    def start(self) -> bytes:
        text = "\ufeff" if self.style.bom else ""
        if self.style.header and self.style.format != "jsonl":
            text += self._line(self._header + self._added)
        return text.encode(errors="backslashreplace")

    def rows(self, rows: Iterable[Extended]) -> bytes:
        line = self._object if self.style.format == "jsonl" else self._cells_line
        return "".join(line(*row) for row in rows).encode(errors="backslashreplace")

    def check_count(self, rows: int) -> None:
        if self.style.format == "xlsx" and rows + self.style.header > workbooks.MAX_ROWS:
            raise ValueError(f"a sheet holds at most {workbooks.MAX_ROWS:,} rows; write .csv instead")

    def _object(self, row: Row, added: Sequence[Any]) -> str:
        record = dict(zip(self._keys, self._fitted(row), strict=True)) if row.record is None else row.record
        names = self._added if record.keys().isdisjoint(self._added) else unused_names(self._added, list(record))
        return json.dumps(record | dict(zip(names, added, strict=True)), ensure_ascii=False, default=cell_text) + "\n"

    def _fitted(self, row: Row) -> list[Any]:
        return fitted_cells(row, len(self._header), self._given)

    def _cells_line(self, row: Row, added: Sequence[Any]) -> str:
        if row.record is not None:
            warn_of_late_keys(row.record, self._header)
        return self._line([*self._fitted(row), *added])

    def _line(self, cells: Sequence[Any]) -> str:
        if self.style.format == "xlsx":
            flat = [cell_text(cell) if isinstance(cell, list | dict) else cell for cell in cells]
            return json.dumps(flat, default=_tagged_date) + "\n"
        return self.style.separator.join([self._cell(cell_text(cell)) for cell in cells]) + "\n"

    def _cell(self, text: str) -> str:
        text = defused(text)
        if self.style.format == "tsv":
            text = _BREAKS.sub(" ", text)
        if self.style.bare_quotes:
            return f"'{text}" if text.startswith('"=') else text  # a spreadsheet would unquote it, then run it
        return '"' + text.replace('"', '""') + '"' if self._needs_quotes(text) else text


def fitted_cells(row: Row, width: int, given: Style) -> list[Any]:
    """Keep a row's surplus cells, in its last column."""
    if len(row.cells) <= width:
        return row.cells
    joiner = given.separator if given.format == "csv" else " "
    return [*row.cells[: width - 1], joiner.join(map(cell_text, row.cells[width - 1 :]))]


def publish(draft: Path, path: str, style: Style) -> None:
    """Make a complete draft the file `path`."""
    if style.format != "xlsx" and not is_compressed(path):
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
        return
    with draft.open("rb") as lines, replacing(path) as temporary:
        if style.format == "xlsx":
            workbooks.write_workbook(temporary, (json.loads(line, object_hook=_untagged_date) for line in lines))
        else:
            with temporary.open("wb") as file, _compressor(file, path) as packed:
                shutil.copyfileobj(lines, packed)
    draft.unlink()


def _compressor(file: IO[bytes], path: str) -> gzip.GzipFile | lzma.LZMAFile:
    if path.lower().endswith(".xz"):
        return lzma.LZMAFile(file, "wb")
    return gzip.GzipFile("", "wb", 6, file, mtime=0)  # no name or time, so that equal rows give equal bytes


def print_bytes(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def write_rows(path: str | None, row_format: RowFormat, rows: Iterable[Extended]) -> None:
    """Write a whole table to `path`, or else to standard output."""
    blocks = map(row_format.rows, chunked(rows, 1000))
    if path is None:
        print_bytes(row_format.start())
        for block in blocks:
            print_bytes(block)
        return
    draft = Path(f"{path}.{os.getpid()}.partial")
    try:
        with draft.open("xb") as file:
            file.write(row_format.start())
            file.writelines(blocks)
        publish(draft, path, row_format.style)
    finally:
        draft.unlink(missing_ok=True)
