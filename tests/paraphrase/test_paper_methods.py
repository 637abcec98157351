"""The papers' three methods, from fitting to a saved file."""

import pickle
from itertools import product

import numpy as np
import pytest

from cwembed import Vectors, storage
from treematch import ParaphraseClassifier, RecursiveAutoencoder, Tree, best_match, parse
from treematch.languages import language_of
from treematch.paraphrase.judge import Judge
from treematch.paraphrase.method import Setup
from treematch.paraphrase.papers.backprop import Backprop
from treematch.paraphrase.papers.dynamic_pooling import DynamicPooling
from treematch.paraphrase.papers.tree_match import TreeMatch
from treematch.paraphrase.papers.wordnet import load_wordnet

METHODS = {"tree-match": TreeMatch, "dynamic-pooling": DynamicPooling, "backprop": Backprop}
SUBJECTS = ["mayor", "doctor", "farmer", "pilot", "singer", "judge"]
ACTS = ["sold the house", "painted the fence", "found the letter", "opened the shop"]
OTHERS = ["Heavy rain closed two roads.", "Nobody knows why prices fell.", "Why are bees so busy?"]


def labelled(subjects):
    """Pairs of class 2 (reordered), 1 (with an added clause) and 0 (unrelated)."""
    pairs = []
    for at, (subject, act) in enumerate(product(subjects, ACTS)):
        text = f"The {subject} {act} on Monday"
        others = OTHERS[at % 3], f"{text} and left for Rome.", f"On Monday the {subject} {act}."
        pairs += [(parse(text + "."), parse(other)) for other in others]
    return pairs, np.tile([0, 1, 2], len(pairs) // 3)


def small_vectors():
    words = sorted({word.lower() for pair in labelled(SUBJECTS)[0] for tree in pair for word in tree.words})
    return Vectors(words, np.random.default_rng(0).normal(size=(len(words), 24)))


def build(name, **setup):
    if name != "backprop":
        return METHODS[name](Setup(language_of("en"), **{"encoder": small_vectors()} | setup))
    try:
        load_wordnet()
    except (ImportError, ValueError) as error:
        pytest.skip(str(error))
    return Backprop(Setup(language_of("en"), **setup))


def restored(name, arrays, settings):
    method = METHODS[name](Setup(language_of("en")))
    method.restore(arrays, settings)
    return method


@pytest.fixture(scope="module", params=METHODS)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def fitted(name):
    method = build(name)
    method.fit(*labelled(SUBJECTS[:4]))
    return method


@pytest.fixture(scope="module")
def unseen():
    return labelled(SUBJECTS[4:])


def test_three_classes_are_learned(fitted, unseen):
    probabilities = fitted.predict_proba(unseen[0])
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert (probabilities.argmax(axis=1) == unseen[1]).mean() >= 0.8


def test_two_classes_are_learned_alike_on_any_number_of_workers(name, unseen):
    pairs, classes = labelled(SUBJECTS[:4])
    results = []
    for workers in 1, 2:
        method = build(name, workers=workers)
        method.fit(pairs, np.minimum(classes, 1))
        results.append(method.predict_proba(unseen[0]))
    assert (results[0] == results[1]).all()
    assert (results[0].argmax(axis=1) == np.minimum(unseen[1], 1)).mean() >= 0.9


def test_a_row_depends_on_neither_side_order_nor_other_rows(fitted, unseen):
    together = fitted.predict_proba(unseen[0])
    alone = np.vstack([fitted.predict_proba([pair[::-1]]) for pair in unseen[0]])
    assert (together == alone).all()
    assert fitted.predict_proba([]).shape == (0, 3)


def test_single_words_brackets_and_unknown_words(fitted):
    brackets = Tree.from_brackets("(S (NP (DT The) (JJ old) (NN mayor)) (VP (VBD left)))", binarize=False)
    pairs = [(parse("Yes"), parse("?")), (brackets, parse("qzx vvk")), (brackets, brackets)]
    assert np.isfinite(fitted.predict_proba(pairs)).all()


def test_arrays_and_pickles_give_the_same_answers(name, fitted, unseen, tmp_path):
    storage.write(tmp_path / "method", "method", 1, *fitted.to_arrays())
    _, _, arrays, settings = storage.read(tmp_path / "method", {"method": 1})
    for copy in restored(name, arrays, settings), pickle.loads(pickle.dumps(fitted)):
        assert (copy.predict_proba(unseen[0]) == fitted.predict_proba(unseen[0])).all()
    with pytest.raises(storage.TooNewError, match="version 99"):
        restored(name, arrays, settings | {"features": 99})


@pytest.mark.parametrize("per_leaf", [True, False])
def test_tree_match_thresholds_the_match_of_a_given_autoencoder(per_leaf):
    pairs, classes = labelled(SUBJECTS)
    encoder = RecursiveAutoencoder(small_vectors(), epochs=1).fit(["The judge sold the shop."])
    method = build("tree-match", encoder=encoder, options={"per_leaf": per_leaf})
    method.fit(pairs, np.minimum(classes, 1))
    scores = [best_match(a, b, encoder=encoder).score / (a.n_leaves + b.n_leaves) ** per_leaf for a, b in pairs]
    log_odds = np.diff(np.log(method.predict_proba(pairs)), axis=1)[:, 0]
    assert np.corrcoef(scores, log_odds)[0, 1] == pytest.approx(-1, abs=1e-4)


def test_backprop_refuses_hebrew_and_encoders():
    with pytest.raises(ValueError, match="English only"):
        Backprop(Setup(language_of("he")))
    with pytest.raises(ValueError, match="no encoder"):
        Backprop(Setup(language_of("en"), small_vectors()))


def test_the_classifier_runs_each_method_from_texts_to_a_file(name, tmp_path):
    encoder = build(name)._setup.encoder
    texts, unseen_texts = (
        [[" ".join(tree.words) for tree in pair] for pair in labelled(subjects)[0]]
        for subjects in (SUBJECTS[:4], SUBJECTS[4:])
    )
    labels = ["different", "partial", "paraphrase"]
    model = ParaphraseClassifier(name, encoder=encoder).fit(texts, labels * 16)
    assert model.score(unseen_texts, labels * 8) >= 0.8
    model.save(tmp_path / "model")
    loaded = ParaphraseClassifier.load(tmp_path / "model")
    assert (loaded.predict_proba(unseen_texts) == model.predict_proba(unseen_texts)).all()


def fixed_pair():
    """Trees that no change to the bundled parser can move."""
    tags, heads = ["DET", "NOUN", "VERB", "DET", "NOUN"], [2, 3, 0, 5, 3]
    sides = ["the", "mayor", "sold", "the", "house"], ["the", "mayor", "opened", "the", "shop"]
    return tuple(Tree.from_heads(words, heads, tags=tags, lemmas=words, relations=["dep"] * 5) for words in sides)


FIRST_FORMAT = {
    "tree-match": [0.06301, 5e-05, 0.93694],
    "dynamic-pooling": [0.2283, 0.76077, 0.01092],
    "backprop": [0.15816, 0.82136, 0.02048],
}


def test_the_first_format_still_opens(name, saved):
    build(name)  # skips where WordNet is missing
    model = ParaphraseClassifier.load(saved / f"classifier-{name}-1.safetensors")
    assert model.predict_proba([fixed_pair()])[0] == pytest.approx(FIRST_FORMAT[name], abs=1e-4)


@pytest.mark.parametrize("method", ["tree-match", "dynamic-pooling"])
def test_the_structure_decides_how_texts_are_parsed(method, tmp_path):
    trees, classes = labelled(SUBJECTS[:2])
    texts, labels = [[" ".join(tree.words) for tree in pair] for pair in trees], classes == 2
    texts[0][0] += " " * 2000  # long enough to be parsed early, to count its words
    phrases = [[parse(text, structure="constituency") for text in pair] for pair in texts]
    options = {"method": method, "encoder": small_vectors()}
    expected = ParaphraseClassifier(**options).fit(phrases, labels).predict_proba(phrases)
    model = ParaphraseClassifier(**options, structure="constituency").fit(texts, labels)
    model.save(tmp_path / "model")
    for copy in (model, ParaphraseClassifier.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert copy.get_params()["structure"] == "constituency"
        assert copy.predict_proba(texts).tolist() == expected.tolist()
    assert ParaphraseClassifier(**options).fit(texts, labels).predict_proba(texts).tolist() != expected.tolist()
    # Mining has parsed its texts before it judges them.
    judge = Judge(model)
    found = judge.scores(judge.analyze(texts[2], language_of("en")), [0], [1]).probabilities
    assert found[0, -1] == pytest.approx(expected[2, 1])


@pytest.mark.parametrize("method", ["combined", "backprop"])
def test_methods_that_read_relations_refuse_phrases(method):
    with pytest.raises(ValueError, match=f"the {method} method reads dependency relations"):
        ParaphraseClassifier(method, structure="constituency").fit([("a", "b"), ("a", "a")], [0, 1])


def test_classifiers_from_before_structure_mean_dependency(saved):
    pickled = pickle.loads((saved / "classifier-1.pickle").read_bytes())
    for model in (pickled, ParaphraseClassifier.load(saved / "classifier-tree-match-1.safetensors")):
        assert model.get_params()["structure"] == "dependency"
