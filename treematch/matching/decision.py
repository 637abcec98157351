"""The thesis's decision problem: is there a match with exactly this score?"""

import math
import numbers
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..trees.tree import Tree, leaf_spans
from .checks import as_float, check_encoded
from .match import PACKED_PAIR, Match
from .scoring import match_score, node_distances
from .search import Searcher

MOST_LEAVES = 12
MOST_NODES = 64
MOST_SUMS = 30_000_000

Sums = NDArray[np.float64]


class _State(NamedTuple):
    """A partial match covers the first leaves of the left tree, and any set of the right tree's."""

    left_done: int
    right_mask: int


class _Step(NamedTuple):
    left: int
    right: int
    cost: float
    state: _State


class _Lattice:
    """Every match is a path from the empty state to the full one; a step adds a pair.

    The distinct sums of costs are listed from both ends and met in the middle, which takes about the square
    root of the work of listing the matches.
    """

    def __init__(self, t1: Tree, t2: Tree) -> None:
        self.start, self.end = _State(0, 0), _State(t1.n_leaves, 2**t2.n_leaves - 1)
        self._left_spans, right_spans = leaf_spans(t1)[1], leaf_spans(t2)[1]
        self._masks = [2**end - 2**start for start, end in right_spans]
        self.distances = node_distances(t1, np.arange(t1.n_nodes)[:, None], t2, np.arange(t2.n_nodes))
        widths = np.diff(self._left_spans) + np.diff(right_spans).T
        self._costs = (self.distances * widths).tolist()
        self._listed = 0
        self.sums = cache(self._sums)

    def steps(self, state: _State, forward: bool) -> Iterator[_Step]:
        for left, (start, end) in enumerate(self._left_spans):
            if (start if forward else end) == state.left_done:
                for right, mask in enumerate(self._masks):
                    if state.right_mask & mask == (0 if forward else mask):
                        reached = _State(end if forward else start, state.right_mask ^ mask)
                        yield _Step(left, right, self._costs[left][right], reached)

    def _sums(self, state: _State, forward: bool) -> Sums:
        """Return the sorted costs of the paths from `state` to the end, or else back to the start."""
        if state == (self.end if forward else self.start):
            return np.zeros(1)
        ways = [(self.sums(step.state, forward), step.cost) for step in self.steps(state, forward)]
        self.spend(sum(len(sums) for sums, _ in ways))
        return np.unique(np.concatenate([np.empty(0), *(sums + cost for sums, cost in ways)]))

    def spend(self, sums: int) -> None:
        self._listed += sums
        if self._listed > MOST_SUMS:
            raise ValueError(f"the trees are too large for find_match: it would list over {MOST_SUMS:,} scores")

    def path(self, state: _State, forward: bool, total: float) -> Iterator[_Step]:
        """Retrace one of `sums`; the same additions give the same floats."""
        while state != (self.end if forward else self.start):
            for step in self.steps(state, forward):
                rest = self.sums(step.state, forward)
                if len(found := rest[rest + step.cost == total]):
                    yield step
                    state, total = step.state, found[0]
                    break

    def find(self, score: float, tolerance: float) -> list[_Step] | None:
        middle = (self.end.left_done + 1) // 2
        for state in (_State(done, mask) for done in range(middle) for mask in range(self.end.right_mask)):
            if not len(before := self.sums(state, False)):
                continue
            for step in self.steps(state, True):
                if step.state.left_done < middle or not len(after := self.sums(step.state, True)):
                    continue
                wanted = score - step.cost - before
                nearest = after[np.searchsorted(after, wanted - tolerance).clip(max=len(after) - 1)]
                if len(hits := np.flatnonzero(np.abs(nearest - wanted) <= tolerance)):
                    back = self.path(state, False, before[hits[0]])
                    return [*back, step, *self.path(step.state, True, nearest[hits[0]])]
        return None


def find_match(t1: Tree, t2: Tree, score: float, *, tolerance: float = 1e-6) -> Match | None:
    """Return a match of two small encoded trees whose score is within `tolerance` of `score`, or None."""
    check_encoded(t1, t2)
    if not isinstance(score, numbers.Real) or not math.isfinite(as_float("score", score)):
        raise ValueError(f"score must be a finite number, got {score!r}")
    if not isinstance(tolerance, numbers.Real) or not as_float("tolerance", tolerance) >= 0:
        raise ValueError(f"tolerance must be a number that is not negative, got {tolerance!r}")
    for tree in (t1, t2):
        if tree.n_leaves > MOST_LEAVES or tree.n_nodes > MOST_NODES:
            raise ValueError(
                f"a tree with {tree.n_leaves:,} leaves and {tree.n_nodes:,} nodes is too large for find_match: "
                f"the limits are {MOST_LEAVES} leaves and {MOST_NODES} nodes"
            )
    (best,) = Searcher()([(t1, t2)])
    if score + tolerance < best.lower_bound:
        return None
    lattice = _Lattice(t1, t2)
    steps = lattice.find(score, tolerance)
    if steps is None:
        return None
    pairs = [(step.left, step.right) for step in steps]
    packed = b"".join(PACKED_PAIR.pack(*pair, lattice.distances[pair]) for pair in pairs)
    found = match_score(t1, t2, pairs)
    return Match((t1, t2), found, min(found, best.lower_bound), 0, packed)
