import math
import pickle

import numpy as np
import pytest
from generated import random_heads, shapes
from hypothesis import given
from hypothesis import strategies as st
from oracles import leaves_under

from treematch import Tree


def spans(tree):
    return {tree.leaves(node) for node in range(tree.n_nodes)}


def assert_binary_in_order(tree):
    assert tree.n_nodes == 2 * tree.n_leaves - 1
    assert set(np.bincount(tree.parents[tree.parents >= 0]).tolist()) <= {0, 2}
    assert all(leaves == tuple(range(leaves[0], leaves[-1] + 1)) for leaves in spans(tree))


def depth(tree, node):
    return 0 if tree.parents[node] < 0 else 1 + depth(tree, tree.parents[node])


@given(shapes(most_nodes=30))
def test_leaves_agree_with_climbing(parents):
    tree = Tree(parents)
    assert tree.parents.tolist() == parents
    assert [tree.leaves(node) for node in range(len(parents))] == [tuple(sorted(s)) for s in leaves_under(tree)]


@given(st.lists(st.integers(-2, 6), max_size=7))
def test_any_parents_give_a_tree_or_a_value_error(parents):
    def reaches_root(node):
        for _ in parents:
            node = node if node == -1 else parents[node]
        return node == -1

    in_range = all(-1 <= parent < len(parents) for parent in parents)
    if in_range and parents.count(-1) == 1 and all(map(reaches_root, range(len(parents)))):
        assert Tree(parents).n_nodes == len(parents)
    else:
        with pytest.raises(ValueError, match="parent"):
            Tree(parents)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"vectors": [[1], [math.nan], [0]]}, "row 1 holds NaN"),
        ({"vectors": [[1], [1], [math.inf]]}, "infinity"),
        ({"vectors": [[1], [1, 2], [0]]}, "one dimension"),
        ({"vectors": [[1], [2]]}, "one row per node"),
        ({"vectors": [[1j], [2], [3]]}, "real numbers"),
        ({"words": ["a"]}, "2 leaves"),
        ({"words": "ab"}, "not one string"),
    ],
)
def test_bad_vectors_and_words_are_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Tree([2, 2, -1], **arguments)


def test_a_tree_is_immutable_and_owns_its_arrays():
    vectors = np.zeros((1, 2))
    tree = Tree([-1], vectors, ["a"])
    vectors[0, 0] = 1
    assert tree.vectors.tolist() == [[0, 0]]
    with pytest.raises(ValueError, match="read-only"):
        tree.vectors[0, 0] = 1
    with pytest.raises(AttributeError):
        tree.words = ("b",)


def test_pickling_keeps_everything():
    tree = Tree.from_heads(["a", "b"], [2, 0], tags=["X", "Y"], relations=["r", "root"], lemmas=["c", "d"])
    assert pickle.loads(pickle.dumps(tree)).to_conllu() == tree.to_conllu()


@pytest.mark.parametrize(
    "build",
    [
        lambda: Tree(np.arange(50_000) - 1),
        lambda: Tree.from_brackets("(X " * 50_000 + "w" + ")" * 50_000, binarize=False),
        lambda: Tree.from_brackets("(X w " * 50_000 + ")" * 50_000),
        lambda: Tree.from_heads(["w"] * 50_000, range(50_000)),
    ],
)
def test_deep_chains_read_print_and_pickle(build):
    tree = build()
    assert tree.n_nodes >= 50_000
    assert len(repr(tree)) < 200
    assert Tree.from_brackets(str(pickle.loads(pickle.dumps(tree))), binarize=False).n_nodes == tree.n_nodes


@st.composite
def any_heads(draw):
    order = draw(st.permutations(range(1, draw(st.integers(1, 12)) + 1)))
    heads = {word: draw(st.sampled_from([0, *order[:at]])) for at, word in enumerate(order)}
    return [heads[word] for word in sorted(heads)]


@given(any_heads())
def test_each_head_has_a_node_for_the_run_of_its_descendants(heads):
    def descends(word, head):
        return word == head or (0 < word <= len(heads) and descends(heads[word - 1], head))

    tree = Tree.from_heads(["w"] * len(heads), heads)
    assert_binary_in_order(tree)
    assert list(tree.heads) == heads
    for head in range(1, len(heads) + 1):
        first = last = head
        while descends(first - 1, head):
            first -= 1
        while descends(last + 1, head):
            last += 1
        assert tuple(range(first - 1, last)) in spans(tree)


@pytest.mark.parametrize("seed", range(5))
def test_the_root_word_stays_high(seed):
    heads = random_heads(np.random.default_rng(seed), 40)
    assert depth(Tree.from_heads(["w"] * 40, heads), heads.index(0)) <= 2


def test_crossing_arcs_and_two_roots():
    tree = Tree.from_heads(["a", "talk", "starts", "about", "bees"], [2, 3, 0, 5, 2])
    assert str(tree) == "(X (X a talk) (X starts (X about bees)))"
    assert str(Tree.from_heads(["rain", "fell", "!"], [2, 0, 0])) == "(X (X rain fell) !)"


@pytest.mark.parametrize(
    ("heads", "cause"),
    [([0, 3, 2], "cycle"), ([0, 2, 1], "cycle"), ([0, 1, 4], "range"), ([0, 1], "3 words"), ([0, 1, "1"], "integers")],
)
def test_bad_heads_are_refused(heads, cause):
    with pytest.raises(ValueError, match=cause):
        Tree.from_heads(["run", "red", "fox"], heads)


def test_wide_phrases_are_balanced():
    tree = Tree.from_brackets("(S (A a b) " + "w " * 15 + ")")
    assert_binary_in_order(tree)
    assert (0, 1) in spans(tree)
    assert {depth(tree, leaf) for leaf in range(2, 17)} == {4}


def test_spacy_docs_and_spans():
    spacy = pytest.importorskip("spacy", reason="needs the spacy extra")
    doc = spacy.tokens.Doc(
        spacy.blank("en").vocab,
        words=["Hi", "\n", "cats", "nap"],
        spaces=[False, False, True, False],
        heads=[0, 0, 3, 3],
        deps=["ROOT", "dep", "nsubj", "ROOT"],
    )
    tree = Tree.from_spacy(doc)
    assert (tree.words, tree.heads, tree.tags) == (("Hi", "cats", "nap"), (0, 3, 0), None)
    assert tree.offsets == ((0, 2), (3, 7), (8, 11))
    assert Tree.from_spacy(doc[2:3]).heads == (0,)
    assert Tree.from_spacy(spacy.blank("en")("not parsed")).heads is None


def test_nltk_trees_equal_their_brackets():
    nltk = pytest.importorskip("nltk", reason="needs the nltk extra")
    text = "(ROOT (S (NP (-NONE- *)) (VP (V go) (P -LRB-) (NP (N home)))))"
    assert str(Tree.from_nltk(nltk.Tree.fromstring(text))) == str(Tree.from_brackets(text))
