"""What the aligner returns."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..matching import Match, Pair
from ..trees.tree import Tree, with_vectors

# Stands in for the search, to measure what that adds: from two texts' leaf vectors and a gap, to pairs of leaves.
WordMatcher = Callable[[NDArray[np.float32], NDArray[np.float32], float], Iterable[Pair]]


class Change(NamedTuple):
    kind: str
    likely: bool
    sure: bool  # it decides the verdict, and is likely too
    left_positions: tuple[int, ...]
    right_positions: tuple[int, ...]
    loss: float = 0.0  # how likely a learned judge finds it to lose the pair


class Alignment(NamedTuple):
    """A pair's word links, and the parts of its role-aware match."""

    links: tuple[tuple[int, int], ...]
    left_vectors: NDArray[np.float32]
    right_vectors: NDArray[np.float32]
    score: float
    lower_bound: float
    iterations: int
    packed_pairs: bytes

    def match(self, left: Tree, right: Tree) -> Match:
        """`left` and `right` are the trees of the two parses."""
        trees = with_vectors(left, self.left_vectors), with_vectors(right, self.right_vectors)
        return Match(trees, self.score, self.lower_bound, self.iterations, self.packed_pairs)
