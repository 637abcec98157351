"""The bundled models and the combined method, beside MiniLM's cosine and the papers' figures."""

import json

import numpy as np
from labelled_sets import headlines, msrp, paws, percent, sts_dev
from peer_scores import cosines, peer_accuracy, peer_auc
from sklearn.metrics import accuracy_score, brier_score_loss, f1_score, roc_auc_score

from recipes.common.sources import tab_rows
from treematch import ParaphraseClassifier, compare_pairs, parse_many, score_pairs


def calibration_error(truth, probabilities):
    """Return the mean gap between stated and observed rates, over ten equal bins."""
    bins = np.minimum((10 * probabilities).astype(int), 9)
    return np.abs(np.bincount(bins, probabilities - truth)).sum() / len(truth)


def test_bundled_models(data, table):
    headline_pairs, labels = headlines(data)
    sets = {
        "MSRP test": ("en", *msrp(data, "test"), 77),
        "PAWS-Wiki, held out": ("en", *paws(data)[1], 85),
        "STS-B dev, score ≥ 4": ("en", *sts_dev(data), 88),
        "Hebrew headlines": ("he", headline_pairs, labels == "paraphrase", 80),
    }
    rows, missed = [], []
    for name, (lang, pairs, truth, target) in sets.items():
        ours, theirs = score_pairs(pairs, lang=lang), cosines(pairs, lang)
        auc = roc_auc_score(truth, ours)
        accuracies = percent(accuracy_score(truth, ours >= 0.5)), peer_accuracy(truth, theirs)
        calibration = f"{brier_score_loss(truth, ours):.3f}", f"{calibration_error(truth, ours):.3f}"
        commoner = percent(max(truth.mean(), 1 - truth.mean()))
        rows.append((name, len(pairs), percent(auc), peer_auc(truth, theirs), *accuracies, commoner, *calibration))
        if 100 * auc < target:
            missed.append(name)
    accuracies = "accuracy at 0.5", "MiniLM's best", "commoner label"
    table("the bundled models", ("set", "pairs", "AUC", "MiniLM's", *accuracies, "Brier", "calibration error"), rows)
    assert not missed


def test_three_labels_on_hebrew_headlines(data, table):
    pairs, labels = headlines(data)
    found = list(compare_pairs(pairs))
    auc = roc_auc_score(labels == "different", [one.probabilities["different"] for one in found])
    macro = f1_score(labels, [one.label for one in found], average="macro")
    row = percent(auc), peer_auc(labels != "different", cosines(pairs, "he")), percent(macro)
    table("three labels on Hebrew headlines", ("AUC of different", "MiniLM's", "macro F1"), [row])
    assert auc > 0.75


def test_word_alignment(data, table):
    edinburgh = json.loads((data / "en/edinburgh/gold.train.sure.json").read_bytes())
    sets = {
        "Edinburgh train": [(pair["source"], pair["target"], pair["sureAlign"]) for pair in edinburgh],
        "MTRef dev": [(row[1], row[3], row[7]) for row in tab_rows(data / "en/mtref/mtref-dev.tsv")],
    }
    rows = []
    for name, pairs in sets.items():
        sides = (parse_many([pair[side].split() for pair in pairs], "en") for side in (0, 1))
        found = compare_pairs(zip(*sides, strict=True))
        ours = {(at, f"{i}-{j}") for at, one in enumerate(found) for i, j in one.alignment}
        gold = {(at, link) for at, pair in enumerate(pairs) for link in pair[2].split()}
        right = len(ours & gold)
        rows.append((name, *map(percent, (right / len(ours), right / len(gold), 2 * right / (len(ours) + len(gold))))))
        assert float(rows[-1][-1]) > 80
    table("word alignment, sure links", ("set", "precision", "recall", "F1"), rows)


def accuracy_and_f1(truth, predicted):
    return f"{percent(accuracy_score(truth, predicted))} / {percent(f1_score(truth, predicted))}"


def test_combined_fitted_on_msrp(data, table):
    """test_paper_methods.py has the other three methods."""
    train, (pairs, truth) = msrp(data, "train"), msrp(data, "test")
    predicted = ParaphraseClassifier().fit(*train).predict(pairs)
    rows = [("combined", accuracy_and_f1(truth, predicted))]
    if (scores := cosines(train[0])) is not None:
        threshold = max(np.linspace(0, 1, 201), key=lambda least: accuracy_score(train[1], scores >= least))
        rows.append(("MiniLM cosine, threshold from train", accuracy_and_f1(truth, cosines(pairs) >= threshold)))
    rows += [("Socher et al. 2011, published", "76.8 / 83.6"), ("Ji and Eisenstein 2013, published", "80.4 / 85.9")]
    table("fitted on MSRP train", ("system", "accuracy / F1 on test"), rows)
    assert accuracy_score(truth, predicted) >= 0.78
