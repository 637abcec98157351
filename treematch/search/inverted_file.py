"""An inverted file over sentence vectors: k-means partitions, of which a query visits the few nearest."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .copies import Indices

Vectors = NDArray[np.float32]

_GRID = 2**11
_VISITED = 10
_SAMPLES_A_PARTITION = 100
_ROUNDS = 5
_VECTORS_AT_ONCE = 512  # their cosines fit the cache


def on_grid(vectors: Vectors) -> Vectors:
    """Round unit vectors so that float32 dot products are exact: no BLAS or block size can then change a ranking."""
    scaled = (vectors * _GRID).astype(np.float32, copy=False)
    return np.divide(np.rint(scaled, out=scaled), _GRID, out=scaled)


def _nearest(vectors: Vectors, centres: Vectors, count: int) -> Indices:
    nearest = np.empty((len(vectors), count), np.int64)
    for start in range(0, len(vectors), _VECTORS_AT_ONCE):
        cosines = vectors[start : start + _VECTORS_AT_ONCE] @ centres.T
        for place in range(count):
            best = nearest[start : start + _VECTORS_AT_ONCE, place] = cosines.argmax(axis=1)
            cosines[np.arange(len(cosines)), best] = -2
    return nearest


def _centres(vectors: Vectors, targets: Indices) -> Vectors:
    count = math.ceil(math.sqrt(len(targets)) / 2)
    sample = vectors[np.random.default_rng(0).permutation(targets)[: count * _SAMPLES_A_PARTITION]]
    centres = sample[:count]
    for _ in range(_ROUNDS):
        chosen = _nearest(sample, centres, 1)[:, 0]
        # With its centre added, a partition which nothing chose stays where it is.
        sums = centres + np.array([sample[chosen == partition].sum(axis=0) for partition in range(count)])
        centres = on_grid(sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9))
    return centres


class InvertedFile:
    def __init__(self, vectors: Vectors, targets: Indices) -> None:
        self._vectors = vectors
        self._centres = _centres(vectors, targets)
        self._members = [targets[own] for own in self._by_partition(targets, 1)]

    def _by_partition(self, texts: Indices, count: int) -> list[Indices]:
        partitions = _nearest(self._vectors[texts], self._centres, min(count, len(self._centres)))
        order = np.argsort(partitions, axis=None, kind="stable")
        cuts = np.searchsorted(partitions.ravel()[order], np.arange(1, len(self._centres)))
        return np.split(order // partitions.shape[1], cuts)

    def visits(self, queries: Indices) -> Iterator[tuple[Indices, Indices]]:
        """Yield for each partition the positions of the queries that visit it, and its targets."""
        return zip(self._by_partition(queries, _VISITED), self._members, strict=True)
