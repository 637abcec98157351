"""Texts that were parsed and analysed once, so that any two of them can be judged."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..inputs import unusable
from ..languages import Language
from ..parsing.batch import ParsedBatch
from ..trees import Tree
from . import _texts

Offsets = NDArray[np.int32]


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

    def language_of(self, text: int) -> Language:
        return self.language

    def tree(self, text: int) -> Tree:
        parses, at = self._locate(text)
        return parses.tree(at)

    def text(self, text: int) -> str:
        parses, at = self._locate(text)
        return parses.texts[at]

    def original(self, text: int) -> Original:
        parses, at = self._locate(text)
        return Original(parses.texts[at], parses.offsets[parses.starts.item(at) : parses.starts.item(at + 1)].copy())


class MixedBatch(AnalyzedBatch):
    """The texts of two batches that share a lexicon. Those that `are_own` marks come from `own`, in their order."""

    def __init__(self, own: AnalyzedBatch, other: AnalyzedBatch, are_own: Sequence[bool]) -> None:
        self._positions = sorted(range(len(are_own)), key=are_own.__getitem__)  # of the texts, end to end
        self._order = sorted(range(len(are_own)), key=self._positions.__getitem__)
        self._languages = [own.language if is_own else other.language for is_own in are_own]
        texts = _texts.join([other.texts, own.texts], self._order)
        super().__init__(texts, [*other._parses, *own._parses], own.language)

    @property
    def errors(self) -> dict[int, ValueError]:
        return {self._positions[at]: error for at, error in super().errors.items()}

    def _locate(self, text: int) -> tuple[ParsedBatch, int]:
        return super()._locate(self._order[text])

    def language_of(self, text: int) -> Language:
        return self._languages[text]
