"""Opens a table as its owner saved it: CSV, TSV, JSON Lines, .xlsx, or a text per line."""

import codecs
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain, islice
from typing import NamedTuple

from cwembed.files import format_suffix

from .._base.files import Line, decoded_lines, display_name, naming
from .columns import Wanted, check_is_header, first_full_row, known_header, name_key, text_columns
from .delimited import SEPARATORS, Splitter, has_bare_quotes
from .json_lines import read_records
from .rows import SAMPLE_ROWS, Row, Style, Table, cell_text, used_width
from .workbooks import open_sheets

MAX_LINE_CHARACTERS = 20_000_000

FORMATS = {".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".xlsx": "xlsx"}
UNSUPPORTED = (".xls", ".xlsb", ".ods", ".numbers", ".parquet", ".feather", ".zip", ".docx", ".pdf")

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
            row = Row(row.line, cells, error)
        yield row


def _table(source: Source, style: Style, rows: Iterator[Row]) -> Table:
    top = list(islice(rows, SAMPLE_ROWS))
    if not top:
        raise ValueError("there are no rows")
    known = known_header(top, source.wanted) if style.header else None
    widths = [used_width(row.cells) for row in top]
    if style.header:
        start = first_full_row(top) if known is None else known
        names, top = top[start].cells, top[start + 1 :]
        # A column may have values and no name.
        width = max(widths[start:]) if style.format == "xlsx" else min(max(widths[start:]), len(names))
        header = [cell_text(name) for name in names[:width]] + [""] * (width - len(names))
    else:
        lengths = Counter(len(row.cells) for row in top)
        usual = max(lengths, key=lambda length: (lengths[length], length))
        width = max(widths) if style.format in ("tsv", "xlsx") else min(max(widths), usual)
        header = [str(number) for number in range(1, width + 1)]
    sample = list(_fitted(top, width, style))
    columns = text_columns(header, sample, source.wanted)
    if style.header and known is None:
        check_is_header(header, sample, columns)
    return Table(display_name(source.path), style, header, columns, sample, chain(sample, _fitted(rows, width, style)))


def _separator(source: Source, lines: list[Line], usual: str) -> str:
    """Choose the one that shows a known header, or else gives most rows the same number of cells."""

    def merit(separator: str) -> tuple[int, float, bool, bool]:
        rows = list(Splitter(lines[:_LINES_TO_CHOOSE_A_SEPARATOR], separator))
        lengths = Counter(len(row.cells) for row in rows)
        known = known_header(rows, source.wanted) if source.header else None
        if known is not None:
            width = len(rows[known].cells)
            return width, lengths[width] / len(rows), False, separator == usual
        width = max(lengths, key=lambda length: (lengths[length], length), default=1)
        share = lengths[width] / len(rows) if width > 1 else 0
        # Texts often have a comma each, and seldom a tab.
        return 0, share + (separator == "\t" and share > 0.5), separator == "\t" and width > 1, separator == usual

    return max(SEPARATORS, key=merit)


def _text_table(source: Source, lines: Iterator[Line], bom: bool) -> Table:
    top = list(islice(lines, SAMPLE_ROWS))
    if top and top[0][1].startswith("\ufeff"):
        top[0], bom = (1, top[0][1][1:]), True
    suffix = format_suffix(source.path)
    first = next((text for _, text in top if text.strip()), "")
    if FORMATS.get(suffix) == "jsonl" or (suffix not in FORMATS and _JSON_START.match(first)):
        header, rows = read_records(chain(top, lines))
        sample = list(islice(rows, SAMPLE_ROWS))
        columns = text_columns(header, sample, source.wanted)
        return Table(display_name(source.path), Style("jsonl"), header, columns, sample, chain(sample, rows))
    if top and (declared := _SEPARATOR_LINE.fullmatch(top[0][1])):
        separator, top = declared[1], top[1:]
    else:
        separator = _separator(source, top, "," if suffix == ".csv" else "\t")
    if suffix not in FORMATS and _is_text_per_line(source, top, separator):
        rows = (Row(number, [text.rstrip("\r\n")]) for number, text in chain(top, lines) if text.strip())
        return Table(display_name(source.path), Style("lines", bom=bom), ["text"], (0,), [], rows)
    bare_quotes = has_bare_quotes(top) if separator == "\t" else False
    style = Style("tsv" if separator == "\t" else "csv", separator, bool(bare_quotes), bom, source.header)
    return _table(source, style, iter(Splitter(chain(top, lines), separator, bare_quotes)))


def _is_text_per_line(source: Source, top: list[Line], separator: str) -> bool:
    """Tell whether a file whose name promises no table is a plain list of texts."""
    if source.wanted.texts > 1 or source.wanted.names:
        return False
    rows = list(Splitter(top, separator))
    if source.header and known_header(rows[:1], source.wanted) is not None:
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
            tables[name] = table, known_header(top, source.wanted) is not None
    fitting = [name for name, (_, known) in tables.items() if known] or list(tables)
    if len(fitting) == 1:
        return tables[fitting[0]][0]
    if refusals and not fitting:
        raise max(refusals, key=lambda refusal: refusal[0])[1]
    raise ValueError(f"choose one of the sheets {names} with --sheet")


@contextmanager
def open_table(source: Source) -> Iterator[Table]:
    name, suffix = display_name(source.path), format_suffix(source.path)
    if suffix in UNSUPPORTED:
        raise ValueError(f"{name}: {suffix} files cannot be read; save it as .csv, .tsv, .jsonl or .xlsx")
    if suffix in (".xlsx", ".xlsm"):
        with open_sheets(source.path) as sheets:
            with naming(name):
                table = _sheet_table(source, sheets)
            yield table
        return
    codec = _codec(source.encoding)
    with closing(decoded_lines(source.path, codec, _ENCODING_ADVICE, MAX_LINE_CHARACTERS)) as lines:
        with naming(name):
            # These two codecs insist on a byte-order mark, and swallow it.
            table = _text_table(source, lines, bom=codec in ("utf-16", "utf-32"))
        yield table
