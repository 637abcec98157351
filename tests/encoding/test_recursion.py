"""The autoencoder's kernels against plain NumPy twins."""

import numpy as np
import pytest
from generated import shapes
from hypothesis import given, settings
from hypothesis import strategies as st

from cwembed import Vectors
from treematch import Tree
from treematch.encoding._layers import Layers, Treebank
from treematch.encoding._recursion import Kernel, merges


def unit(vector):
    return vector / np.linalg.norm(vector)


def joined(net, left, right):
    return unit(np.tanh(np.concatenate([left, right]) @ net["encoder"] + net["encoder_bias"]))


def plain_encoding(net, tree, words):
    children = [np.flatnonzero(tree.parents == node).tolist() for node in range(tree.n_nodes)]

    def vector(node):
        if not children[node]:
            return unit(words[tree.leaves(node)[0]])
        first, *others = sorted(children[node], key=tree.leaves)
        total = vector(first)
        for other in others:
            total = joined(net, total, vector(other))
        return total

    return [vector(node) for node in range(tree.n_nodes)]


def plain_rows(net, words, children):
    rows = [unit(word) for word in words.astype(float)]
    for left, right in children:
        rows.append(joined(net, rows[left], rows[right]))
    return rows


def plain_errors(net, words, children, unfolding, targets):
    rows, sizes = plain_rows(net, words, children), [1] * len(words)
    for left, right in children:
        sizes.append(sizes[left] + sizes[right])

    def errors(vector, row):
        for side, child in zip(("left", "right"), children[row - len(words)], strict=True):
            decoded = unit(np.tanh(vector @ net[f"{side}_decoder"] + net[f"{side}_decoder_bias"]))
            if unfolding and child >= len(words):
                yield from errors(decoded, child)
            else:
                yield ((decoded - targets[child]) ** 2).sum()

    decoded_rows = [row for row in range(len(words), len(rows)) if not unfolding or sizes[row] <= 64]
    return [error for row in decoded_rows for error in errors(rows[row], row)]


def random_layers(dim, random):
    layers = Layers(dim)
    for part in layers.parts().values():
        part[...] = random.normal(size=part.shape) * 0.7
    return layers, {name: part.astype(float) for name, part in layers.parts().items()}


DIMS = st.sampled_from([3, 16, 21, 100, 140])


@settings(max_examples=60)
@given(shapes(30), DIMS, st.integers(0, 2**32))
def test_encoding_equals_the_plain_one(parents, dim, seed):
    random, tree = np.random.default_rng(seed), Tree(parents)
    layers, net = random_layers(dim, random)
    words = random.normal(size=(tree.n_leaves, dim)).astype(np.float32)
    found = layers.kernel.encode(tree._packed, words)
    np.testing.assert_allclose(found, plain_encoding(net, tree, words.astype(float)), atol=1e-4)


def check_gradient(layers, net, words, children, unfolding):
    error, count, gradient = layers.kernel.gradient(words, children, unfolding)
    targets = plain_rows(net, words, children)  # constants, which a nudge does not move
    expected = plain_errors(net, words, children, unfolding, targets)
    assert (error, count) == (pytest.approx(sum(expected), rel=1e-4), len(expected))
    found = Layers(layers.dim)
    found.weights[...] = gradient
    assert not gradient[:, layers.dim :].any()
    for name, part in found.parts().items():
        nudge = 1e-6 * np.random.default_rng(0).normal(size=part.shape)
        up, down = (
            sum(plain_errors(net | {name: net[name] + step}, words, children, unfolding, targets))
            for step in (nudge, -nudge)
        )
        assert (part * nudge).sum() / 1e-6 == pytest.approx((up - down) / 2e-6, rel=2e-3, abs=2e-3), name


@settings(max_examples=20)
@given(st.lists(shapes(14), max_size=3), DIMS, st.booleans(), st.integers(0, 2**32))
def test_gradient_equals_finite_differences(forest, dim, unfolding, seed):
    random = np.random.default_rng(seed)
    layers, net = random_layers(dim, random)
    vectors = Vectors("abcde", random.normal(size=(5, dim)))
    sized = [(parents, Tree(parents).n_leaves) for parents in [*forest, [2, 2, -1]]]
    trees = [Tree(parents, words=random.choice(vectors.words, size)) for parents, size in sized if size > 1]
    [(words, children)] = Treebank(trees, vectors).batches(random)
    check_gradient(layers, net, words, children, unfolding)
    alone = [layers.kernel.gradient(vectors.lookup(t.words), merges(t._packed), unfolding)[0] for t in trees]
    assert layers.kernel.gradient(words, children, unfolding)[0] == pytest.approx(sum(alone), rel=1e-5)


def test_long_phrases_are_not_unfolded():
    random = np.random.default_rng(0)
    layers, net = random_layers(8, random)
    tree = Tree.from_brackets("(S " + " ".join(["(X w)"] * 70) + ")")
    check_gradient(layers, net, random.normal(size=(70, 8)).astype(np.float32), merges(tree._packed), True)


def test_the_kernel_refuses_what_would_crash_it():
    layers, words = Layers(3), np.ones((3, 3), dtype=np.float32)
    for bad in [[0, 3]], [[0, -1]], [[0, 1], [2, 4]], [[0, 1, 2]]:
        with pytest.raises(ValueError, match="merge"):
            layers.kernel.gradient(words, np.array(bad, dtype=np.int32), True)
    with pytest.raises(ValueError, match="2 leaf vectors of 3 dimensions"):
        layers.kernel.encode(Tree([2, 2, -1])._packed, words)
    with pytest.raises(ValueError, match="shape"):
        Kernel(layers.weights, 4)
