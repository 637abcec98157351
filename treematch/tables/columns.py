"""Finds a table's header under any title, and the columns that hold its texts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import Any, NamedTuple

from .names import usual_names
from .rows import Row, cell_text, is_empty

_MOST_TITLE_ROWS = 30
_WORD = re.compile(r"[^\W\d_]\S*")


class Wanted(NamedTuple):
    """How many text columns a command needs, and the names or numbers that the user gave for them."""

    texts: int
    names: Sequence[str] | None = None
    flag: str = "--columns"


def name_key(name: Any) -> str:
    """Ignore case, spaces and punctuation, so that `Sentence A` is `sentence_a`."""
    text = unicodedata.normalize("NFKC", cell_text(name)).casefold()
    return "".join(filter(str.isalnum, text)) or text.strip()


def listed(header: Sequence[str]) -> str:
    names = ", ".join(repr(name[:40]) for name in header[:30])
    return f"{names}, …" if len(header) > 30 else names


def _named(header: Sequence[Any], name: str) -> list[int]:
    exact = [at for at, cell in enumerate(header) if cell_text(cell).strip() == name.strip()]
    return exact or [at for at, cell in enumerate(header) if name_key(cell) == name_key(name)]


def find_column(header: Sequence[str], name: str) -> int:
    """Look a column up by its name, or else by its number from 1."""
    found = _named(header, name)
    if len(found) > 1:
        raise ValueError(f"{len(found)} columns are named {name!r}; give the number of one, counting from 1")
    if found:
        return found[0]
    if name.isdecimal() and 1 <= int(name) <= len(header):
        return int(name) - 1
    raise ValueError(f"there is no column {name!r}; the columns are {listed(header)}")


def _usual_columns(header: Sequence[Any], count: int) -> list[tuple[int, ...]]:
    keys, usual = [name_key(cell) for cell in header], usual_names()
    if count == 1:
        return [(at,) for at, key in enumerate(keys) if usual.text.fullmatch(key)]
    firsts, seconds = (
        [(at, found[1] or found[2]) for at, key in enumerate(keys) if (found := pattern.fullmatch(key))]
        for pattern in (usual.first_text, usual.second_text)
    )
    return [(first, second) for first, stem in firsts for second, other in seconds if stem == other]


def known_header(rows: Sequence[Row], wanted: Wanted) -> int | None:
    """Return which row has the names that the user gave, or the usual ones."""
    names = [name for name in wanted.names or () if not name.isdecimal()]
    top = rows[:_MOST_TITLE_ROWS]
    known = [
        at
        for at, row in enumerate(top)
        if (all(_named(row.cells, name) for name in names) if names else _usual_columns(row.cells, wanted.texts))
    ]
    # A title such as "Headlines" may come above the real header, which is wider.
    return max(known, key=lambda at: _filled(rows[at]), default=None)


def _filled(row: Row) -> int:
    return sum(not is_empty(cell) for cell in row.cells)


def first_full_row(rows: Sequence[Row]) -> int:
    """Return where the table starts: titles fill fewer cells than most rows do."""
    counts = Counter(map(_filled, rows))
    usual = max(counts, key=lambda count: (counts[count], count))
    for at, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        unnamed_index = _filled(row) > 1 and is_empty(row.cells[0])
        if _filled(row) + unnamed_index >= usual:
            return at
    return 0


def _word_counts(sample: Sequence[Row], column: int) -> list[int]:
    cells = (row.cells[column] for row in sample if not row.error)
    return [len(_WORD.findall(cell[:1000])) for cell in cells if isinstance(cell, str) and cell.strip()] or [0]


def text_columns(header: Sequence[str], sample: Sequence[Row], wanted: Wanted) -> tuple[int, ...]:
    if wanted.names:
        return tuple(find_column(header, name) for name in wanted.names)
    words = [median(_word_counts(sample, column)) for column in range(len(header))]
    usual = _usual_columns(header, wanted.texts)
    if len(usual) > 1:
        usual = [columns for columns in usual if all(words[column] > 1 for column in columns)]
    if len(usual) == 1:
        return usual[0]
    unlabelled = [column for column, name in enumerate(header) if name_key(name) not in usual_names().label_columns]
    found = tuple(column for column in unlabelled if words[column] > 1)
    if len(found) == wanted.texts:
        return found
    if len(unlabelled) == wanted.texts and all(words[column] or not sample for column in unlabelled):
        return tuple(unlabelled)
    which = "two columns hold" if wanted.texts == 2 else "column holds"
    raise ValueError(f"cannot tell which {which} the texts, among {listed(header)}; say which with {wanted.flag}")


def check_is_header(header: Sequence[str], sample: Sequence[Row], columns: Sequence[int]) -> None:
    """Refuse to take a first row of data for names, which would lose it."""

    def like_data(column: int) -> bool:
        words = len(_WORD.findall(header[column]))
        sentence = words > 1 and header[column].rstrip().endswith((".", "?", "!"))
        return sentence or words > 4 or words >= max(3, median(_word_counts(sample, column)) / 2)

    if any(map(like_data, columns)):
        raise ValueError(
            f"the first row, {listed([header[column] for column in columns])}, looks like data; "
            "pass --no-header, or name the columns if it is a header"
        )


def unused_names(names: Sequence[str], taken: Sequence[str]) -> list[str]:
    """Prefix each name that the input has already."""
    keys = {name.strip().casefold() for name in taken}

    def unused(name: str) -> str:
        while name in keys:
            name = f"predicted_{name}"
        return name

    return [unused(name) for name in names]
