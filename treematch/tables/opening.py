"""Opens a table as its owner saved it: CSV, TSV, JSON Lines, .xlsx, Parquet, or a text per line."""

import codecs
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from .._base.files import Line, decoded_lines, display_name, naming
from .columns import Wanted, known_columns, listed, name_key, text_columns
from .delimited import SEPARATORS, Splitter, has_bare_quotes, may_hide_rows
from .formats import input_format
from .headers import header_row, is_surely_header
from .json_lines import read_records
from .parquet import open_rows
from .rows import SAMPLE_ROWS, Row, Style, Table, cell_text, used_width
from .workbooks import open_sheets

MAX_LINE_CHARACTERS = 20_000_000

_ENCODING_ADVICE = "name the file's encoding with --encoding, such as cp1255, cp1252 or utf-16"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_JSON_START = re.compile(r'\s*(?:\{\s*"|[\[{]\s*$|\[\s*[{"\[])')
_LINES_TO_CHOOSE_A_SEPARATOR = 200


class Source(NamedTuple):
    """A file, and what the user said about it."""

    path: str
    wanted: Wanted
    header: bool = True
    encoding: str = "utf-8"
    sheet: str | None = None
    line_breaks: bool | None = None  # whether a quoted cell may span lines; None stops where that is in doubt
    nested: bool = True  # whether anything will look into Parquet's lists and structs, which are slow to convert


