"""A stretch of a document, cut at the words that are to stand out."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import groupby

from .phrases import View
from .tables import DIFFERENCE_STYLE, isolated, printable, styled

Span = Sequence[int]
Pieces = list[tuple[str, int]]  # each with one of the three below

PLAIN, EDITED, DIFFERS = range(3)
_STYLES = {EDITED: "4", DIFFERS: DIFFERENCE_STYLE}
_TOKEN = re.compile(r"\w+|\S")
_SPACES = re.compile(r"\s+")


def one_line(text: str) -> str:
    return printable(_SPACES.sub(" ", text))


def edited_spans(left: str, right: str) -> list[list[Span]]:
    """Return, for each text, the runs of words that the other lacks there."""
    tokens = [list(_TOKEN.finditer(text)) for text in (left, right)]
    ours, theirs = ([token[0].casefold() for token in side] for side in tokens)
    edits = [edit[1:] for edit in SequenceMatcher(None, ours, theirs).get_opcodes() if edit[0] != "equal"]
    runs = [edit[:2] for edit in edits], [edit[2:] for edit in edits]
    return [
        [(side[first].start(), side[stop - 1].end()) for first, stop in own if first < stop]
        for side, own in zip(tokens, runs, strict=True)
    ]


def marked(text: str, start: int, differing: Iterable[Span], edited: Iterable[Span] = ()) -> Pieces:
    """`text` begins at `start` in its document, where `differing` is counted. `edited` is counted in the text."""
    levels = bytearray(len(text))
    spans = [(EDITED, *span) for span in edited] + [(DIFFERS, first - start, end - start) for first, end in differing]
    for level, first, end in spans:
        if 0 <= first < end <= len(text):
            levels[first:end] = bytes([level]) * (end - first)
    pieces, cut = [], 0
    for level, run in groupby(levels):
        size = len(bytes(run))
        pieces.append((one_line(text[cut : cut + size]), level))
        cut += size
    return pieces


def spans_of(differences: Iterable[View], side: str) -> list[Span]:
    return [span for difference in differences for span in difference[f"{side}_spans"]]


def for_terminal(pieces: Pieces, colour: bool) -> str:
    return isolated("".join(styled(text, _STYLES[level]) if colour and level else text for text, level in pieces))


def reason(difference: View) -> str:
    sides = [one_line(difference[name]) or "∅" for name in ("left_text", "right_text")]
    shown = {"removed": sides[:1], "added": sides[1:]}.get(difference["kind"], sides)
    return f"{difference['kind']}: {' → '.join(map(isolated, shown))}"
