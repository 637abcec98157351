"""Finds, for each text, the texts with the nearest sentence vectors among those that it may pair with."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._parallel import abandoned, ordered_map
from .copies import Copies, Indices

Vectors = NDArray[np.float32]

_QUERIES_AT_ONCE = 512
_TARGETS_AT_ONCE = 1024
_GRID = 2**11

_GRAPH_DEGREE = 16
_BUILD_BEAM = 32
_SEARCH_BEAM = 16
_TEXTS_BETWEEN_SIGNAL_CHECKS = 4096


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


class Search:
    """Both methods yield blocks in which each query's hits are together, nearest first, and above `floor`."""

    def __init__(self, vectors: Vectors, copies: Copies, floor: float, workers: int) -> None:
        # On this grid float32 dot products are exact, so no BLAS, block size or processor can change a ranking.
        self._vectors = np.round(vectors * _GRID) / _GRID
        self._copies, self._floor, self._workers = copies, floor, workers

    def exact(self, queries: Indices, targets: Indices, depth: int) -> Iterator[tuple[Indices, Hits]]:
        copies = self._copies
        # Queries that are close in time share a block, which then needs few of the targets.
        recurring = copies.latest[queries] - copies.earliest[queries] > copies.within
        queries = queries[np.lexsort((copies.earliest[queries], recurring))]
        blocks = (queries[start : start + _QUERIES_AT_ONCE] for start in range(0, len(queries), _QUERIES_AT_ONCE))
        yield from ordered_map(lambda block: (block, self._block(block, targets, depth)), blocks, self._workers)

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

    def approximate(self, queries: Indices, targets: Indices, depth: int) -> Iterator[tuple[Indices, Hits]]:
        """Search USearch's graph of the targets."""
        from usearch.index import Index

        graph = Index(
            ndim=self._vectors.shape[1],
            metric="cos",
            dtype="i8",
            connectivity=_GRAPH_DEGREE,
            expansion_add=_BUILD_BEAM,
            expansion_search=_SEARCH_BEAM,
        )
        step = _TEXTS_BETWEEN_SIGNAL_CHECKS
        for start in range(0, len(targets), step):
            # One thread, since the graph depends on the order in which texts enter it.
            graph.add(targets[start : start + step], self._vectors[targets[start : start + step]], threads=1)
        crowded = []
        fetched = max(_SEARCH_BEAM, depth + 1)
        for block in np.array_split(queries, -(-len(queries) // step)):
            matches = graph.search(self._vectors[block], fetched, threads=self._workers)
            keys = np.atleast_2d(matches.keys).astype(np.int64)
            rows, columns = np.nonzero(np.arange(keys.shape[1]) < np.c_[getattr(matches, "counts", keys.shape[1])])
            found = keys[rows, columns]
            hits = Hits(rows, found, np.einsum("ij,ij->i", self._vectors[block[rows]], self._vectors[found]))
            near = hits.cosines > self._floor
            hits = _best(picked(hits, near & self._copies.may_pair(block[rows], found)), depth)
            # Where texts that the limits rule out took the places, only an exact search can see past them.
            full = np.bincount(rows[near], minlength=len(block)) == fetched
            unsure = full & (np.bincount(hits.queries, minlength=len(block)) < depth)
            crowded.append(block[unsure])
            hits = picked(hits, ~unsure[hits.queries])
            yield block[~unsure], hits._replace(queries=block[hits.queries])
        yield from self.exact(np.concatenate(crowded), targets, depth)
