"""Sentence vectors in bytes, whose products are exact and several times as quick as those of floats."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .copies import Indices
from .inverted_file import Vectors

_LARGEST_OF_A_QUERY = 63  # the kernel adds 64, and multiplies numbers from 0 to 127
_LARGEST_OF_A_TARGET = 127
_VECTORS_AT_ONCE = 2048


class Rounded(NamedTuple):
    """Vectors at a byte a number, in rows of a multiple of four. Their scales make them unit vectors again."""

    query_numbers: NDArray[np.int8]
    query_scales: Vectors
    target_numbers: NDArray[np.int8]
    target_scales: Vectors
    target_totals: Indices


def _in_bytes(vectors: Vectors, largest: int) -> tuple[NDArray[np.int8], Vectors]:
    numbers = np.zeros((len(vectors), -(-vectors.shape[1] // 4) * 4), np.int8)
    scales = np.empty(len(vectors), np.float32)
    for start in range(0, len(vectors), _VECTORS_AT_ONCE):
        cut = slice(start, start + _VECTORS_AT_ONCE)
        whole = np.rint(vectors[cut] * (largest / np.maximum(np.abs(vectors[cut]).max(axis=1, keepdims=True), 1e-9)))
        numbers[cut, : vectors.shape[1]] = whole
        scales[cut] = 1 / np.sqrt(np.maximum(np.einsum("ij,ij->i", whole, whole), 1))
    return numbers, scales


def rounded(vectors: Vectors) -> Rounded:
    numbers, scales = _in_bytes(vectors, _LARGEST_OF_A_TARGET)
    return Rounded(*_in_bytes(vectors, _LARGEST_OF_A_QUERY), numbers, scales, numbers.sum(axis=1, dtype=np.int64))
