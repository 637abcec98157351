"""Finds, for each text, the texts with the nearest sentence vectors among those that it may pair with."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._base.parallel import abandoned, counted, ordered_map
from .copies import Copies, Indices
from .inverted_file import InvertedFile, Vectors, on_grid

_QUERIES_AT_ONCE = 512
_TARGETS_AT_ONCE = 1024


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


def _best(hits: Hits, depth: int) -> Hits:
    order = np.lexsort((hits.targets, -hits.cosines, hits.queries))
    return picked(hits, order[ranks(hits.queries[order]) < depth])


class NeighborSearch:
    def __init__(self, vectors: Vectors, copies: Copies, floor: float, workers: int) -> None:
        self._vectors = on_grid(vectors)
        self._copies, self._floor, self._workers = copies, floor, workers

    def inverted_file(self, targets: Indices) -> InvertedFile:
        return InvertedFile(self._vectors, targets)

    def nearest(self, queries: Indices, targets: Indices | InvertedFile, depth: int, progress: bool = False) -> Hits:
        """Return up to `depth` hits above the floor for each query, together and nearest first.

        The search is exact among ascending indices, and approximate in an inverted file.
        """
        visits = targets.visits(queries) if isinstance(targets, InvertedFile) else [(queries, targets)]
        blocks = [(block, among) for visitors, among in visits for block in self._blocks(visitors)]
        found = ordered_map(lambda block: [self._block(*block, depth)], blocks, self._workers)
        return _best(joined(hits for (hits,) in counted(found, progress, len(blocks), "searches")), depth)

    def _blocks(self, queries: Indices) -> list[Indices]:
        """Queries that are close in time share a block, which then needs few of the targets."""
        copies = self._copies
        recurring = copies.latest[queries] - copies.earliest[queries] > copies.within
        queries = queries[np.lexsort((copies.earliest[queries], recurring))]
        return [queries[start : start + _QUERIES_AT_ONCE] for start in range(0, len(queries), _QUERIES_AT_ONCE)]

    def _block(self, queries: Indices, targets: Indices, depth: int) -> Hits:
        copies = self._copies
        start, end = copies.earliest[queries].min() - copies.within, copies.latest[queries].max() + copies.within
        targets = targets[(copies.latest[targets] >= start) & (copies.earliest[targets] <= end)]
        vectors = self._vectors[queries]
        bars = np.full((len(queries), 1), self._floor, np.float32)
        found: list[Hits] = []
        held = 0
        for first in range(0, len(targets), _TARGETS_AT_ONCE):
            if abandoned():
                break
            tile = targets[first : first + _TARGETS_AT_ONCE]
            cosines = vectors @ self._vectors[tile].T
            rows, columns = np.divmod(np.flatnonzero(cosines > bars), len(tile))
            hits = Hits(rows, tile[columns], cosines[rows, columns])
            found.append(picked(hits, copies.may_pair(queries[rows], hits.targets)))
            held += len(found[-1].queries)
            if held > 3 * depth * len(queries):
                kept = _best(joined(found), depth)
                last = ranks(kept.queries) == depth - 1
                bars[kept.queries[last], 0] = kept.cosines[last]
                found, held = [kept], len(kept.queries)
        hits = _best(joined(found), depth)
        return hits._replace(queries=queries[hits.queries])
