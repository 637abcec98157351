"""The verifier: checks and scores a match in linear time, with no help from the search."""

import math
import operator
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..trees.tree import Tree, leaf_spans
from .checks import check_encoded, checked_gap
from .match import Pair


def node_distances(t1: Tree, left: Any, t2: Tree, right: Any) -> NDArray[np.float64]:
    """Return float64 distances between the nodes that the indices `left` and `right` pick."""
    assert t1.vectors is not None and t2.vectors is not None
    return np.linalg.norm(t1.vectors[left].astype(np.float64) - t2.vectors[right], axis=-1)


def _nodes(pair: Pair | Sequence[int]) -> tuple[int, int]:
    try:
        left, right = (pair.left, pair.right) if isinstance(pair, Pair) else pair
        return operator.index(left), operator.index(right)
    except (TypeError, ValueError):
        raise ValueError(f"each pair must be two node numbers, got {pair!r}") from None


def _widths(tree: Tree, nodes: list[int], side: str, complete: bool) -> list[int]:
    positions, spans = leaf_spans(tree)
    covered = [False] * tree.n_leaves
    for node in nodes:
        if not 0 <= node < tree.n_nodes:
            raise ValueError(f"not a match: the {side} tree has no node {node}")
        for leaf in positions[slice(*spans[node])]:
            if covered[leaf]:
                raise ValueError(f"not a match: leaf {leaf} of the {side} tree is under two paired nodes")
            covered[leaf] = True
    if complete and not all(covered):
        leaf = covered.index(False)
        raise ValueError(f"not a match: leaf {leaf} of the {side} tree is under no paired node, and there is no gap")
    return [spans[node][1] - spans[node][0] for node in nodes]


def match_score(t1: Tree, t2: Tree, pairs: Iterable[Pair | Sequence[int]], gap: float | None = None) -> float:
    """Score `match.pairs`, or `(left, right)` node numbers, in float64; ValueError if they are no match."""
    check_encoded(t1, t2)
    price = checked_gap(gap)
    nodes = [_nodes(pair) for pair in pairs]
    left, right = [pair[0] for pair in nodes], [pair[1] for pair in nodes]
    complete = price == math.inf
    widths = np.add(_widths(t1, left, "first", complete), _widths(t2, right, "second", complete))
    unmatched = t1.n_leaves + t2.n_leaves - int(widths.sum())
    return math.fsum(node_distances(t1, left, t2, right) * widths) + (price * unmatched if unmatched else 0)
