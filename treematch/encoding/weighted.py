"""The default encoder: each node is the unit sum of its words' unit vectors, rare words weighing more."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cwembed.vectors import Vectors

from ..trees.tree import Tree, packed
from . import _weighted

# The frequency at which a word weighs one half (Arora, Liang and Ma 2017).
_HALF_WEIGHT = 1e-3


def frequency_weights(frequencies: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.divide(_HALF_WEIGHT, _HALF_WEIGHT + frequencies, dtype=np.float32)


def word_weights(vectors: Vectors, words: Sequence[str]) -> NDArray[np.float32]:
    """Return a weight per word; it is 1 where the frequency is not known."""
    if vectors.frequencies is None or not len(vectors):
        return np.ones(len(words), dtype=np.float32)
    rows = vectors.rows(words)
    return frequency_weights(vectors.frequencies.take(rows) * (rows >= 0))


def within_float32(vectors: NDArray[Any]) -> NDArray[Any]:
    """Scale each row to where float32 squares cannot overflow, since only its direction counts."""
    largest = np.abs(vectors).max(axis=1, keepdims=True)
    return vectors / np.where(largest > 0, largest, 1)


def weighted_sums(tree: Tree, leaf_vectors: NDArray[Any], weights: NDArray[Any]) -> NDArray[np.float32]:
    """Return a vector per node from a finite vector and a non-negative weight per leaf."""
    if leaf_vectors.dtype != np.float32:
        leaf_vectors = within_float32(leaf_vectors).astype(np.float32)
    return _weighted.compose(packed(tree), leaf_vectors, weights.astype(np.float64))


def word_sums(tree: Tree, vectors: Vectors, words: Sequence[str]) -> NDArray[np.float32]:
    """Return `weighted_sums` of the words' own vectors and weights, without a copy of either."""
    rows = vectors.rows(words)
    unknown = [word for word, row in zip(words, rows.tolist(), strict=True) if row < 0]
    spelled = vectors.lookup(unknown) if unknown else None
    return _weighted.compose_rows(packed(tree), rows, vectors.matrix, vectors.frequencies, _HALF_WEIGHT, spelled)
