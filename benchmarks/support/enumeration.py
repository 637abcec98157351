"""The thesis's search (section 5.3.4.2), as a baseline: list matches until a cap, and keep the best."""

from itertools import chain, islice, permutations, product

import numpy as np
from oracles import costs


def _cuts(children, sizes, node, pieces):
    """Yield each way to cover a node's leaves with so many nodes of a binary tree."""
    if pieces == 1:
        yield (node,)
    elif children[node]:
        left, right = children[node]
        for share in range(max(1, pieces - sizes[right]), min(sizes[left], pieces - 1) + 1):
            halves = _cuts(children, sizes, left, share), _cuts(children, sizes, right, pieces - share)
            yield from (first + second for first, second in product(*halves))


def _cutter(tree):
    children = [np.flatnonzero(tree.parents == node).tolist() for node in range(tree.n_nodes)]
    sizes = [len(tree.leaves(node)) for node in range(tree.n_nodes)]
    return lambda pieces: _cuts(children, sizes, int(tree.parents.argmin()), pieces)


def capped_enumeration(t1, t2, cap=100_000):
    """Return the least score among the first `cap` matches, listed from the roots down."""
    table, left, right = costs(t1, t2).tolist(), _cutter(t1), _cutter(t2)
    matches = chain.from_iterable(
        ((ours, order) for ours, theirs in product(left(pieces), right(pieces)) for order in permutations(theirs))
        for pieces in range(1, min(t1.n_leaves, t2.n_leaves) + 1)
    )
    return min(sum(table[u][v] for u, v in zip(*match, strict=True)) for match in islice(matches, cap))
