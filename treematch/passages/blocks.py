"""Paragraphs, headings and list items: which line breaks end one, and which only wrap it."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from ..languages import Language
from .list_marks import ListMark, list_marks, starts_like_a_list

_RULE = re.compile(r"\s*(?:[-=_*#~]\s*){3,}")
_CLOSED = re.compile(r"[.!?:;][\"'”’)\]]*$")
_SENTENCE_END = re.compile(r"[.!?](?!\w)")
_WRAP_WIDTHS = range(25, 161)
_CENTRED = " " * 14  # no indent is so deep
_NEARLY_FULL = 0.8  # people wrap by eye, and edit without wrapping again
_MOST_WORDS_PER_STOP = 150  # beyond this, lines are no prose


class Block(NamedTuple):
    start: int
    body: int  # after any list mark
    end: int


class _Line(NamedTuple):
    start: int
    text: str  # without the white space at its end
    mark: ListMark | None

    @property
    def is_open(self) -> bool:
        return not _CLOSED.search(self.text[-5:])

    def is_full(self, following: "_Line", width: float) -> bool:
        is_centred = self.text.startswith(_CENTRED)
        return (
            len(self.text.lstrip() if is_centred else self.text) + 1 + len(following.text.split(maxsplit=1)[0]) > width
        )


def _paragraphs(text: str, language: Language) -> list[list[_Line]]:
    whole = text.splitlines(keepends=True)
    texts = ["" if _RULE.fullmatch(line) else line.rstrip() for line in whole]
    lines = map(_Line, accumulate(map(len, whole), initial=0), texts, list_marks(texts, language))
    return [list(run) for has_text, run in groupby(lines, key=lambda line: bool(line.text)) if has_text]


def _wrap_width(paragraphs: Sequence[Sequence[_Line]]) -> int | None:
    """A text is hard-wrapped if most of the lines that end within a sentence had no room for the next word."""
    lengths = sorted(len(line.text) for lines in paragraphs for line in lines)
    breaks = [pair for lines in paragraphs for pair in pairwise(lines) if pair[0].is_open and not pair[1].mark]
    if not breaks or (width := lengths[len(lengths) * 9 // 10]) not in _WRAP_WIDTHS:
        return None
    return width if 2 * sum(line.is_full(following, width) for line, following in breaks) >= len(breaks) else None


def _is_prose(lines: Sequence[_Line]) -> bool:
    words = sum(line.text.count(" ") + 1 for line in lines)
    return words <= _MOST_WORDS_PER_STOP * (1 + sum(len(_SENTENCE_END.findall(line.text)) for line in lines))


def _is_wrapped(line: _Line, following: _Line, mark: ListMark | None, width: int | None) -> bool:
    """`mark` is that of the block so far. A wrapped line may start like a list item, as after "see section"."""
    is_full = width is not None and line.is_full(following, _NEARLY_FULL * width)
    if following.mark:
        return is_full and line.is_open and not (mark and following.mark.follows(mark))
    return is_full or (following.text.lstrip()[0].islower() and not line.text.endswith(("!", "?", ";")))


def _block(first: _Line, last: _Line) -> Block:
    start = first.start + len(first.text) - len(first.text.lstrip())
    return Block(start, first.start + first.mark.length if first.mark else start, last.start + len(last.text))


def blocks(text: str, language: Language) -> Iterator[Block]:
    if text[:1].isalnum() and len(text.splitlines()) == 1 and not starts_like_a_list(text, language):  # most texts
        yield Block(0, 0, len(text.rstrip()))
        return
    paragraphs = _paragraphs(text, language)
    width = _wrap_width(paragraphs)
    for lines in paragraphs:
        first, is_prose = lines[0], len(lines) == 1 or _is_prose(lines)
        for line, following in pairwise(lines):
            if not (is_prose and _is_wrapped(line, following, first.mark, width)):
                yield _block(first, line)
                first = following
        yield _block(first, lines[-1])
