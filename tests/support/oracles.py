"""Slow, plain ways to find the best match, which share no code with the search."""

from functools import cache

import numpy as np
import scipy.sparse
from scipy.optimize import Bounds, LinearConstraint, milp


def leaves_under(tree):
    parents = tree.parents.tolist()
    under = [set() for _ in parents]
    for position, leaf in enumerate(sorted(set(range(len(parents))) - set(parents))):
        while leaf >= 0:
            under[leaf].add(position)
            leaf = parents[leaf]
    return [frozenset(leaves) for leaves in under]


def costs(t1, t2):
    distances = np.linalg.norm(t1.vectors.astype(float)[:, None] - t2.vectors, axis=2)
    widths = [[len(leaves) for leaves in leaves_under(tree)] for tree in (t1, t2)]
    return distances * np.add.outer(*widths)


def all_scores(t1, t2, gap=None):
    """Return the (score, number of pairs) of every match."""
    table, left, right = costs(t1, t2), leaves_under(t1), leaves_under(t2)

    @cache
    def finish(left_free, right_free):
        if not left_free:
            return {(0.0, 0)} if not right_free else set() if gap is None else {(gap * len(right_free), 0)}
        first, found = min(left_free), set()
        if gap is not None:
            found |= {(score + gap, pairs) for score, pairs in finish(left_free - {first}, right_free)}
        for u in (u for u, leaves in enumerate(left) if first in leaves and leaves <= left_free):
            for v in (v for v, leaves in enumerate(right) if leaves <= right_free):
                rest = finish(left_free - left[u], right_free - right[v])
                found |= {(score + table[u, v], pairs + 1) for score, pairs in rest}
        return found

    return finish(max(left, key=len), max(right, key=len))


def brute_force(t1, t2, gap=None):
    return min(all_scores(t1, t2, gap))[0]


def partition_model(t1, t2, gap=None):
    """Return `milp`'s arguments: a row per leaf and a column per pair of nodes, in a sparse matrix."""
    left, right = (
        scipy.sparse.csc_array([[leaf in leaves for leaves in leaves_under(tree)] for leaf in range(tree.n_leaves)])
        for tree in (t1, t2)
    )
    matrix = scipy.sparse.vstack(
        [scipy.sparse.kron(left, np.ones((1, t2.n_nodes))), scipy.sparse.kron(np.ones((1, t1.n_nodes)), right)]
    )
    prices = costs(t1, t2).ravel()
    if gap is not None:
        prices = np.append(prices, np.full(matrix.shape[0], gap))
        matrix = scipy.sparse.hstack([matrix, scipy.sparse.eye(matrix.shape[0])])
    matrix = scipy.sparse.csc_matrix(matrix, dtype=float)
    matrix.eliminate_zeros()
    return {
        "c": prices,
        "constraints": LinearConstraint(matrix, 1, 1),
        "integrality": np.ones(len(prices)),
        "bounds": Bounds(0, 1),
    }


def solve(model):
    return milp(**model, options={"mip_rel_gap": 0}).fun


def greedy_leaves(t1, t2, gap=None):
    """Pair the nearest free leaves until a side has none, and return the score."""
    leaves = [tree.vectors[sorted(set(range(tree.n_nodes)) - set(tree.parents.tolist()))] for tree in (t1, t2)]
    table = 2 * np.linalg.norm(leaves[0].astype(float)[:, None] - leaves[1], axis=2)
    score, unpaired = 0.0, sum(table.shape)
    while table.min() < (np.inf if gap is None else 2 * gap):
        row, column = np.unravel_index(table.argmin(), table.shape)
        score, unpaired = score + table[row, column], unpaired - 2
        table[row] = table[:, column] = np.inf
    return score if not unpaired else np.inf if gap is None else score + gap * unpaired
