"""Unit vectors at a byte a number, laid out so that a query's cosines with all of them are quick to find."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...judging.embedder import Vectors
from ._scan import BLOCK, add_cosines

_MIDDLE = 64  # of a query's bytes, which run from 1 to 127


def with_room(array: NDArray[Any], rows: int) -> NDArray[Any]:
    """Return the array, or a longer copy. Doubling makes many small additions cheap."""
    if rows <= len(array):
        return array
    longer = np.zeros((max(rows, 2 * len(array)), *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


def in_bytes(vectors: Vectors, largest: int = 127) -> tuple[NDArray[np.int8], Vectors]:
    """Return whole numbers up to `largest`, in rows of a multiple of four, and what to multiply each row by."""
    scales = np.maximum(np.abs(vectors).max(axis=1), 1e-9) / np.float32(largest)
    rounded = np.zeros((len(vectors), -(-vectors.shape[1] // 4) * 4), np.int8)
    rounded[:, : vectors.shape[1]] = np.rint(vectors / scales[:, None])
    return rounded, scales


class ByteVectors:
    """Rows are only appended, so others may read the earlier ones meanwhile."""

    def __init__(self) -> None:
        self._size = 0
        self._blocks = np.zeros((0, 0, BLOCK, 4), np.int8)
        self._scales = self._biases = np.zeros(0, np.float32)

    def append(self, rounded: NDArray[np.int8], scales: Vectors) -> None:
        rows, end = np.arange(self._size, self._size + len(rounded)), self._size + len(rounded)
        count, fours = -(-end // BLOCK), rounded.shape[1] // 4
        self._blocks = with_room(self._blocks if self._size else np.zeros((0, fours, BLOCK, 4), np.int8), count)
        self._scales, self._biases = with_room(self._scales, count * BLOCK), with_room(self._biases, count * BLOCK)
        self._blocks.view(np.int32)[rows // BLOCK, :, rows % BLOCK, 0] = rounded.view(np.int32)
        self._scales[rows], self._biases[rows] = scales, -_MIDDLE * scales * rounded.sum(axis=1, dtype=np.int32)
        self._size = end

    def rows(self, which: NDArray[np.intp]) -> tuple[NDArray[np.int8], Vectors]:
        """Return what was appended."""
        fours = np.ascontiguousarray(self._blocks.view(np.int32)[which // BLOCK, :, which % BLOCK, 0])
        return fours.view(np.int8), self._scales[which]

    def add_cosines(self, query: Vectors, weight: float, scores: Vectors) -> None:
        (rounded,), (scale,) = in_bytes(query[None], _MIDDLE - 1)
        add_cosines(
            self._blocks, self._scales, self._biases, (rounded + _MIDDLE).view(np.uint8), weight * scale, scores
        )
