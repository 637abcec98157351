import csv
import json

import numpy as np
import pytest
from sklearn import metrics

from treematch import ParaphraseClassifier, score_pairs


def relabelled(folder, pairs, labels):
    with open(folder / "own.csv", "w", newline="") as file:
        rows = [(label, *pair) for pair, label in zip(pairs, labels, strict=True)]
        csv.writer(file).writerows([("Quality", "#1 String", "#2 String"), *rows])
    return "own.csv"


def test_figures_agree_with_scikit_learn(run, folder, example_pairs):
    truth = np.arange(20) % 3 == 0
    figures = json.loads(run("evaluate", relabelled(folder, example_pairs, truth), "--json").stdout)
    chances = score_pairs(example_pairs)
    for name in ("accuracy", "precision", "recall", "f1"):
        assert figures[name] == pytest.approx(getattr(metrics, f"{name}_score")(truth, chances >= 0.5))
    assert figures["auc"] == pytest.approx(metrics.roc_auc_score(truth, chances))
    assert figures["confusion"]["other"]["paraphrase"] == np.sum(~truth & (chances >= 0.5))
    best = max(np.mean(truth == (chances >= cut)) for cut in [*chances, 2])
    assert np.mean(truth == (chances >= figures["best_threshold"])) == figures["at_best_threshold"]["accuracy"] == best


def test_three_labels_and_one(run, folder, example_pairs):
    confusion = json.loads(run("evaluate", "pairs.csv", "--json").stdout)["confusion"]
    assert [sum(confusion[label].values()) for label in ("paraphrase", "partial", "different")] == [8, 5, 7]
    assert "labelled partial" in run("evaluate", "pairs.csv").stdout
    assert json.loads(run("evaluate", relabelled(folder, example_pairs, [0] * 20), "--json").stdout)["auc"] is None


def test_the_report_starts_with_the_worst_mistake(run, folder, example_pairs):
    chances = score_pairs(example_pairs)
    run("evaluate", relabelled(folder, example_pairs, chances < 0.5), "--html", "report.html")
    page = (folder / "report.html").read_text()
    assert page.split("<h3>")[1].startswith(f"Line {np.argmax(abs(chances - 0.5)) + 2},")
    assert "<polyline" in page and "http:" not in page and "https:" not in page


@pytest.mark.parametrize("command", [["evaluate"], ["train", "-o", "model", "--method", "tree-match"]])
@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("21,a b,c d,0.7", "the label '0.7'"),
        ("21,a b,c d,-1", "the label '-1'"),
        ("21,,c d,1", ""),
        (f"21,{'a ' * 20_000},c d,1", ""),
    ],
    ids=["graded", "negative", "blank", "long"],
)
def test_a_bad_row_is_named_or_skipped(run, folder, command, row, cause):
    with open("pairs.csv", "a") as file:
        file.write(row + "\n")
    run(*command, "pairs.csv", fails=f"pairs.csv, line 22: {cause}")
    assert "skipped 1 row" in run(*command, "pairs.csv", "--errors", "skip").stderr


def test_training_finds_every_bad_row_in_order_and_fits_once(run, folder, monkeypatch):
    with open("pairs.csv", "a") as file:
        file.write(f"21,{'a ' * 2001},c d,1\n22,a b,c d,maybe\n23,c d,{'b ' * 2001},0\n")
    sizes, fit = [], ParaphraseClassifier.fit
    monkeypatch.setattr(ParaphraseClassifier, "fit", lambda self, X, y: sizes.append(len(X)) or fit(self, X, y))
    warning = run("train", "--folds", "0", "pairs.csv", "-o", "model", "--errors", "skip").stderr
    assert "skipped 3 row(s); the first was pairs.csv, line 22: the text has 2,001 words" in warning
    assert sizes == [20]


@pytest.mark.parametrize("method", ["combined", "tree-match"])
def test_a_trained_model_serves_every_command(run, folder, example_pairs, method):
    run("train", relabelled(folder, example_pairs, ["yes"] * 8 + ["no"] * 12), "-o", "model", "--method", method)
    assert list(ParaphraseClassifier.load("model").classes_) == [0, 1]
    expected = score_pairs(example_pairs, model="model")
    rows = csv.DictReader(run("score", "pairs.csv", "--model", "model").stdout.splitlines())
    assert [float(row["probability"]) for row in rows] == pytest.approx(expected, abs=1e-6)
    assert json.loads(run("evaluate", "pairs.csv", "--model", "model", "--json").stdout)["pairs"] == 20
    compared = json.loads(run("compare", *example_pairs[0], "--model", "model", "--json").stdout)
    assert compared["probability"] == pytest.approx(expected[0])
    mined = run("mine", "-", "--model", "model", "--threshold", "0", input="\n".join(example_pairs[0])).stdout
    assert float(mined.splitlines()[1].split("\t")[-2]) == pytest.approx(expected[0], abs=1e-6)


def test_refusals(run, folder, example_pairs):
    run("train", relabelled(folder, example_pairs, [1] * 20), "-o", "model", fails="own.csv: ")
    run("train", "pairs.csv", "-o", "pairs.csv", fails="would be overwritten")
    run("evaluate", "-", input="text1,text2\na b,c d\n", fails="--label")
    run("evaluate", "-", input="text1,text2,label\n", fails="no labelled pairs")
    run("evaluate", "pairs.csv", "--model", "pairs.csv", fails="pairs.csv is not a saved")
    assert not (folder / "model").exists()
