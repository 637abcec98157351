import numpy as np
import pytest
from generated import shapes
from hypothesis import given
from hypothesis import strategies as st

from cwembed import Vectors
from treematch import Tree, best_match, encode
from treematch.encoding.weighted import word_weights


def unit(vector):
    return vector / (np.linalg.norm(vector) or 1)


@given(shapes(most_nodes=20), st.sampled_from([1, 5, 16, 100]), st.integers(0, 999))
def test_equals_plain_sums(parents, dim, seed):
    tree, random = Tree(parents), np.random.default_rng(seed)
    leaves = random.normal(size=(tree.n_leaves, dim)) * random.choice([0, 1e-30, 1, 1e30], (tree.n_leaves, 1))
    weights = random.uniform(0.1, 3, tree.n_leaves)
    expected = [
        unit(sum(weights[leaf] * unit(leaves[leaf]) for leaf in tree.leaves(node))) for node in range(tree.n_nodes)
    ]
    np.testing.assert_allclose(encode(tree, leaf_vectors=leaves, weights=weights).vectors, expected, atol=1e-4)


@given(
    st.lists(st.sampled_from(["a", "A", "b", "c", "zz", "Yy"]), min_size=1, max_size=300),
    st.sampled_from([None, [0.5, 0.001, 0]]),
    st.sampled_from([1, 7, 200]),
)
def test_words_are_encoded_as_their_vectors_and_weights_are(words, frequencies, dim):
    vectors = Vectors(["a", "b", "c"], np.random.default_rng(0).normal(size=(3, dim)), frequencies=frequencies)
    tree = Tree.from_heads(words, [0] * len(words))
    expected = encode(tree, leaf_vectors=vectors.lookup(words), weights=word_weights(vectors, words))
    np.testing.assert_array_equal(encode(tree, vectors).vectors, expected.vectors)


def test_frequent_words_weigh_less():
    vectors = Vectors(["the", "yak"], np.eye(2), frequencies=[0.099, 0])
    tree = encode(Tree.from_heads(["The", "yak"], [2, 0], tags=["DET", "NOUN"]), vectors)
    np.testing.assert_allclose(tree.vectors, [[1, 0], [0, 1], unit(np.array([0.01, 1]))], rtol=1e-5)
    assert (tree.words, tree.tags) == (("The", "yak"), ("DET", "NOUN"))


def distance(first, second):
    return best_match(Tree([-1], words=[first]), Tree([-1], words=[second])).score / 2


def test_the_bundled_vectors_know_meanings_and_spellings():
    assert distance("car", "automobile") < 0.8 < 1.1 < distance("car", "banana")
    assert distance("n’t", "N'T") == distance("cafe\u0301", "café") == distance("qzx", "QZX") == 0
    assert distance("qzx", "vvk") > 1.1
    assert distance("governmnet", "government") < distance("governmnet", "sun") - 0.1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "no words"),
        ({"leaf_vectors": [[1.0]]}, "one row per leaf"),
        ({"leaf_vectors": [[1.0], [np.nan]]}, "NaN"),
        ({"leaf_vectors": np.eye(2), "weights": [1]}, "each of 2 leaves"),
        ({"leaf_vectors": np.eye(2), "weights": [1, -1]}, "not negative"),
        ({"leaf_vectors": np.eye(2), "encoder": 3}, "encoder must be"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(ValueError, match=cause):
        encode(Tree([2, 2, -1]), **options)
