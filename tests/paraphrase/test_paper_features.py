"""The parts of the papers' methods, against independent implementations and worked examples."""

import math
import sys
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from treematch import Tree, parse
from treematch.paraphrase.papers import _edits, network, overlap, pooling, wordnet
from treematch.paraphrase.papers.threshold import fit_threshold


@pytest.fixture(scope="module")
def net():
    try:
        return wordnet.load_wordnet()
    except (ImportError, ValueError) as error:
        pytest.skip(str(error))


def sentence(text):
    return overlap.as_sentence(parse(text))


@given(arrays(float, array_shapes(min_dims=2, max_dims=2, min_side=0, max_side=7), elements=st.floats(0, 3)))
def test_sequence_distance_equals_its_recursive_definition(costs):
    @cache
    def plain(i, j):
        if not i or not j:
            return i + j
        return min(plain(i - 1, j) + 1, plain(i, j - 1) + 1, plain(i - 1, j - 1) + costs[i - 1, j - 1])

    assert _edits.sequence_distance(costs) == pytest.approx(plain(*costs.shape))


@st.composite
def parses(draw):
    size = draw(st.integers(1, 8))
    order = draw(st.permutations(range(1, size + 1)))
    heads = {word: draw(st.sampled_from([0, *order[:at]])) for at, word in enumerate(order)}
    lemmas = draw(st.lists(st.sampled_from("abc"), min_size=size, max_size=size))
    return overlap.Sentence(lemmas, lemmas, ["X"] * size, [heads[word] for word in sorted(heads)])


def forest(parsed, head=0):
    words = (word for word, its_head in enumerate(parsed.heads, 1) if its_head == head)
    return tuple((parsed.lemmas[word - 1], forest(parsed, word)) for word in words)


@cache
def forest_distance(first, second):
    if not first or not second:
        return sum(1 + forest_distance(children, ()) for _, children in first + second)
    (label, children), (other_label, other_children) = first[0], second[0]
    return min(
        1 + forest_distance(children + first[1:], second),
        1 + forest_distance(first, other_children + second[1:]),
        (label != other_label) + forest_distance(children, other_children) + forest_distance(first[1:], second[1:]),
    )


@given(parses(), parses())
def test_tree_distance_equals_its_recursive_definition(first, second):
    assert overlap.tree_edit_distance(first, second) == forest_distance(forest(first), forest(second))


def test_zhang_and_shashas_own_example():
    first = overlap.Sentence([], list("fdacbe"), [], [0, 1, 2, 2, 4, 1])
    second = overlap.Sentence([], list("fcdabe"), [], [0, 1, 2, 3, 3, 1])
    assert overlap.tree_edit_distance(first, second) == 2


def test_a_deep_parse_needs_no_recursion():
    chain, shorter = (overlap.Sentence([], ["a"] * size, [], range(size)) for size in (2000, 1500))
    assert overlap.tree_edit_distance(chain, shorter) == 500


@pytest.mark.parametrize(("labels", "leftmost"), [([], []), ([0], [0, 0]), ([0, 0], [1, 0]), ([0], [-1])])
def test_the_tree_kernel_refuses_what_would_crash_it(labels, leftmost):
    with pytest.raises(ValueError, match="leftmost leaf"):
        _edits.tree_distance(*(np.array(column, dtype=np.int32) for column in (labels, leftmost, [0], [0])))


@pytest.mark.parametrize(
    ("first", "second", "tag"),
    [("dog", "cats", "NOUN"), ("car", "automobile", "NOUN"), ("bank", "idea", "NOUN"), ("ran", "walk", "VERB")],
)
def test_jiang_conrath_equals_nltks(first, second, tag, net):
    from nltk.corpus import wordnet as reader
    from nltk.corpus import wordnet_ic

    counts, part = wordnet_ic.ic("ic-bnc-add1.dat"), tag[0].lower()
    senses = [(a, b) for a in reader.synsets(first, part) for b in reader.synsets(second, part)]
    expected = min(1 / a.jcn_similarity(b, counts) for a, b in senses if a.common_hypernyms(b))
    assert wordnet.distance(net.entry(first, tag), net.entry(second, tag)) == pytest.approx(expected, abs=1e-9)


def test_a_noun_and_a_verb_have_the_same_finite_similarity_both_ways(net):
    noun, verb = net.entry("dog", "NOUN"), net.entry("run", "VERB")
    assert wordnet.similarity(noun, verb) == wordnet.similarity(verb, noun) == 0


def test_related_words_are_cheaper_to_substitute(net):
    first, distances = sentence("He sold the car"), []
    for word in "automobile", "truck", "idea":
        second = sentence(f"He sold the {word}")
        costs = overlap.substitution_costs(first, second, net)
        distances.append(_edits.sequence_distance(costs))
        assert overlap.unrelated_shares(first, second, costs) == pytest.approx([distances[-1] / 4] * 2)
    assert 0 == distances[0] < distances[1] < distances[2] <= 1


def test_negations_and_antonyms(net):
    assert overlap.negations(sentence("The door is open"), sentence("The door isn't open"), net) == [1, 0]
    assert overlap.negations(sentence("The prices rose"), sentence("The prices fell"), net) == [0, 1]
    assert overlap.negations(sentence("No good or bad news"), sentence("No bad or good news"), net) == [0, 0]


