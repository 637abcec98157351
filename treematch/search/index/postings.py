"""An inverted index: for each term, the rows that have it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...judging.embedder import Vectors
from ._scan import add_postings
from ._terms import TERM_COUNT

Terms = NDArray[np.uint32]

_WORD_WEIGHT = 2.4  # beside a run of letters, so that the words and the runs count about alike
_MOST_VISITED = 30_000  # postings for one query, of its rarest terms


class Segment(NamedTuple):
    """The rows that have `terms[i]` begin at `starts[i]`."""

    terms: Terms
    starts: NDArray[np.int64]
    rows: NDArray[np.uint32]

    @classmethod
    def of(cls, terms: Terms, rows: NDArray[np.uint32]) -> "Segment":
        keys = terms.astype(np.uint64) << np.uint64(32) | rows
        keys.sort()
        ordered = (keys >> np.uint64(32)).astype(np.uint32)
        firsts = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1]][: len(ordered)])
        return cls(ordered[firsts], np.r_[firsts, len(keys)], keys.astype(np.uint32))


def _entries(segments: Sequence[Segment]) -> tuple[Terms, NDArray[np.uint32]]:
    terms = [np.repeat(segment.terms, np.diff(segment.starts)) for segment in segments]
    return np.concatenate(terms), np.concatenate([segment.rows for segment in segments])


class Postings:
    """A segment never changes, so others may read while one is added. Small ones are merged as they pile up."""

    def __init__(self) -> None:
        self._segments: tuple[Segment, ...] = ()
        self._counts = np.zeros(TERM_COUNT, np.int32)

    def add(self, segment: Segment) -> None:
        self._counts[segment.terms] += np.diff(segment.starts)
        segments = [*self._segments, segment]
        while len(segments) > 1 and 2 * len(segments[-1].rows) > len(segments[-2].rows):
            segments[-2:] = [Segment.of(*_entries(segments[-2:]))]
        self._segments = tuple(segments)

    def discount(self, terms: Terms) -> None:
        """Let the terms of removed texts be as rare as they were before."""
        np.subtract.at(self._counts, terms, 1)

    def of_rows(self, is_kept: NDArray[np.bool_]) -> Segment:
        """Return one segment of the rows that are kept, numbered anew."""
        if len(self._segments) == 1 and is_kept.all():
            return self._segments[0]
        terms, rows = _entries(self._segments)
        kept = is_kept[rows]
        return Segment.of(terms[kept], (np.cumsum(is_kept) - 1).astype(np.uint32)[rows[kept]])

    def weights(self, terms: Terms, texts: int) -> Vectors:
        """Return each term's inverse document frequency."""
        rarities = 1 + np.log((1 + texts) / np.maximum(1 + self._counts[terms], 1), dtype=np.float32)
        return np.where(terms & 1, _WORD_WEIGHT * rarities, rarities)

    def add_shared(self, terms: Terms, weights: Vectors, scores: Vectors) -> None:
        counts = self._counts[terms]
        order = np.argsort(counts, kind="stable")
        rarest = order[np.cumsum(counts[order]) <= _MOST_VISITED]
        for segment in self._segments:
            add_postings(*segment, terms[rarest], weights[rarest], scores)
