"""The bundled judges and the combined method, beside MiniLM's cosine, an entailment model and the papers' figures."""

import json

import numpy as np
import pytest
from labelled_sets import demetr, headlines, hebnli, msrp, paws, percent, quora, sts_dev, wikipedia_edits
from minilm import MiniLM
from mistranslations import mistranslations
from peer_scores import ENTAILMENT_PEER, cosines, entailments, peer_auc
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score

from recipes.common.sources import tab_rows
from recipes.he.sources import ntrex_parts
from treematch import ParaphraseClassifier, compare_pairs, parse_many, score_pairs


def calibration_error(truth, probabilities):
    """Return the mean gap between stated and observed rates, over ten equal bins."""
    bins = np.minimum((10 * probabilities).astype(int), 9)
    return np.abs(np.bincount(bins, probabilities - truth)).sum() / len(truth)


def test_ranking(data, table):
    """The floors guard against a worse model; they are a little under today's figures."""
    (headline_pairs, labels), (edits, edit_labels) = headlines(data), wikipedia_edits(data)
    sets = {
        "Quora": ("similarity", "en", *quora(data), 84),
        "STS-B dev, score ≥ 4": ("similarity", "en", *sts_dev(data), 94),
        "PAWS-Wiki, held out": ("paraphrase", "en", *paws(data)[1], 93),
        "MSRP test": ("paraphrase", "en", *msrp(data, "test"), 77),
        "DEMETR": ("paraphrase", "en", *demetr(data), 91),
        "Hebrew headlines": ("paraphrase", "he", headline_pairs, labels == "paraphrase", 80),
        "Wikipedia edits": ("support", "en", edits, edit_labels == "entailment", 85),
        "HebNLI test, English": ("support", "en", *hebnli(data, "sentence", "sentence"), 88),
        "HebNLI test, Hebrew": ("support", "he", *hebnli(data, "translation", "translation"), 85),
        "HebNLI test, across": ("support", "he", *hebnli(data, "sentence", "translation"), 82),
    }
    rows, missed = [], []
    for name, (measure, lang, pairs, truth, floor) in sets.items():
        ours = score_pairs(pairs, measure=measure)
        entailed = peer_auc(truth, entailments(pairs, both_ways=measure != "support")) if lang == "en" else ""
        calibration = "" if measure == "similarity" else f"{calibration_error(truth, ours):.2f}"
        aucs = percent(roc_auc_score(truth, ours)), peer_auc(truth, cosines(pairs, lang)), entailed
        rows.append((name, measure, f"{len(pairs):,}", *aucs, calibration))
        missed += [name] * (float(aucs[0]) < floor)
    table("AUC", ("set", "measure", "pairs", "treematch", "MiniLM", "DeBERTa", "our calibration error"), rows)
    assert not missed


def test_verdicts(data, table):
    def where(pairs, wanted):
        return [pair for pair, is_wanted in zip(pairs, wanted, strict=True) if is_wanted]

    edits, labels = wikipedia_edits(data)
    sets = {"Quora": quora(data), "DEMETR": demetr(data), "PAWS-Wiki": paws(data)[1], "MSRP": msrp(data, "test")}
    rows = []
    for name, (pairs, truth) in sets.items():
        ours, theirs = score_pairs(pairs), entailments(pairs, both_ways=True)
        shares = [
            percent(np.mean(one[kept] >= 0.5)) for one in (ours, theirs) if one is not None for kept in (truth, ~truth)
        ]
        rows.append([name, *shares, "", ""][:5])
        assert np.mean(ours[truth] >= 0.5) > 2 * np.mean(ours[~truth] >= 0.5)
    false = where(edits, labels == "contradiction")
    theirs = entailments(false, both_ways=True)
    shares = [percent(np.mean(one >= 0.5)) if one is not None else "" for one in (score_pairs(false), theirs)]
    rows.append(["Wikipedia edits that contradict", "", shares[0], "", shares[1]])
    rows.append(["WMT23", percent(np.mean(score_pairs(tab_rows(data / "he/wmt23/pairs.tsv")[1:]) >= 0.5)), "", "", ""])
    table("accepted at 0.5, %", ("set", "true pairs", "others", "DeBERTa's true", "DeBERTa's others"), rows)


def test_translations(data, table):
    pairs = ntrex_parts(data)[1]
    sets = {"nothing": pairs, **mistranslations(pairs)}
    accepted = {name: np.mean(score_pairs(some) >= 0.5) for name, some in sets.items()}
    rows = [(name, len(some), percent(accepted[name])) for name, some in sets.items()]
    table("the held-out tenth of NTREX", ("changed", "pairs", "accepted, %"), rows)
    assert accepted.pop("nothing") > 3 * max(accepted.values())


def test_shared_text_does_not_hide_a_change(data, table):
    (pairs, truth), context = demetr(data), [pair[0] for pair in msrp(data, "test")[0]]
    rows = []
    for count in (0, 1, 3):
        longer = [[" ".join([*context[at % 1000 :][:count], text]) for text in pair] for at, pair in enumerate(pairs)]
        found = score_pairs(longer)
        rows.append((count, *(percent(np.mean(found[kept] >= 0.5)) for kept in (truth, ~truth))))
    table("DEMETR accepted after equal sentences, %", ("sentences", "unchanged", "changed"), rows)
    assert float(rows[-1][2]) < float(rows[0][2]) + 1


def test_speed(data, seconds, table):
    pytest.importorskip("transformers", reason="needs the recipes extra")
    import torch

    from recipes.common.teachers import entailer

    torch.set_num_threads(1)
    pairs, embedder, ask = msrp(data, "test")[0], MiniLM(), entailer(ENTAILMENT_PEER)
    both_ways = ["\t".join(way) for pair in pairs[:100] for way in (pair, pair[::-1])]
    rates = {
        "treematch": len(pairs) / seconds(lambda: score_pairs(pairs)),
        "MiniLM": 300 / seconds(lambda: embedder.cosines(pairs[:300])),
        "DeBERTa, both ways, in 8 bits": 100 / seconds(lambda: ask(both_ways)),
    }
    rows = [(name, f"{rate:,.0f}", f"{rates['treematch'] / rate:.0f}×") for name, rate in rates.items()]
    table("MSRP pairs on one core", ("system", "pairs a second", "ours against it"), rows)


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
