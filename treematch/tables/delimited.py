"""Splits CSV and TSV into cells.

The csv module will not do: after one stray quotation mark, which texts are full of, it swallows the rows below.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from .._base.files import Line
from .rows import Row, used_width

SEPARATORS = "\t,;|"

_MOST_LINES_IN_A_CELL = 10_000
_INSIDE_QUOTES = '[^"]*(?:""[^"]*)*'
_UNCLOSED = re.compile(f' *"{_INSIDE_QUOTES}')
_STILL_INSIDE = re.compile(_INSIDE_QUOTES)
_LINE_END = re.compile("[\r\n]")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")


def _quoted_cell(separator: str) -> re.Pattern[str]:
    return re.compile(rf' *"({_INSIDE_QUOTES})" *(?={re.escape(separator)}|[\r\n]*\Z)')


_QUOTED_TSV_CELL = _quoted_cell("\t")


def has_bare_quotes(lines: Iterable[Line]) -> bool | None:
    """Tell a TSV whose quotation marks belong to the texts from one that a spreadsheet quoted; None if nothing shows.

    A spreadsheet quotes every cell that has a quotation mark, so one outside a quoted cell settles it.
    """
    quoted = False
    for _, line in lines:
        if '"' not in line:
            continue
        if '"' in _QUOTED_TSV_CELL.sub(lambda cell: "" if _starts_cell(cell) else '"', line):
            return True
        cells = _QUOTED_TSV_CELL.findall(line)
        needed = any(mark in cell for cell in cells for mark in '"\t,;')
        # Programs that quote every text quote the header too.
        quoted = quoted or needed or sum(" " not in cell.strip() for cell in cells) > 1 or len(cells) > line.count("\t")
    return False if quoted else None


def _starts_cell(cell: re.Match[str]) -> bool:
    return cell.start() == 0 or cell.string[cell.start() - 1] == "\t"


def may_hide_rows(cells: Sequence[str], separator: str, width: int, padded: bool) -> bool:
    """Tell whether a cell of several lines may be rows that lie between two stray quotation marks.

    Each line then has a row's separators. Those of prose are followed by a space, as are all in a `padded` file.
    """
    broken = [cell for cell in cells if "\n" in cell or "\r" in cell]
    if not broken or width == 1:
        return False
    joined = separator.join(cell if cell in broken else "x" for cell in cells)
    if any(line.count(separator) < width - 1 for line in _LINE_END.split(joined) if line.strip()):
        return False
    after = [piece for cell in broken for piece in _THOUSANDS.sub("", cell).split(separator)[1:]]
    return 2 * sum(not piece[:1].isspace() or (padded and piece[0] == " ") for piece in after) > len(after)


class Splitter:
    """Iterates over the rows that hold something. In a TSV, a row is always one line."""

    def __init__(
        self, lines: Iterable[Line], separator: str, bare_quotes: bool | None = False, line_breaks: bool = True
    ) -> None:
        self._line_breaks = line_breaks and separator != "\t"
        self._lines = iter(lines)
        self._ahead: deque[Line] = deque()
        self._separator = separator
        self._bare_quotes = bare_quotes
        self._quoted = _quoted_cell(separator)

    def __iter__(self) -> Iterator[Row]:
        while line := self._ahead.popleft() if self._ahead else next(self._lines, None):
            number, text = line
            if self._bare_quotes is None:
                self._bare_quotes = has_bare_quotes([line])
            plain = self._bare_quotes is not False or '"' not in text
            cells = text.rstrip("\r\n").split(self._separator) if plain else self._cells(text)
            if used_width(cells):
                yield Row(number, cells)

    def _cells(self, text: str) -> list[str]:
        cells, start = [], 0
        while True:
            quoted = self._quoted.match(text, start)
            if not quoted and self._line_breaks and _UNCLOSED.fullmatch(text, start):
                quoted = self._over_lines(text[start:])
            if quoted:
                text = quoted.string
                cells.append(quoted[1].replace('""', '"'))
            end = text.find(self._separator, quoted.end() if quoted else start)
            if not quoted:
                cells.append(text[start:end] if end >= 0 else text[start:].rstrip("\r\n"))
            if end < 0:
                return cells
            start = end + 1

    def _over_lines(self, opening: str) -> re.Match[str] | None:
        """Take the following lines into a cell, but only if they close it properly."""
        taken: list[Line] = []
        while len(taken) < _MOST_LINES_IN_A_CELL:
            line = self._ahead.popleft() if self._ahead else next(self._lines, None)
            if line is None:
                break
            taken.append(line)
            if not _STILL_INSIDE.fullmatch(line[1]):
                if quoted := self._quoted.match(opening + "".join(text for _, text in taken)):
                    return quoted
                break
        self._ahead.extendleft(reversed(taken))
        return None
