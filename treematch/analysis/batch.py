"""Texts that were parsed and analysed once, so that any two of them can be judged."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from ..inputs import unusable
from ..languages import Language
from ..parsing.batch import ParsedBatch
from ..trees import Tree
from . import _texts

Offsets = Sequence[Sequence[int]]


class Original(NamedTuple):
    """A text as it was given, and the start and end of each word in it."""

    text: str
    offsets: Offsets


class AnalyzedBatch:
    def __init__(self, texts: _texts.AnalyzedTexts, parses: Sequence[ParsedBatch], language: Language) -> None:
        self.texts, self.language = texts, language
        self._parses = parses
        self._starts = [0, *accumulate(map(len, parses))]

    @classmethod
    def join(cls, batches: Sequence["AnalyzedBatch"]) -> "AnalyzedBatch":
        """Put the batches of one analyzer end to end, without copying their words."""
        parses = [part for batch in batches for part in batch._parses]
        return cls(_texts.join([batch.texts for batch in batches]), parses, batches[0].language)

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def errors(self) -> dict[int, ValueError]:
        """Why a text cannot be judged, by position."""
        starts = zip(self._starts, self._parses, strict=False)
        return {start + at: error for start, parses in starts for at, error in unusable(parses).items()}

    def _locate(self, text: int) -> tuple[ParsedBatch, int]:
        part = bisect_right(self._starts, text) - 1
        return self._parses[part], text - self._starts[part]

    def tree(self, text: int) -> Tree:
        parses, at = self._locate(text)
        return parses.tree(at)

    def original(self, text: int) -> Original:
        parses, at = self._locate(text)
        return Original(parses.texts[at], parses.offsets[parses.starts[at] : parses.starts[at + 1]].tolist())
