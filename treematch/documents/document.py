"""Plain text that knows where in its file each part came from."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

MOST_WORDS = 1_000_000
MOST_CHARACTERS = 50_000_000  # with any markup

_LINE_END = re.compile(r"\r\n|\r|\n")


class Document(NamedTuple):
    """The text from `starts[i]` on comes from line `lines[i]`."""

    text: str
    starts: Sequence[int]
    lines: Sequence[int]
    name: str = ""  # of its file

    def line(self, offset: int) -> int:
        return self.lines[bisect_right(self.starts, offset) - 1]


def check_characters(count: int) -> None:
    if count > MOST_CHARACTERS:
        raise ValueError(f"the document is over the limit of {MOST_CHARACTERS:,} characters; split it")


def _check_words(count: int) -> None:
    if count > MOST_WORDS:
        raise ValueError(f"the document is over the limit of {MOST_WORDS:,} words; split it")


def check_size(text: str) -> None:
    check_characters(len(text))
    if len(text) > MOST_WORDS:
        _check_words(len(text.split(maxsplit=MOST_WORDS)))


def plain_document(text: str) -> Document:
    check_size(text)
    starts = [0, *(found.end() for found in _LINE_END.finditer(text))]
    return Document(text, starts, range(1, len(starts) + 1))


class TextBuilder:
    """Collects marked-up text as a browser shows it: one space between words, and an empty line between blocks."""

    _GAPS = ("", " ", " | ", "\n", "\n\n")  # of two that meet, the later in this list is kept

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._starts: list[int] = []
        self._lines: list[int] = []
        self._gap, self._length, self._words = "", 0, 0

    def separate(self, gap: str) -> None:
        self._gap = max(self._gap, gap, key=self._GAPS.index)

    def add(self, text: str, line: int) -> None:
        if text[:1].isspace():
            self.separate(" ")
        if words := text.split():
            gap = self._gap if self._pieces else ""
            self._words += len(words) - (gap == "" and bool(self._pieces))
            _check_words(self._words)
            self._starts.append(self._length + len(gap))
            self._lines.append(line)
            self._pieces.append(gap + " ".join(words))
            self._length += len(self._pieces[-1])
            self._gap = " " if text[-1].isspace() else ""

    def document(self) -> Document:
        return Document("".join(self._pieces), self._starts, self._lines)
