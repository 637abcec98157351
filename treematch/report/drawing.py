"""Lays out two matched trees: one hangs over its words, the other under its own, and lines join the pairs."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from ..languages import language_of
from .phrases import SIDES, View, differing

COLOURS = 8  # as many as comparison.css defines

_MARGIN = 10
_WORD_PADDING = 16
_WORD_HEIGHT = 26
_LEVEL_HEIGHT = 17
_TALLEST_TREE = 150
_LINK_HEIGHT = 84
_BADGE_RADIUS = 8
_NARROW_MARKS = ".,:;!'|"


class Word(NamedTuple):
    x: float
    y: float
    text: str
    differs: bool


class Box(NamedTuple):
    """Consecutive words of one pair, counted from 1, or of none (0)."""

    x: float
    y: float
    width: float
    height: float
    pair: int


class Line(NamedTuple):
    path: str
    pair: int


class Badge(NamedTuple):
    x: float
    y: float
    pair: int


class Drawing(NamedTuple):
    width: float
    height: float
    words: list[Word]
    boxes: list[Box]
    lines: list[Line]
    badges: list[Badge]


def _letter_width(letter: str, narrow: str) -> float:
    """Estimate generously, since the reader's font is unknown."""
    if unicodedata.combining(letter):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 17
    if letter in narrow:
        return 5
    return 13.5 if letter in "mwMW@%" else 11 if letter.isupper() else 8.7


def _owners(parents: Sequence[int], paired: Sequence[int]) -> list[int]:
    """Return for each node the pair whose subtree holds it, or 0."""
    numbers = {node: number for number, node in enumerate(paired, 1)}
    owners = [0] * len(parents)
    for node in reversed(range(len(parents))):
        owners[node] = numbers.get(node, owners[parents[node]] if parents[node] >= 0 else 0)
    return owners


class _Side:
    """One tree, before it is given its place."""

    def __init__(self, view: View, side: int) -> None:
        self.words: Sequence[str] = view["trees"][side]["words"]
        self.parents: Sequence[int] = view["trees"][side]["parents"]
        self.owners = _owners(self.parents, [pair[SIDES[side]] for pair in view["pairs"]])
        self.differing = differing(view, side)
        self.direction = language_of(view["langs"][side]).direction
        narrow = _NARROW_MARKS + "".join(script.narrow_letters for script in language_of(view["lang"]).scripts)
        widths = (sum(_letter_width(letter, narrow) for letter in word) for word in self.words)
        self.widths = [max(width, 8) + _WORD_PADDING for width in widths]
        self.width = sum(self.widths)
        self.levels = [0] * len(self.parents)
        for node, parent in enumerate(self.parents):
            if parent >= 0:
                self.levels[parent] = max(self.levels[parent], self.levels[node] + 1)
        self.height = min(max(self.levels) * _LEVEL_HEIGHT, _TALLEST_TREE)

    def centres(self, page_width: float, mirrored: bool) -> list[float]:
        ends = accumulate(self.widths)
        xs = [(page_width - self.width) / 2 + end - width / 2 for end, width in zip(ends, self.widths, strict=True)]
        below: list[list[float]] = [[] for _ in self.parents]
        for node, parent in enumerate(self.parents):
            if below[node]:
                xs.append(sum(below[node]) / len(below[node]))
            if parent >= 0:
                below[parent].append(xs[node])
        return [round(page_width - x if mirrored else x, 1) for x in xs]

    def branches(self, xs: list[float], base: float, direction: int) -> Iterator[Line]:
        step = direction * self.height / max(*self.levels, 1)
        for node, parent in enumerate(self.parents):
            if parent >= 0:
                start, end = (base + step * self.levels[at] for at in (node, parent))
                yield Line(f"M{xs[node]} {start:.1f}V{end:.1f}H{xs[parent]}", self.owners[parent])

    def boxes(self, xs: list[float], top: float) -> Iterator[Box]:
        for pair, run in groupby(range(len(self.words)), self.owners.__getitem__):
            edges = [xs[at] + sign * (self.widths[at] / 2 - 2) for at in run for sign in (-1, 1)]
            yield Box(round(min(edges), 1), top, round(max(edges) - min(edges), 1), _WORD_HEIGHT, pair)


def draw(view: View) -> Drawing:
    upper, lower = _Side(view, 0), _Side(view, 1)
    width = round(max(upper.width, lower.width) + 2 * _MARGIN)
    links_top = _MARGIN + upper.height + _WORD_HEIGHT
    links_bottom = links_top + _LINK_HEIGHT
    drawing = Drawing(width, links_bottom + _WORD_HEIGHT + lower.height + _MARGIN, [], [], [], [])
    badges: list[dict[int, Badge]] = []
    for side, inner, direction in ((upper, links_top, -1), (lower, links_bottom, 1)):
        xs = side.centres(width, mirrored=side.direction == "rtl")
        outer = inner + direction * _WORD_HEIGHT
        middle = (inner + outer) / 2
        boxes = list(side.boxes(xs, min(inner, outer)))
        drawing.boxes.extend(boxes)
        drawing.lines.extend(side.branches(xs, outer, direction))
        drawing.words.extend(Word(xs[at], middle, word, at in side.differing) for at, word in enumerate(side.words))
        badge_y = inner - direction * (_BADGE_RADIUS + 1)
        own = [Badge(round(box.x + box.width / 2, 1), badge_y, box.pair) for box in boxes if box.pair]
        drawing.badges.extend(own)
        badges.append({badge.pair: badge for badge in own})
    halfway = (links_top + links_bottom) / 2
    for pair, start in badges[0].items():
        end = badges[1][pair]
        drawing.lines.append(Line(f"M{start.x} {start.y}C{start.x} {halfway} {end.x} {halfway} {end.x} {end.y}", pair))
    return drawing
