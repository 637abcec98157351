"""Turns rows into lines of a result file, or of its draft."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from . import parquet, workbooks
from .columns import unused_names
from .drafts import draft_line
from .formats import TYPED, output_format
from .formulas import defused, is_formula
from .json_lines import warn_of_late_keys
from .json_values import to_json
from .rows import Row, Style, Table, cell_text

Extended = tuple[Row, Sequence[Any]]  # a row, and the cells that are added to it

_BREAKS = re.compile(r"\r\n|[\t\r\n]")


def output_style(given: Style, path: str | None, bom: bool) -> Style:
    """Follow the input, unless the extension of `path` names another format."""
    format = output_format(path or "") or ("tsv" if given.format in (*TYPED, "lines") else given.format)
    if format == "xlsx":
        workbooks.openpyxl()
    if format == "parquet":
        parquet.pyarrow()
    if format != given.format:
        given = Style(format, "\t" if format == "tsv" else ",", bom=given.bom, header=given.header)
    return given._replace(bom=(bom or given.bom) and format in ("csv", "tsv"))


def is_copied(table: Table, style: Style) -> bool:
    """Tell whether a table's cells go straight from its file to the result, which a draft then need not hold."""
    return table.style.format == style.format == "parquet"


def _distinct(header: Sequence[str]) -> list[str]:
    keys: dict[str, None] = {}
    for number, name in enumerate(header, 1):
        key = name.strip() or str(number)
        while key in keys:
            key += f"_{number}"
        keys[key] = None
    return list(keys)


class RowFormat:
    """Makes UTF-8 lines of rows. For JSON, a workbook or Parquet they are a draft, which `publish` converts.

    `added` maps the names of the new columns to their Arrow types. `copied` and `in_order` are Parquet's `Layout`.
    """

    def __init__(
        self,
        style: Style,
        header: Sequence[str],
        added: Mapping[str, str],
        given: Style,
        copied: Mapping[int, str],
        in_order: bool = False,
    ) -> None:
        self.style, self._given = style, given
        self._header = list(header)
        self._added = unused_names(list(added), header)
        self._keys = self._header if in_order else _distinct(header)
        self.layout = parquet.Layout(self._keys + self._added, list(added.values()), copied, in_order)
        self._needs_quotes = re.compile(f'["\r\n{re.escape(style.separator)}]').search

    @classmethod
    def extending(cls, table: Table, style: Style, added: Mapping[str, str]) -> "RowFormat":
        """Return the format of a table's own rows, all and in order, with more columns."""
        copied = {0: table.name} if is_copied(table, style) else {}
        return cls(style, table.header, added, table.style, copied, in_order=bool(copied))

    def start(self) -> bytes:
        text = "\ufeff" if self.style.bom else ""
        if self.style.header and self.style.format in ("csv", "tsv", "xlsx"):
            text += self._line(self._header + self._added)
        return text.encode(errors="backslashreplace")

    def rows(self, rows: Iterable[Extended]) -> bytes:
        line = self._object if self.style.format in ("jsonl", "json") else self._cells_line
        return "".join(line(*row) for row in rows).encode(errors="backslashreplace")

    def check_count(self, rows: int) -> None:
        if self.style.format == "xlsx" and rows + self.style.header > workbooks.MAX_ROWS:
            raise ValueError(f"a sheet holds at most {workbooks.MAX_ROWS:,} rows; write .csv instead")

    def _object(self, row: Row, added: Sequence[Any]) -> str:
        record = dict(zip(self._keys, self._fitted(row), strict=True)) if row.record is None else row.record
        names = self._added if record.keys().isdisjoint(self._added) else unused_names(self._added, list(record))
        return to_json(record | dict(zip(names, added, strict=True)), cell_text) + "\n"

    def _fitted(self, row: Row) -> list[Any]:
        return [row.line] if self.layout.in_order else fitted_cells(row, len(self._header), self._given)

    def _cells_line(self, row: Row, added: Sequence[Any]) -> str:
        if row.record is not None:
            warn_of_late_keys(row.record, self._header)
        return self._line([*self._fitted(row), *added])

    def _line(self, cells: Sequence[Any]) -> str:
        if self.style.format in TYPED:
            return draft_line(cells)
        return self.style.separator.join([self._cell(cell_text(cell)) for cell in cells]) + "\n"

    def _cell(self, text: str) -> str:
        text = defused(text)
        if self.style.format == "tsv":
            text = _BREAKS.sub(" ", text)
        if self.style.bare_quotes:  # a spreadsheet would unquote it, then run it
            return f"'{text}" if text.startswith('"') and is_formula(text[1:]) else text
        return '"' + text.replace('"', '""') + '"' if self._needs_quotes(text) else text


def fitted_cells(row: Row, width: int, given: Style) -> list[Any]:
    """Keep a row's surplus cells, in its last column."""
    if len(row.cells) <= width:
        return row.cells
    joiner = given.separator if given.format == "csv" else " "
    return [*row.cells[: width - 1], joiner.join(map(cell_text, row.cells[width - 1 :]))]
