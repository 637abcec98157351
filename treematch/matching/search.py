"""The least-cost match of encoded trees."""

import numbers

from ..trees.tree import Tree, packed
from . import _search
from .checks import check_encoded, checked_gap
from .match import Match

MOST_LEAVES = 2_000
MOST_NODES = 8_000
LARGEST_NUMBER = 1e30  # distances are kept in float32


def check_size(tree: Tree) -> None:
    if tree.n_leaves > MOST_LEAVES or tree.n_nodes > MOST_NODES:
        raise ValueError(
            f"a tree with {tree.n_leaves:,} leaves and {tree.n_nodes:,} nodes is too large to match: "
            f"the limits are {MOST_LEAVES:,} leaves and {MOST_NODES:,} nodes"
        )


def check_pair(left: Tree, right: Tree) -> None:
    if all_searchable([(left, right)]):
        return
    check_encoded(left, right)
    for tree in (left, right):
        check_size(tree)
        if packed(tree).largest > LARGEST_NUMBER:
            raise ValueError(f"vectors hold {packed(tree).largest:g}; the limit is {LARGEST_NUMBER:g}")


def all_searchable(pairs: list[tuple[Tree, Tree]]) -> bool:
    """Tell, faster than `check_pair`, whether these are all tuples of two Trees that would pass it."""
    return _search.all_searchable(pairs, Tree, MOST_LEAVES, MOST_NODES, LARGEST_NUMBER)


class Searcher:
    """Checked settings of a search. Threads may share one."""

    def __init__(self, gap: float | None = None, max_iterations: int | None = None) -> None:
        self._gap = checked_gap(gap)
        if max_iterations is None:
            self._cap = -1
        elif isinstance(max_iterations, numbers.Integral) and max_iterations >= 0:
            self._cap = min(int(max_iterations), 2**62)
        else:
            raise ValueError(f"max_iterations must be an integer that is not negative, got {max_iterations!r}")

    def __call__(self, pairs: list[tuple[Tree, Tree]]) -> list[Match]:
        if not all_searchable(pairs):
            for pair in pairs:
                check_pair(*pair)
        return _search.search_all(pairs, self._gap, self._cap, Match)
