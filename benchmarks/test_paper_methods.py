"""The papers' three methods, beside their published accuracy and F1."""

import numpy as np
import pytest
from labelled_sets import headlines, msrp
from own_vectors import own_vectors
from phrase_treebanks import htb_parser
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import StratifiedKFold

from treematch import ParaphraseClassifier, parse
from treematch.paraphrase.papers.wordnet import load_wordnet

HEADER = ["method", "word vectors", "accuracy / F1", "published"]
TARGETS = {"tree-match": (71, 80), "dynamic-pooling": (74, 82), "backprop": (75, 82)}
PUBLISHED = {"dynamic-pooling": "76.8 / 83.6", "backprop": "75, as an aim"}
STRUCTURE_HEADER = ["score", "trees", "accuracy", "F1", "accuracy less that of dependency"]
SEEDS, RESAMPLINGS = 3, 2000


def scores(right, found):
    return 100 * accuracy_score(right, found), 100 * f1_score(right, found)


def shown(figures):
    return "{:.1f} / {:.1f}".format(*figures)


def configurations(vectors):
    """Yield a method's name, its vectors' name and its options."""
    for vectors_name, encoder in ("bundled", None), ("our C&W", vectors):
        yield "tree-match", vectors_name, {"method": "tree-match", "encoder": encoder}
        yield "tree-match, raw score", vectors_name, {"method": "tree-match", "encoder": encoder, "per_leaf": False}
        yield "dynamic-pooling", vectors_name, {"method": "dynamic-pooling", "encoder": encoder}


def test_msrp(data, request, table):
    """Fitted on train from raw text. The raw score over our C&W vectors is the thesis's own configuration."""
    try:
        load_wordnet()
    except (ImportError, ValueError) as error:
        pytest.skip(str(error))
    (train, train_labels), (test, labels) = msrp(data, "train"), msrp(data, "test")
    train_labels, labels = train_labels.astype(int), labels.astype(int)
    rows, missed = [["always yes", "", shown(scores(labels, [1] * len(labels))), ""]], []
    vectors = own_vectors(data, "en", request.config.cache)
    for name, vectors_name, options in [*configurations(vectors), ("backprop", "none", {"method": "backprop"})]:
        figures = scores(labels, ParaphraseClassifier(**options).fit(train, train_labels).predict(test))
        rows.append([name, vectors_name, shown(figures), PUBLISHED.get(name, "")])
        if options.get("encoder") is None and np.less(figures, TARGETS.get(name, 0)).any():
            missed.append(name)
    table("the papers' methods on MSRP test", HEADER, rows)
    assert not missed


def test_hebrew_headlines(data, request, table):
    """Paraphrase against the rest, in five folds. The labels are a model's, and the thesis had other pairs."""
    pairs, names = headlines(data)
    pairs, labels = np.array(pairs, dtype=object), (names == "paraphrase").astype(int)
    rows, predictions = [["always no", "", shown((100 * (1 - labels.mean()), 0)), ""]], {}
    for name, vectors_name, options in configurations(own_vectors(data, "he", request.config.cache)):
        found = np.empty_like(labels)
        for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(pairs, labels):
            model = ParaphraseClassifier(lang="he", **options).fit(pairs[train], labels[train])
            found[test] = model.predict(pairs[test])
        is_thesis = (name, vectors_name) == ("tree-match, raw score", "our C&W")
        rows.append([name, vectors_name, shown(scores(labels, found)), "74.4 / 80.4" if is_thesis else ""])
        predictions[name, vectors_name] = found
    table(f"the papers' methods on {len(pairs)} model-labelled Hebrew headline pairs", HEADER, rows)
    methods = dict.fromkeys(name for name, _ in predictions)
    changed = [[name, np.sum(predictions[name, "bundled"] != predictions[name, "our C&W"])] for name in methods]
    table("pairs whose verdict changes with the word vectors", ["method", "pairs"], changed)
    assert max(accuracy_score(labels, found) for found in predictions.values()) > 1 - labels.mean()


def with_interval(figures, sign=""):
    """The first figure is from the pairs themselves, and the others from resamplings of them."""
    low, high = np.percentile(figures[1:], [2.5, 97.5])
    return f"{figures[0]:{sign}.1f} ({low:{sign}.1f} to {high:{sign}.1f})"


def structure_rows(labels, variants, predict):
    """Compare kinds of tree, of which dependency is the first. `predict` takes a variant and the classifier's options.

    Each figure is a mean over the autoencoder's seeds. The bootstrap draws pairs and seeds, the same for all variants.
    """
    random, rows = np.random.default_rng(0), []
    draws = [(np.arange(SEEDS), np.arange(len(labels)))]
    draws += [(random.choice(SEEDS, SEEDS), random.choice(len(labels), len(labels))) for _ in range(RESAMPLINGS)]
    for score, per_leaf in ("per leaf", True), ("raw", False):
        accuracies = []
        for name, variant in variants.items():
            options = {"method": "tree-match", "per_leaf": per_leaf}
            found = np.array([predict(variant, options | {"random_state": seed}) for seed in range(SEEDS)])
            drawn = ((found[seeds][:, pairs], labels[pairs]) for seeds, pairs in draws)
            accuracy, f1 = np.transpose(
                [
                    [100 * np.mean(said == true), 200 * np.mean(said * true) / np.mean(said + true)]
                    for said, true in drawn
                ]
            )
            accuracies.append(accuracy)
            gain = with_interval(accuracy - accuracies[0], "+") if len(accuracies) > 1 else ""
            rows.append([score, name, with_interval(accuracy), with_interval(f1), gain])
            assert accuracy[0] > 100 * max(labels.mean(), 1 - labels.mean())
    return rows


def test_structures_on_msrp(data, table):
    (train, train_labels), (test, labels) = msrp(data, "train"), msrp(data, "test")

    def predict(structure, options):
        return ParaphraseClassifier(structure=structure, **options).fit(train, train_labels.astype(int)).predict(test)

    rows = structure_rows(labels.astype(int), {name: name for name in ("dependency", "constituency")}, predict)
    table("Table 6.10 on MSRP test, with 95% intervals", STRUCTURE_HEADER, rows)


@pytest.mark.parametrize("vectors", ["bundled", "own"])
def test_structures_on_headlines(vectors, data, request, table):
    """The thesis has 74.4 / 80.4 for dependency and 69.2 / 74.8 for constituency, by the raw score on other pairs."""
    texts, names = headlines(data)
    labels = (names == "paraphrase").astype(int)
    encoder = own_vectors(data, "he", request.config.cache) if vectors == "own" else None
    parsers = {
        "dependency": {"lang": "he"},
        "constituency, bundled": {"lang": "he", "structure": "constituency"},
        "constituency, Hebrew Treebank": {"parser": htb_parser(data), "structure": "constituency"},
    }
    trees = {name: [[parse(text, **how) for text in pair] for pair in texts] for name, how in parsers.items()}

    def predict(pairs, options):
        found = np.empty_like(labels)
        for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(texts, labels):
            model = ParaphraseClassifier(lang="he", encoder=encoder, **options)
            found[test] = model.fit([pairs[at] for at in train], labels[train]).predict([pairs[at] for at in test])
        return found

    title = f"Table 6.10 on {len(texts)} model-labelled Hebrew headline pairs, {vectors} vectors, with 95% intervals"
    table(title, STRUCTURE_HEADER, structure_rows(labels, trees, predict))
