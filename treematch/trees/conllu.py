"""CoNLL-U, to and from plain columns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

EMPTY = "_"
_COLUMNS = 10
_NUMBER = re.compile(r"[0-9]{1,9}")
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
_SEPARATORS = str.maketrans("\t\n\r", "   ")

Column = tuple[str, ...] | None


class Range(NamedTuple):
    """A multiword token over the words `first` to `last`, which count from 1."""

    first: int
    last: int
    form: str
    misc: str = EMPTY


class Notes(NamedTuple):
    """What CoNLL-U says beyond a Tree's public columns, kept so that it can be written again."""

    comments: tuple[str, ...] = ()  # whole lines, with their "#"
    ranges: tuple[Range, ...] = ()
    xpos: Column = None
    feats: Column = None
    misc: Column = None


class Sentence(NamedTuple):
    words: tuple[str, ...]
    heads: tuple[int, ...] | None
    tags: Column
    relations: Column
    lemmas: Column
    notes: Notes


def parse(lines: Iterable[tuple[int, str]], source: str) -> Iterator[tuple[Sentence, list[int]]]:
    """Yield each sentence with the line numbers of its words. `source` starts every error message."""
    block: list[tuple[int, str]] = []
    has_words = False
    for number, line in lines:
        if line.strip():
            block.append((number, line))
            has_words = has_words or not line.startswith("#")
        elif has_words:
            yield _sentence(block, source)
            block, has_words = [], False
    if has_words:
        yield _sentence(block, source)


def _sentence(block: list[tuple[int, str]], source: str) -> tuple[Sentence, list[int]]:
    def refusal(number: int, cause: str) -> ValueError:
        return ValueError(f"{source}line {number}: {cause}")

    comments, numbers = [], []
    rows: list[list[str]] = []
    ranges: list[tuple[int, Range]] = []
    for number, line in block:
        if line.startswith("#"):
            comments.append(line.rstrip())
            continue
        cells = [cell.strip(" ") or EMPTY for cell in line.split("\t")]
        if len(cells) < _COLUMNS or any(cell != EMPTY for cell in cells[_COLUMNS:]):
            raise refusal(number, f"expected {_COLUMNS} tab-separated columns, found {len(cells)}")
        if cells[0] == str(len(rows) + 1):
            rows.append(cells[:_COLUMNS])
            numbers.append(number)
        elif found := _RANGE.fullmatch(cells[0]):
            ranges.append((number, Range(int(found[1]), int(found[2]), cells[1], cells[9])))
        elif not _EMPTY_NODE.fullmatch(cells[0]):
            raise refusal(number, f"expected the word ID {len(rows) + 1}, found {cells[0]!r}")
    if not rows:
        raise refusal(block[0][0], "the sentence has no words")
    covered = 0
    for number, token in ranges:
        if not covered < token.first <= token.last <= len(rows):
            cause = "overlaps another, runs backwards or passes the last word"
            raise refusal(number, f"the range {token.first}-{token.last} {cause}")
        covered = token.last

    columns = list(zip(*rows, strict=True))
    lemmas, tags, xpos, feats, heads, relations, _, misc = (
        column if set(column) != {EMPTY} else None for column in columns[2:]
    )
    for number, head in zip(numbers, heads or (), strict=False):
        if not _NUMBER.fullmatch(head):
            raise refusal(number, f"the head {head!r} is not a word number")
    notes = Notes(tuple(comments), tuple(token for _, token in ranges), xpos, feats, misc)
    numeric_heads = tuple(map(int, heads)) if heads else None
    return Sentence(columns[1], numeric_heads, tags, relations, lemmas, notes), numbers


def write(sentence: Sentence) -> str:
    """Return the sentence's lines and the blank line that ends it."""
    notes = sentence.notes
    heads = sentence.heads and [str(head) for head in sentence.heads]
    given = (sentence.lemmas, sentence.tags, notes.xpos, notes.feats, heads, sentence.relations)
    blank = [EMPTY] * len(sentence.words)
    columns = [column or blank for column in (sentence.words, *given, None, notes.misc)]
    starting = {token.first: token for token in notes.ranges}
    lines = [comment.translate(_SEPARATORS) for comment in notes.comments]
    for word, cells in enumerate(zip(*columns, strict=True), 1):
        if token := starting.get(word):
            lines.append(_line(f"{word}-{token.last}", [token.form, *[EMPTY] * 7, token.misc]))
        lines.append(_line(str(word), cells))
    return "\n".join(lines) + "\n\n"


def _line(identifier: str, cells: Sequence[str]) -> str:
    return "\t".join([identifier, *(cell.translate(_SEPARATORS) or EMPTY for cell in cells)])
