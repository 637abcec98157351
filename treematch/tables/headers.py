"""Finds a table's header under any title.

A row is passed over only if it cannot be part of the table: it is narrower than the header below it, and what its
cells say plays no part. Any other first row is the header, unless it looks like data or has a rival; then the user is
asked.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from .columns import Wanted, ends_as_sentence, filled_cells, known_columns, listed, name_key, usual_words, word_count
from .names import usual_names
from .rows import Row, cell_text, is_empty, used_width

_MOST_TITLE_ROWS = 30
_ROWS_BELOW = 50  # enough to tell what a column holds
_MOST_WORDS_IN_A_NAME = 4
_FIGURE = re.compile(r"[^\w\s]{0,2}\d[\d\W]*(?:T\d[\d\W]*Z?)?")  # a number, a date or a time
_LETTERS = re.compile(r"[^\W\d_]+")


def _is_figure(cell: Any) -> bool:
    return bool(_FIGURE.fullmatch(cell_text(cell).strip()[:100]))


def _holds_figures(below: Sequence[Row], column: int) -> bool:
    cells = filled_cells(below, column)
    return 2 * sum(map(_is_figure, cells)) > len(cells)


def _is_sentence(cell: Any) -> bool:
    return word_count(cell) > (1 if ends_as_sentence(cell) else _MOST_WORDS_IN_A_NAME)


def _width(row: Row) -> int:
    """Count the cells from the first that holds something to the last."""
    return used_width(row.cells) - next(at for at, cell in enumerate(row.cells) if not is_empty(cell))


def _is_narrower(row: Row, header: Row) -> bool:
    return _width(row) < _width(header) or (_width(row) == 1 and used_width(row.cells) < used_width(header.cells))


def _first_wide_row(rows: Sequence[Row]) -> int:
    counts = Counter(map(_width, rows))
    usual = max(counts, key=lambda width: (counts[width], width))
    for at, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        unnamed_index = is_empty(row.cells[0])  # as pandas and R write it
        if _width(row) + unnamed_index >= usual and all(_is_narrower(above, row) for above in rows[:at]):
            return at
    return 0


def _names_its_texts(rows: Sequence[Row], at: int, wanted: Wanted) -> bool:
    """Tell whether a row has known names above columns of sentences, and no cell that is like those below it."""
    cells, below = rows[at].cells, rows[at + 1 : at + _ROWS_BELOW]
    named = known_columns(cells, wanted)
    return (
        bool(named)
        and all(usual_words(below, column) > 1 or not below for column in named)
        and not any(
            (_is_figure(cell) and _holds_figures(below, column))
            or (_is_sentence(cell) and usual_words(below, column) > 1)
            for column, cell in enumerate(cells)
            if column not in named
        )
    )


def header_row(rows: Sequence[Row], wanted: Wanted) -> int:
    """Return the position of the header among a file's first rows. Those above it are titles."""
    first = _first_wide_row(rows)
    for at, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        wider = all(_is_narrower(above, row) for above in rows[:at])
        if at < first:
            # Columns may have values and no name, so a narrow row may yet be the header.
            if wider and _names_its_texts(rows, at, wanted) and not known_columns(rows[first].cells, wanted):
                return at
        elif at > first and _names_its_texts(rows, at, wanted):
            if wider:
                return at
            if _names_its_texts(rows, first, wanted):
                break
            if any(not name.isdecimal() for name in wanted.names or ()):
                return first if known_columns(rows[first].cells, wanted) else at
            raise ValueError(
                f"cannot tell whether the header is line {rows[first].line} ({_shown(rows[first].cells)}) or "
                f"line {row.line} ({_shown(row.cells)}); name the text column(s) with {wanted.flag}"
            )
        elif at > first and _width(row) >= _width(rows[first]) and _is_data(rows, at):
            break
    return first


def _is_data(rows: Sequence[Row], at: int) -> bool:
    """Tell whether a row is like the next: both have a figure, or both several words, in each cell that is filled."""

    def shape(row: Row) -> list[tuple[bool, bool]]:
        return [(_is_figure(cell), word_count(cell) > 1) for cell in row.cells[: used_width(row.cells)]]

    return at + 1 < len(rows) and shape(rows[at]) == shape(rows[at + 1]) and any(map(any, shape(rows[at])))


def _shown(cells: Sequence[Any]) -> str:
    return listed([cell_text(cell) for cell in cells if not is_empty(cell)][:4])


def _column_words(name: str) -> list[bool]:
    """Tell for each word of a name whether columns are often called that."""
    known = usual_names().column_words
    return [not known.isdisjoint((key, key.removesuffix("s"))) for key in map(name_key, _LETTERS.findall(name))]


def is_surely_header(header: Sequence[str], sample: Sequence[Row], columns: Sequence[int], wanted: Wanted) -> bool:
    """Refuse to take a row of data for names, which would lose it. False means that nothing speaks either way."""
    known, below = known_columns(header, wanted), sample[:_ROWS_BELOW]
    given = any(not name.isdecimal() for name in wanted.names or ())
    names = [header[column] for column in columns]
    above_figures = [name for column, name in enumerate(header) if _holds_figures(below, column)]
    # A word above numbers can only be their name, and a number can be one of them.
    unlike = not all(map(_is_figure, above_figures))
    alike = bool(above_figures) and not unlike and _holds_figures(below, 0)
    holds_sentences = all(usual_words(below, column) > 1 for column in columns)
    others = [name for column, name in enumerate(header) if column not in columns and usual_words(below, column) > 1]
    if given or (known and not alike and (holds_sentences or not any(map(_is_sentence, others)))):
        return True
    if not (alike or known or any(map(_is_sentence, names))):
        if unlike or all(all(_column_words(name)) for name in names):
            return True
        if not any(map(ends_as_sentence, names)) and all(
            word_count(name) <= 1 or (word_count(name) == 2 and any(_column_words(name))) for name in names
        ):
            return False
    raise ValueError(
        f"the first row, {listed(names)}, looks like data; pass --no-header, or if it is a header, "
        f"name the column(s) with {wanted.flag}"
    )