def test_a_missing_wordnet_says_how_to_get_it(monkeypatch):
    corpus = pytest.importorskip("nltk.corpus")
    missing = corpus.LazyCorpusLoader("a-corpus-that-is-not-installed", corpus.WordNetCorpusReader, None)
    monkeypatch.setitem(vars(corpus), "wordnet", missing)
    with pytest.raises(ValueError, match=r"nltk\.downloader wordnet wordnet_ic.*NLTK_DATA"):
        wordnet.WordNet()
    monkeypatch.setitem(sys.modules, "nltk.corpus", None)
    with pytest.raises(ImportError, match=r"treematch\[nltk\]"):
        wordnet.WordNet()


@given(st.lists(st.sampled_from("abc"), max_size=12))
def test_skip_grams_equal_nltks(words):
    expected = pytest.importorskip("nltk.util").skipgrams(words, 2, 4)
    assert sorted(overlap.skip_grams(words).elements()) == sorted(expected)


def test_adapted_bleu():
    expected = [3 / 4, math.sqrt(3 / 4 * 2 / 3), (3 / 4 * 2 / 3 * 1 / 2) ** (1 / 3), 0]
    assert overlap.adapted_bleu("abcd", "xabcyz") == pytest.approx(expected)
    assert overlap.adapted_bleu("ab", "ab") == [1, 1, 1, 1]


def test_errors_by_part_of_speech():
    first = overlap.Sentence(list("abb"), list("abb"), ["DET", "NOUN", "NOUN"], [])
    second = overlap.Sentence(list("bacd"), list("bacd"), ["NOUN", "DET", "VERB", "VERB"], [])
    lesser, greater, *shares = overlap.position_independent_errors(first, second)
    assert (lesser, greater) == (2 / 4, 2 / 3)
    names = [(kind, tag) for kind in "=≠>" for tag in overlap.UPOS]
    counts = {name: round(7 * share) for name, share in zip(names, shares, strict=True) if share}
    unmatched = {(kind, tag): count for kind in "≠>" for tag, count in [("NOUN", 1), ("VERB", 2)]}
    assert counts == {("=", "DET"): 2, ("=", "NOUN"): 2} | unmatched


def test_a_tree_without_a_dependency_parse_gets_one():
    assert overlap.as_sentence(Tree.from_brackets("(S (NNS Dogs) (VBD ran))")) == sentence("Dogs ran")


def test_the_networks_gradient_equals_finite_differences():
    random = np.random.default_rng(0)
    shapes = {"hidden": (4, 5), "hidden_bias": 5, "output": (5, 3), "output_bias": 3}
    weights = {name: random.normal(size=shape) for name, shape in shapes.items()}
    inputs, targets = random.normal(size=(6, 4)), np.eye(3)[[0, 1, 2, 0, 1, 2]]
    for name, gradient in network.gradients(weights, inputs, targets).items():
        nudge = 1e-6 * random.normal(size=gradient.shape)
        up, down = (
            -np.log(network.forward(weights | {name: weights[name] + step}, inputs)[1][targets == 1]).mean()
            for step in (nudge, -nudge)
        )
        assert (gradient * nudge).sum() == pytest.approx((up - down) / 2, rel=1e-5)


def test_the_network_learns_what_no_line_separates():
    inputs = np.random.default_rng(0).normal(size=(2000, 2))
    classes = (inputs.prod(axis=1) > 0).astype(int)
    trained = network.train(inputs, np.eye(2)[classes], np.random.default_rng(0))
    assert (network.forward(trained, inputs)[1].argmax(axis=1) == classes).mean() > 0.85


@given(st.integers(1, 50), st.integers(1, 50))
def test_pooling_takes_each_cells_least(rows, columns):
    distances = np.random.default_rng(0).random((rows, columns))

    def runs(size):
        edges = [cell * size // pooling.GRID for cell in range(pooling.GRID + 1)]
        return [slice(edges[at], max(edges[at + 1], edges[at] + 1)) for at in range(pooling.GRID)]

    expected = [[distances[down, across].min() for across in runs(columns)] for down in runs(rows)]
    assert pooling.min_pooled(distances).tolist() == expected


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [("a", "b", [1, 0, 0]), ("1,200", "1200", [1, 1, 0]), ("1 2", "2", [0, 1, 1]), ("40", "400", [0, 0, 0])],
)
def test_number_features(first, second, expected):
    assert pooling.number_features(first.split(), second.split()) == expected


@given(st.lists(st.tuples(st.integers(0, 6), st.booleans()), min_size=1, max_size=20))
def test_no_positive_threshold_makes_fewer_errors(examples):
    scores, is_below = (np.array(column) for column in zip(*examples, strict=True))
    threshold = fit_threshold(scores.astype(float), is_below)
    errors = ((threshold.below(scores) >= 0.5) != is_below).sum()
    assert errors == min(((scores <= cut) != is_below).sum() for cut in range(7))
    assert threshold.below(np.zeros(1)) > 0.5
