"""A Comparison's match, which is worked out when it is first read."""

import weakref
from collections.abc import Sequence

from ..analysis import AnalyzedBatch
from ..inputs import Side
from ..judging import Extractor
from .comparison import Fields


class LaterMatch:
    """It keeps no other pair in memory: once a batch of many is gone, it parses its own two sides again."""

    def __init__(self, extractor: Extractor, batch: AnalyzedBatch, left: int, sides: Sequence[Side]) -> None:
        self._extractor, self._batch, self._left, self._sides = extractor, weakref.ref(batch), left, sides
        self._kept = batch if len(batch) == len(sides) else None

    def __call__(self) -> Fields:
        batch, left = self._batch(), self._left
        if batch is None:
            batch, left = self._extractor.analyzer.analyze(self._sides), 0
        alignment = self._extractor.aligner(batch).alignment(left, left + 1)
        return {"match": alignment.match(batch.tree(left), batch.tree(left + 1)), "alignment": alignment.links}
