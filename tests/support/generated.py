"""Trees for tests and benchmarks that need no data."""

import numpy as np
from hypothesis import strategies as st

from treematch import Tree, encode


@st.composite
def shapes(draw, most_nodes=9):
    """Parents of any arity, with unary chains and shuffled node numbers."""
    nodes = draw(st.integers(1, most_nodes))
    parents = [-1] + [draw(st.integers(max(0, node - 5), node - 1)) for node in range(1, nodes)]
    name = draw(st.permutations(range(nodes)))
    shuffled = [-1] * nodes
    for node, parent in enumerate(parents[1:], 1):
        shuffled[name[node]] = name[parent]
    return shuffled


@st.composite
def encoded_pairs(draw, most_nodes=9):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    dim = draw(st.sampled_from([1, 2, 3, 16, 37, 70]))
    tied = draw(st.booleans())
    trees = []
    for _ in range(2):
        parents = draw(shapes(most_nodes))
        size = len(parents), dim
        vectors = random.integers(0, 2, size) if tied else random.normal(size=size)
        trees.append(Tree(parents, vectors.astype(draw(st.sampled_from([np.float32, np.float64])))))
    return trees


def random_heads(random, words):
    """A projective parse: neighbours attach to each other in random order."""
    heads, loose = [0] * words, list(range(1, words + 1))
    while len(loose) > 1:
        at = random.integers(len(loose) - 1)
        dependent = loose.pop(at + random.integers(2))
        heads[dependent - 1] = loose[at]
    return heads


def random_tree(random, leaves, dim=4):
    """A binary tree with unrelated vectors on all nodes, which is much harder to match than a sentence."""
    parents = Tree.from_heads(["w"] * leaves, random_heads(random, leaves)).parents
    return Tree(parents, random.normal(size=(len(parents), dim)).astype(np.float32))


def reworded_pair(random, leaves, dim=128):
    """Two sentence-like trees: the second keeps about two thirds of the first one's words."""
    first = random.normal(size=(leaves, dim))
    second = np.where(random.random((leaves, 1)) < 0.67, first, random.normal(size=(leaves, dim)))
    second = np.roll(second, random.integers(leaves), axis=0)[: leaves - random.integers(leaves // 8 + 1)]
    return tuple(
        encode(
            Tree.from_heads(["w"] * len(words), random_heads(random, len(words))),
            leaf_vectors=words,
            weights=1 / (1 + np.exp(2 * words[:, 0])),
        )
        for words in (first, second)
    )


def joined(trees):
    """One tree over several parsed sentences."""
    words, heads = [], []
    for tree in trees:
        heads += [head and head + len(words) for head in tree.heads]
        words += tree.words
    return Tree.from_heads(words, heads)
