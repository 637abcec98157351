"""The default encoder: each node is the unit sum of its words' unit vectors, rare words weighing more."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cwembed.vectors import Vectors

from ..trees.tree import Tree, leaf_nodes
from . import _weighted

# The frequency at which a word weighs one half (Arora, Liang and Ma 2017).
_HALF_WEIGHT = 1e-3


def frequency_weights(frequencies: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.divide(_HALF_WEIGHT, _HALF_WEIGHT + frequencies, dtype=np.float32)


def word_weights(vectors: Vectors, words: Sequence[str]) -> NDArray[np.float32]:
    """Return a weight per word; it is 1 where the frequency is not known."""
    weights = np.ones(len(words), dtype=np.float32)
    if vectors.frequencies is not None:
        rows = vectors.rows(words)
        weights[rows >= 0] = frequency_weights(vectors.frequencies[rows[rows >= 0]])
    return weights


def within_float32(vectors: NDArray[Any]) -> NDArray[Any]:
    """Scale each row to where float32 squares cannot overflow, since only its direction counts."""
    largest = np.abs(vectors).max(axis=1, keepdims=True)
    return vectors / np.where(largest > 0, largest, 1)


def weighted_sums(tree: Tree, leaf_vectors: NDArray[Any], weights: NDArray[Any]) -> NDArray[np.float32]:
    """Return a vector per node from a finite vector and a non-negative weight per leaf."""
    leaves = leaf_nodes(tree)
    vectors = np.empty((tree.n_nodes, leaf_vectors.shape[1]), dtype=np.float32)
    node_weights = np.zeros(tree.n_nodes, dtype=np.float32)
    vectors[leaves] = within_float32(leaf_vectors)
    node_weights[leaves] = weights / (weights.max() or 1)
    _weighted.compose(tree._packed, node_weights, vectors)
    return vectors
