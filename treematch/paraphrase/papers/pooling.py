"""Socher et al.'s (2011) features: the squared distances between two trees' nodes, pooled to a fixed size."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from cwembed.keys import normal_form

from ...trees.tree import Tree, leaf_spans

GRID = 15
CELLS = GRID * (GRID + 1) // 2
WIDTH = CELLS + 9
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def _ordered(tree: Tree) -> tuple[NDArray[np.float32], list[tuple[str, ...]]]:
    """Return the nodes' vectors and words: first the leaves from left to right, then the phrases as they end."""
    positions, spans = leaf_spans(tree)
    words = [normal_form((tree.words or ())[position]) for position in positions]
    node_of = {(start, end): node for node, (start, end) in enumerate(spans)}  # a unary chain counts once
    order = sorted(node_of, key=lambda span: (span[1] - span[0] > 1, span[1], -span[0]))
    assert tree.vectors is not None
    return tree.vectors[[node_of[span] for span in order]], [tuple(words[start:end]) for start, end in order]


def min_pooled(distances: NDArray[np.float64]) -> NDArray[np.float64]:
    """Cut each side into GRID nearly equal runs, and keep each cell's least. A short side repeats its entries."""
    for axis, size in enumerate(distances.shape):
        distances = np.minimum.reduceat(distances, np.arange(GRID) * size // GRID, axis=axis)
    return distances


def number_features(first: list[str], second: list[str]) -> list[float]:
    """Whether the texts have the same numbers (or none), share one, and whether one's are part of the other's."""
    left, right = (
        {number.replace(",", "") for word in words for number in _NUMBER.findall(word)} for words in (first, second)
    )
    return [left == right, bool(left & right), left < right or right < left]


def _shared(first: Sequence[Hashable], second: Sequence[Hashable]) -> list[float]:
    """The share of each side that the other has too, the lesser first."""
    common = (Counter(first) & Counter(second)).total()
    return sorted(common / max(len(side), 1) for side in (first, second))


def features(left: Tree, right: Tree) -> NDArray[np.float64]:
    """Return the pooled grid's features, and last the nine of numbers, length and exact overlap.

    The paper trains on each pair in both orders, which gives a cell and its mirror image one weight; adding
    the two is the same model.
    """
    from scipy.spatial.distance import cdist

    (left_vectors, first), (right_vectors, second) = _ordered(left), _ordered(right)
    grid = min_pooled(cdist(left_vectors, right_vectors, "sqeuclidean"))
    words = [
        [word for (word,) in leaves if any(map(str.isalnum, word))]
        for leaves in (first[: left.n_leaves], second[: right.n_leaves])
    ]
    others = [
        *number_features(*words),
        abs(left.n_leaves - right.n_leaves),
        left.n_leaves + right.n_leaves,
        *_shared(*words),
        *_shared(first[left.n_leaves :], second[right.n_leaves :]),
    ]
    return np.concatenate([(grid + grid.T)[np.triu_indices(GRID)] / 2, others])
