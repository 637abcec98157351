"""The result of a search."""

import struct
from collections.abc import Iterable
from typing import NamedTuple

from ..report.tables import html_table, text_table
from ..trees.tree import Tree, leaf_names

# The search hands over its pairs in this form, and most callers never look at them.
PACKED_PAIR = struct.Struct("iid")
_OPTIMAL_WITHIN = 1e-5
_HEADER = ("left", "right", "distance")


class Pair(NamedTuple):
    """Two paired nodes, and the distance between their vectors."""

    left: int
    right: int
    distance: float


def phrase(tree: Tree, positions: Iterable[int]) -> str:
    names = leaf_names(tree)
    return " ".join(names[position] for position in positions)


class Match:
    """Pairs of nodes that cover two trees' leaves, their score, and a bound on any other match's."""

    __slots__ = ("_iterations", "_lower_bound", "_packed_pairs", "_pairs", "_score", "_trees")

    def __init__(
        self, trees: tuple[Tree, Tree], score: float, lower_bound: float, iterations: int, packed_pairs: bytes
    ) -> None:
        self._trees = trees
        self._score = score
        self._lower_bound = lower_bound
        self._iterations = iterations
        self._packed_pairs = packed_pairs
        self._pairs: tuple[Pair, ...] | None = None

    @property
    def trees(self) -> tuple[Tree, Tree]:
        """The two encoded trees."""
        return self._trees

    @property
    def score(self) -> float:
        """Each pair's distance times its leaves, plus the gap for each unmatched leaf."""
        return self._score

    @property
    def lower_bound(self) -> float:
        """No match of these trees scores less."""
        return self._lower_bound

    @property
    def optimal(self) -> bool:
        """Whether the bound is within 1e-5 × (1 + score) of the score."""
        return self._score - self._lower_bound <= _OPTIMAL_WITHIN * (1 + self._score)

    @property
    def iterations(self) -> int:
        return self._iterations

    @property
    def pairs(self) -> tuple[Pair, ...]:
        """The paired nodes, in the order of the left tree's words."""
        if self._pairs is None:
            pairs = map(Pair._make, PACKED_PAIR.iter_unpack(self._packed_pairs))
            self._pairs = tuple(sorted(pairs, key=lambda pair: self._trees[0].leaves(pair.left)))
        return self._pairs

    @property
    def phrases(self) -> tuple[tuple[str, str], ...]:
        """The words under each of `pairs`, joined by spaces."""
        left, right = self._trees
        return tuple(
            (phrase(left, left.leaves(pair.left)), phrase(right, right.leaves(pair.right))) for pair in self.pairs
        )

    @property
    def unmatched(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The leaf positions of each tree that are under no paired node."""
        return self._unmatched(0), self._unmatched(1)

    def _unmatched(self, side: int) -> tuple[int, ...]:
        tree = self._trees[side]
        paired = {leaf for pair in self.pairs for leaf in tree.leaves(pair.right if side else pair.left)}
        return tuple(leaf for leaf in range(tree.n_leaves) if leaf not in paired)

    def _summary(self) -> str:
        proof = "optimal" if self.optimal else f"not proved optimal, lower bound {self._lower_bound:.4f}"
        return f"score {self._score:.4f} ({proof})"

    def _rows(self) -> list[tuple[str, str, str]]:
        rows = [(*texts, f"{pair.distance:.3f}") for texts, pair in zip(self.phrases, self.pairs, strict=True)]
        left, right = map(phrase, self._trees, self.unmatched)
        if left:
            rows.append((left, "", "unmatched"))
        if right:
            rows.append(("", right, "unmatched"))
        return rows

    def __str__(self) -> str:
        return f"{self._summary()}\n{text_table(_HEADER, self._rows())}"

    def __repr__(self) -> str:
        return f"<Match: {len(self._packed_pairs) // PACKED_PAIR.size} pairs, {self._summary()}>"

    def _repr_html_(self) -> str:
        return html_table(self._summary(), _HEADER, self._rows())
