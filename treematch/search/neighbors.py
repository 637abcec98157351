"""Finds, for each text, the texts with the nearest sentence vectors among those that it may pair with."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._base.parallel import abandoned, counted, ordered_map
from ._nearest import NearestLists
from .copies import Copies, Indices
from .inverted_file import InvertedFile, Vectors, on_grid
from .rounding import rounded

_QUERIES_AT_ONCE = 512
_VISITORS_AT_ONCE = 8192  # they spread over the partitions of an inverted file


class Hits(NamedTuple):
    queries: Indices
    targets: Indices
    cosines: Vectors


def joined(parts: Iterable[Hits]) -> Hits:
    empty = Hits(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.float32))
    return Hits(*map(np.concatenate, zip(empty, *parts, strict=True)))


def ranks(queries: Indices) -> Indices:
    """Number each query's hits from 0. They must be consecutive."""
    places = np.arange(len(queries))
    return places - np.maximum.accumulate(np.where(np.diff(queries, prepend=-1) != 0, places, 0))


def picked(hits: Hits, which: NDArray) -> Hits:
    return Hits(hits.queries[which], hits.targets[which], hits.cosines[which])


class NeighborSearch:
    """Cosines are right to about 0.002. They come from sums of whole numbers, so no CPU or block changes a ranking."""

    def __init__(self, vectors: Vectors, copies: Copies, floor: float, workers: int) -> None:
        self._vectors, self._rounded = vectors, rounded(vectors)
        self._copies, self._floor, self._workers = copies, floor, workers

    def inverted_file(self, targets: Indices) -> InvertedFile:
        return InvertedFile(on_grid(self._vectors), targets)

    def nearest(self, queries: Indices, targets: Indices | InvertedFile, depth: int, progress: bool = False) -> Hits:
        """Return up to `depth` hits above the floor for each query, together and nearest first.

        The search is exhaustive among ascending indices, and approximate in an inverted file.
        """
        blocks = self._blocks(queries, _VISITORS_AT_ONCE if isinstance(targets, InvertedFile) else _QUERIES_AT_ONCE)
        found = ordered_map(lambda block: [self._block(block, targets, depth)], blocks, self._workers)
        return joined(hits for (hits,) in counted(found, progress, len(blocks), "searches"))

    def _blocks(self, queries: Indices, size: int) -> list[Indices]:
        """Queries that are close in time share a block, which then needs few of the targets."""
        copies = self._copies
        recurring = copies.latest[queries] - copies.earliest[queries] > copies.within
        queries = queries[np.lexsort((copies.earliest[queries], recurring))]
        return [queries[start : start + size] for start in range(0, len(queries), size)]

    def _block(self, queries: Indices, targets: Indices | InvertedFile, depth: int) -> Hits:
        copies = self._copies
        start, end = copies.earliest[queries].min() - copies.within, copies.latest[queries].max() + copies.within
        lists = NearestLists(self._rounded, copies.reach, queries, depth, self._floor)
        visits = targets.visits(queries) if isinstance(targets, InvertedFile) else [(np.arange(len(queries)), targets)]
        for slots, among in visits:
            if abandoned():
                break
            if len(slots):
                lists.offer(slots, among[(copies.latest[among] >= start) & (copies.earliest[among] <= end)])
        return Hits(*lists.hits())
