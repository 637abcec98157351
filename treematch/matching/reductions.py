"""Two NP-complete problems as tree matching. docs/algorithm.md has the proofs."""

import operator
from collections.abc import Iterable

import numpy as np

from ..trees import Tree
from ..trees.binarize import balanced

__all__ = ["exact_cover", "subset_sum"]

_LARGEST_EXACT = 2**53
_MOST_ELEMENTS = 10_000_000  # each is a node, and far fewer can be matched


def _integers(name: str, values: Iterable[int]) -> list[int]:
    try:
        return [operator.index(value) for value in values]
    except TypeError as error:
        raise ValueError(f"{name} must be integers ({error})") from None


def subset_sum(numbers: Iterable[int], target: int) -> tuple[Tree, Tree, float]:
    """Return `(t1, t2, score)` such that some match has that score iff some `numbers` sum to `target`."""
    *values, target = _integers("numbers and target", [*numbers, target])
    if min([*values, target]) < 0:
        raise ValueError("numbers and target must not be negative")
    if sum(values) + target >= _LARGEST_EXACT:
        raise ValueError("numbers and target must add up to less than 2**53, to be exact in float64")
    values = values or [0]
    count = len(values)
    shape = balanced(count)
    # Each number is a leaf under a parent of its own: pairing the leaf takes the number, the parent skips it.
    left_parents = np.concatenate([np.arange(count), shape]) + count
    left_parents[-1] = -1
    left = np.zeros((len(left_parents), 2))
    left[:count, 0] = np.array(values) / 2
    # Any pair with an inner node of the right tree overshoots the target by itself.
    right = np.zeros((len(shape), 2))
    right[count:, 1] = target + 1
    return Tree(left_parents, left), Tree(shape, right), float(target)


def exact_cover(n: int, triples: Iterable[Iterable[int]]) -> tuple[Tree, Tree]:
    """Return two trees whose best score is 0 iff some of the `triples` partition `range(n)`."""
    (n,) = _integers("n", [n])
    sets = [_integers("triples", triple) for triple in triples]
    if n < 0:
        raise ValueError(f"n must not be negative, got {n}")
    if n > _MOST_ELEMENTS:
        raise ValueError(f"n must be at most {_MOST_ELEMENTS:,}")
    for triple in sets:
        if len(triple) != 3 or len(set(triple)) != 3 or not all(0 <= element < n for element in triple):
            raise ValueError(f"each triple must be three different numbers in range({n}), got {triple}")
    # Nodes of one colour are at distance 0, and any others at least 1 apart. Elements are their own colours.
    spent, anchor, left_root, right_root = range(n, n + 4)
    # A leaf that both trees have keeps them trees when there is nothing else.
    left = [(-1, left_root), (0, anchor)]
    for triple in sets:
        left += [(0, spent), *((len(left), element) for element in triple)]
    dummies = [spent] * max(len(sets) - n // 3, 0)
    right = [(-1, right_root), *((0, colour) for colour in (anchor, *range(n), *dummies))]
    return _coloured(left, n + 4), _coloured(right, n + 4)


def _coloured(nodes: list[tuple[int, int]], colours: int) -> Tree:
    parents, colour = np.array(nodes).T
    return Tree(parents, colour[:, None] >> np.arange(colours.bit_length()) & 1)
