"""Finds a table's columns by name, and those that hold its texts."""

import re
import unicodedata
from collections.abc import Sequence
from statistics import median
from typing import Any, NamedTuple

from .names import usual_names
from .rows import Row, cell_text, is_empty

_WORD = re.compile(r"[^\W\d_]\S*")
_SENTENCE_ENDS = (".", "?", "!")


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


def word_count(cell: Any) -> int:
    return len(_WORD.findall(cell[:1000])) if isinstance(cell, str) else 0


def ends_as_sentence(cell: Any) -> bool:
    return isinstance(cell, str) and cell.rstrip().endswith(_SENTENCE_ENDS)


def filled_cells(sample: Sequence[Row], column: int) -> list[Any]:
    cells = (row.cells[column] for row in sample if not row.error and column < len(row.cells))
    return [cell for cell in cells if not is_empty(cell)]


def usual_words(sample: Sequence[Row], column: int) -> float:
    """Return how many words a column's cells have, as a rule."""
    return median([word_count(cell) for cell in filled_cells(sample, column) if isinstance(cell, str)] or [0])


def _usual_columns(header: Sequence[Any], count: int) -> list[tuple[int, ...]]:
    keys, usual = [name_key(cell) for cell in header], usual_names()
    if count == 1:
        return [(at,) for at, key in enumerate(keys) if usual.text.fullmatch(key)]
    firsts, seconds = (
        [(at, found[1] or found[2]) for at, key in enumerate(keys) if (found := pattern.fullmatch(key))]
        for pattern in (usual.first_text, usual.second_text)
    )
    return [(first, second) for first, stem in firsts for second, other in seconds if stem == other]


def known_columns(cells: Sequence[Any], wanted: Wanted) -> tuple[int, ...]:
    """Return where a row has the names that the user gave, or else the usual ones."""
    if names := [name for name in wanted.names or () if not name.isdecimal()]:
        found = [_named(cells, name) for name in names]
        return tuple(columns[0] for columns in found) if all(found) else ()
    return next(iter(_usual_columns(["" if ends_as_sentence(cell) else cell for cell in cells], wanted.texts)), ())


def text_columns(header: Sequence[str], sample: Sequence[Row], wanted: Wanted) -> tuple[int, ...]:
    if wanted.names:
        return tuple(find_column(header, name) for name in wanted.names)
    words = [usual_words(sample, column) for column in range(len(header))]
    usual = _usual_columns(header, wanted.texts)
    if len(usual) > 1:
        usual = [columns for columns in usual if all(words[column] > 1 for column in columns)]
    elif usual and max(words) > 1 and all(not words[at] and filled_cells(sample, at) for at in usual[0]):
        usual = []  # Q1 and Q2 above numbers are quarters, not questions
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


def unused_names(names: Sequence[str], taken: Sequence[str]) -> list[str]:
    """Prefix each name that the input has already."""
    keys = {name.strip().casefold() for name in taken}

    def unused(name: str) -> str:
        while name in keys:
            name = f"predicted_{name}"
        return name

    return [unused(name) for name in names]
