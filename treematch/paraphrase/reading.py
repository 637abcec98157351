"""Texts that were parsed once, so that any two of them can be judged."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from ..parsing.batch import ParsedBatch
from ..trees import Tree
from . import _reading
from .sides import unusable


class Reading:
    def __init__(self, texts: _reading.Texts, batches: Sequence[ParsedBatch], lang: str, dim: int) -> None:
        self.texts, self.lang = texts, lang
        self._batches, self._dim = batches, dim
        self._starts = [0, *accumulate(map(len, batches))]

    @classmethod
    def join(cls, readings: Sequence["Reading"]) -> "Reading":
        """Put the readings of one model and language end to end, without copying their words."""
        batches = [batch for reading in readings for batch in reading._batches]
        return cls(_reading.join([reading.texts for reading in readings]), batches, readings[0].lang, readings[0]._dim)

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def errors(self) -> dict[int, ValueError]:
        """Why a text cannot be judged, by position."""
        starts = zip(self._starts, self._batches, strict=False)
        return {start + at: error for start, batch in starts for at, error in unusable(batch).items()}

    def vectors(self) -> NDArray[np.float32]:
        """Return a unit vector per text."""
        vectors = np.empty((len(self), self._dim), dtype=np.float32)
        self.texts.vectors(vectors)
        return vectors

    def _locate(self, text: int) -> tuple[ParsedBatch, int]:
        part = bisect_right(self._starts, text) - 1
        return self._batches[part], text - self._starts[part]

    def tree(self, text: int) -> Tree:
        batch, at = self._locate(text)
        return batch.tree(at)

    def source(self, text: int) -> tuple[str, list[list[int]]]:
        """Return a text, and its words' offsets."""
        batch, at = self._locate(text)
        return batch.texts[at], batch.offsets[batch.starts[at] : batch.starts[at + 1]].tolist()