def _codec(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError:
        raise ValueError(f"--encoding {encoding} is unknown; usual ones are cp1255, cp1252 and utf-16") from None
    return codecs.lookup(encoding).name.removesuffix("-sig")


def _is_cut_inside_quotes(cells: list[str]) -> bool:
    first, last = cells[0], cells[-1]
    return (first.endswith('"') and first.count('"') % 2 == 1) or (last.startswith('"') and last.count('"') % 2 == 1)


def _fitted(rows: Iterable[Row], width: int, style: Style) -> Iterator[Row]:
    # Surplus cells come of a separator inside a text, except where nothing says how many cells a row has.
    ragged = style.format == "xlsx" or (style.separator == "\t" and not style.header)
    for row in rows:
        if len(row.cells) != width:
            used = max(used_width(row.cells), width)
            error = f"{used} cells in a table of {width} columns; is there an unquoted {style.separator!r} in a text?"
            cells = row.cells[:used] + [None] * (width - len(row.cells))
            error = "" if ragged or used == width else error
            if style.format == "tsv" and len(row.cells) < width and _is_cut_inside_quotes(row.cells):
                error = "part of a quoted cell with a line break, which TSV cannot hold; save the file as CSV"
            row = row._replace(cells=cells, error=error)
        yield row


def _undoubted(rows: Iterable[Row], name: str, separator: str, header: list[str]) -> Iterator[Row]:
    padded = any(cell.startswith(" ") for cell in header)
    for row in rows:
        if may_hide_rows(row.cells, separator, len(header), padded):
            raise ValueError(
                f"{name}, line {row.line}: a quoted cell runs over several lines, which look like rows. If its "
                "quotation marks are stray ones, pass --no-multiline-cells; if it is one text, --multiline-cells"
            )
        yield row


def _table(source: Source, style: Style, rows: Iterator[Row]) -> Table:
    name, top, start = display_name(source.path), list(islice(rows, SAMPLE_ROWS)), 0
    if not top:
        raise ValueError("there are no rows")
    widths = [used_width(row.cells) for row in top]
    if style.header:
        start = header_row(top, source.wanted)
        names, top = top[start].cells, top[start + 1 :]
        # A column may have values and no name.
        width = max(widths[start:]) if style.format == "xlsx" else min(max(widths[start:]), len(names))
        header = [cell_text(cell) for cell in names[:width]] + [""] * (width - len(names))
    else:
        lengths = Counter(len(row.cells) for row in top)
        usual = max(lengths, key=lambda length: (lengths[length], length))
        width = max(widths) if style.format in ("tsv", "xlsx") else min(max(widths), usual)
        header = [str(number) for number in range(1, width + 1)]
    rows = chain(top, rows)
    if style.format == "csv" and source.line_breaks is None:
        rows = _undoubted(rows, name, style.separator, header)
    rows = _fitted(rows, width, style)
    sample = list(islice(rows, len(top)))
    columns = text_columns(header, sample, source.wanted)
    table = Table(name, style, header, columns, sample, chain(sample, rows), start)
    if style.header and not is_surely_header(header, sample, columns, source.wanted):
        shown = listed([header[column] for column in columns])
        table.doubt = f"{name}: the first row, {shown}, was taken for a header; pass --no-header if it is data"
    return table


def _named_table(source: Source, format: str, header: list[str], rows: Iterator[Row]) -> Table:
    """Make the table of a format whose names are not a row."""
    sample = list(islice(rows, SAMPLE_ROWS))
    columns = text_columns(header, sample, source.wanted)
    return Table(display_name(source.path), Style(format), header, columns, sample, chain(sample, rows))


def _known_width(source: Source, rows: list[Row]) -> int:
    """Return the cells of a header that has known names and suits the rows below, or else 0."""
    if source.header and rows:
        with suppress(ValueError):
            header, *below = rows[header_row(rows, source.wanted) :]
            named = known_columns(header.cells, source.wanted)
            if named and 2 * sum(len(row.cells) > max(*named, len(header.cells) > 1) for row in below) >= len(below):
                return len(header.cells)
    return 0


def _separator(source: Source, lines: list[Line], usual: str) -> str:
    """Choose the one that shows a known header, or else gives most rows the same number of cells."""

    def merit(separator: str) -> tuple[int, float, bool, bool]:
        rows = list(Splitter(lines[:_LINES_TO_CHOOSE_A_SEPARATOR], separator))
        lengths = Counter(len(row.cells) for row in rows)
        if width := _known_width(source, rows):
            return width, lengths[width] / len(rows), False, separator == usual
        width = max(lengths, key=lambda length: (lengths[length], length), default=1)
        share = lengths[width] / len(rows) if width > 1 else 0
        # Texts often have a comma each, and seldom a tab.
        return 0, share + (separator == "\t" and share > 0.5), separator == "\t" and width > 1, separator == usual

    return max(SEPARATORS, key=merit)


def _text_table(source: Source, format: str | None, lines: Iterator[Line], bom: bool) -> Table:
    top = list(islice(lines, SAMPLE_ROWS))
    if top and top[0][1].startswith("\ufeff"):
        top[0], bom = (1, top[0][1][1:]), True
    first = next((text for _, text in top if text.strip()), "")
    if format == "jsonl" or (format is None and _JSON_START.match(first)):
        return _named_table(source, "jsonl", *read_records(chain(top, lines)))
    if top and (declared := _SEPARATOR_LINE.fullmatch(top[0][1])):
        separator, top = declared[1], top[1:]
    else:
        separator = _separator(source, top, "," if format == "csv" else "\t")
    if format is None and _is_text_per_line(source, top, separator):
        rows = (Row(number, [text.rstrip("\r\n")]) for number, text in chain(top, lines) if text.strip())
        return Table(display_name(source.path), Style("lines", bom=bom), ["text"], (0,), [], rows)
    bare_quotes = has_bare_quotes(top) if separator == "\t" else False
    style = Style("tsv" if separator == "\t" else "csv", separator, bool(bare_quotes), bom, source.header)
    splitter = Splitter(chain(top, lines), separator, bare_quotes, source.line_breaks is not False)
    return _table(source, style, iter(splitter))


def _is_text_per_line(source: Source, top: list[Line], separator: str) -> bool:
    """Tell whether a file whose name promises no table is a plain list of texts."""
    if source.wanted.texts > 1 or source.wanted.names:
        return False
    rows = list(Splitter(top, separator))
    if _known_width(source, rows) and known_columns(rows[0].cells, source.wanted):
        return False
    return separator != "\t" or 2 * sum(len(row.cells) > 1 for row in rows) <= len(rows)


def _sheet_table(source: Source, sheets: dict[str, Iterator[Row]]) -> Table:
    names = ", ".join(map(repr, sheets))
    if source.sheet is not None:
        sheets = {name: rows for name, rows in sheets.items() if name_key(name) == name_key(source.sheet)}
    tables, refusals = {}, []
    for name, rows in sheets.items():
        top = list(islice(rows, SAMPLE_ROWS))
        try:
            table = _table(source, Style("xlsx", header=source.header), chain(top, rows))
        except ValueError as error:
            refusals.append((len(top), error))
        else:
            tables[name] = table, bool(known_columns(table.header, source.wanted))
    fitting = [name for name, (_, known) in tables.items() if known] or list(tables)
    if len(fitting) == 1:
        return tables[fitting[0]][0]
    if refusals and not fitting:
        raise max(refusals, key=lambda refusal: refusal[0])[1]
    raise ValueError(f"choose one of the sheets {names} with --sheet")


@contextmanager
def open_table(source: Source) -> Iterator[Table]:
    format = input_format(source.path)
    with ExitStack() as files:
        if format == "xlsx":
            read = partial(_sheet_table, source, files.enter_context(open_sheets(source.path)))
        elif format == "parquet":
            read = partial(_named_table, source, format, *files.enter_context(open_rows(source.path, source.nested)))
        else:
            codec = _codec(source.encoding)
            lines = files.enter_context(
                closing(decoded_lines(source.path, codec, _ENCODING_ADVICE, MAX_LINE_CHARACTERS))
            )
            # These two codecs insist on a byte-order mark, and swallow it.
            read = partial(_text_table, source, format, lines, bom=codec in ("utf-16", "utf-32"))
        with naming(display_name(source.path)):
            table = read()
        if table.doubt:
            warnings.warn(table.doubt, stacklevel=1)
        yield table
