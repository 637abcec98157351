"""The bundled models and the combined method, beside MiniLM's cosine and the papers' figures."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from minilm import MiniLM
from sklearn.metrics import accuracy_score, brier_score_loss, f1_score, roc_auc_score, roc_curve
from treematch.paraphrase._examine import Examiner
from treematch.paraphrase.leanings import Bags

from recipes.sources import paws_parts, tab_rows
from treematch import ParaphraseClassifier, compare_pairs, parse_many, score_pairs
from treematch.paraphrase.combined import BLEND, FEATURES, bundled, fit_classes
from treematch.parsing.batch import parse_batch
from treematch.parsing.labels import RELATIONS

MEANING = Path(__file__).parent / "meaning"


def percent(share):
    return f"{100 * share:.1f}"


def split(rows, first, label):
    return [tuple(row[first : first + 2]) for row in rows], np.array([label(row) for row in rows])


def msrp(data, part):
    return split(tab_rows(data / f"en/msrp/msr_paraphrase_{part}.txt")[1:], 3, lambda row: row[0] == "1")


def paws(data):
    return [split(part, 0, lambda row: row[2] == 1) for part in paws_parts(data)]


@cache
def english_peer():
    return MiniLM()


def cosines(pairs, lang="en"):
    """Return the peer's scores, or None without the peers extra."""
    try:
        if lang == "en":
            return english_peer().cosines(pairs)
        pytest.importorskip("transformers")
    except pytest.skip.Exception:
        return None
    from recipes.distil import embed

    vectors = embed("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", np.ravel(pairs).tolist())
    return (vectors[::2] * vectors[1::2]).sum(axis=1)


def peer_auc(truth, scores):
    return "not installed" if scores is None else percent(roc_auc_score(truth, scores))


def calibration_error(truth, probabilities):
    """Return the mean gap between stated and observed rates, over ten equal bins."""
    bins = np.minimum((10 * probabilities).astype(int), 9)
    return np.abs(np.bincount(bins, probabilities - truth)).sum() / len(truth)


def test_bundled_models(data, table):
    sts = [row for row in tab_rows(data / "en/stsb/sts-dev.csv.gz") if row[1] != "MSRpar"]
    sets = {
        "MSRP test": ("en", *msrp(data, "test"), 77),
        "PAWS-Wiki, held out": ("en", *paws(data)[1], 85),
        "STS-B dev, score ≥ 4": ("en", *split(sts, 5, lambda row: float(row[4]) >= 4), 88),
        "Hebrew headlines": (
            "he",
            *split(tab_rows(data / "he/headline_pairs/dev.tsv")[1:], 0, lambda row: row[2] == "paraphrase"),
            80,
        ),
    }
    rows, missed = [], []
    for name, (lang, pairs, truth, target) in sets.items():
        ours = score_pairs(pairs, lang=lang)
        auc = roc_auc_score(truth, ours)
        calibration = f"{brier_score_loss(truth, ours):.3f}", f"{calibration_error(truth, ours):.3f}"
        peer = peer_auc(truth, cosines(pairs, lang))
        rows.append((name, len(pairs), percent(auc), peer, percent(accuracy_score(truth, ours >= 0.5)), *calibration))
        missed += [name] * (100 * auc < target)
    table("the bundled models", ("set", "pairs", "AUC", "MiniLM's", "accuracy", "Brier", "calibration error"), rows)
    assert not missed


def test_three_labels_on_hebrew_headlines(data, table):
    pairs, labels = split(tab_rows(data / "he/headline_pairs/dev.tsv")[1:], 0, lambda row: row[2])
    found = list(compare_pairs(pairs))
    auc = roc_auc_score(labels == "different", [one.probabilities["different"] for one in found])
    macro = f1_score(labels, [one.label for one in found], average="macro")
    row = percent(auc), peer_auc(labels != "different", cosines(pairs, "he")), percent(macro)
    table("three labels on Hebrew headlines", ("AUC of different", "MiniLM's", "macro F1"), [row])
    assert auc > 0.75


@pytest.mark.parametrize("lang", ["en", "he"])
def test_changes_and_rewordings(lang, table):
    """MiniLM gets the threshold that is best on the dev file, and need not say what changed."""
    dev, rows = (tab_rows(MEANING / f"{lang}-{part}.tsv")[1:] for part in ("dev", "test"))
    (pairs, labels), kinds = split(rows, 2, lambda row: row[1]), np.array([row[0] for row in rows])
    found, same = list(compare_pairs(pairs)), labels == "paraphrase"
    accepted = np.array([one.label == "paraphrase" for one in found])
    named = np.array([kind in [d.kind for d in one.differences] for kind, one in zip(kinds, found, strict=True)])
    ours, theirs = np.where(same, accepted, ~accepted & named), None
    if (scores := cosines(pairs, lang)) is not None:
        dev_pairs, dev_same = split(dev, 2, lambda row: row[1] == "paraphrase")
        false, true, thresholds = roc_curve(dev_same, cosines(dev_pairs, lang))
        theirs = (scores >= thresholds[np.argmax(true - false)]) == same
    groups = {"all changes": ~same, "all rewordings": same} | {kind: kinds == kind for kind in dict.fromkeys(kinds)}
    shown = [
        (name, rows.sum(), percent(ours[rows].mean()), "" if theirs is None else percent(theirs[rows].mean()))
        for name, rows in groups.items()
    ]
    macro = percent(f1_score(labels, [one.label for one in found], average="macro"))
    table(
        f"model-labelled changes and rewordings ({lang}); macro F1 {macro}", ("kind", "pairs", "right", "MiniLM"), shown
    )
    assert ours[~same].mean() >= {"en": 0.9, "he": 0.8}[lang]
    assert ours[same].mean() >= {"en": 0.8, "he": 0.7}[lang]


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


def ablated_features(pairs, parse=True, roles=True, match=True):
    batch = parse_batch([text for pair in pairs for text in pair], "en")
    if not parse:
        batch.heads[:], batch.relations[:] = 0, RELATIONS.index("dep")
    blend = BLEND if roles else BLEND | dict.fromkeys(("governor", "neighbours", "role", "position"), 0)
    left = np.arange(0, len(batch), 2)
    texts = bundled("en").reader.read(batch)
    features = Examiner(texts, blend).measure(left, left + 1, False)[0]
    families = ("words", "plain", "match", "roles")[: 1 if not match else 4 if roles else 3]
    return features[:, [name.startswith(families) for name in FEATURES]], Bags(*texts.bags(left, left + 1))


def test_ablation(data, table):
    variants = {
        "everything": {},
        "no roles": {"roles": False},
        "a balanced tree for the parse": {"parse": False},
        "no match": {"match": False},
    }
    rows = []
    for name, options in variants.items():
        row = [name]
        for (train, classes), (test, truth) in ((msrp(data, "train"), msrp(data, "test")), paws(data)):
            network, leanings = fit_classes(*ablated_features(train, **options), classes.astype(np.intp), 0)
            features, bags = ablated_features(test, **options)
            scores = network.predict(features, leanings.totals(bags))[:, 0]
            row += [percent(accuracy_score(truth, scores >= 0.5)), percent(roc_auc_score(truth, scores))]
        rows.append(row)
    table("ablation, fitted on each set", ("features", "MSRP accuracy", "AUC", "PAWS accuracy", "AUC"), rows)
    assert float(rows[0][-1]) > float(rows[-1][-1])
