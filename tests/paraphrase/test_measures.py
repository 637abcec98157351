"""Support and similarity, and the reasons that the judge gives."""

import csv
import io
import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from treematch import compare, score_pairs

WORDS = "the a not no Ann Bo and sued was by of to forty 40 may - : ? rose fell who it ב ה לא תבע שני"
TEXTS = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=12).map(" ".join)
LONG, SHORT = "A woman in a red coat is walking her dog in the park.", "A woman is walking her dog."
PAIRS = [
    (LONG, SHORT),
    (SHORT, LONG),
    (SHORT, "A woman is sleeping on a sofa."),
    ("It is raining.", "Rain is falling."),
]


@given(TEXTS, TEXTS)
def test_the_three_measures_agree_with_each_other(a, b):
    found, mirror = compare(a, b), compare(b, a)
    assert 0 <= found.probability <= min(found.support) <= max(found.support) <= 1
    assert 0 <= found.similarity == mirror.similarity <= 1
    assert found.support == mirror.support[::-1] and found.langs == mirror.langs[::-1]
    assert score_pairs([(a, b), (b, a)], measure="support").tolist() == list(found.support)
    assert score_pairs([(a, b)], measure="similarity")[0] == found.similarity
    assert bool(found.differences) == (found.label != "paraphrase")
    if any(difference.sure for difference in found.differences):
        assert found.label == "different" and max(found.support) < 0.5


@pytest.mark.parametrize(
    "pair", [(LONG, SHORT), ("אישה במעיל אדום מטיילת עם הכלב שלה בפארק.", "אישה מטיילת עם הכלב שלה.")]
)
def test_a_text_supports_a_part_of_itself(pair):
    found = compare(*pair)
    assert found.support[0] > 0.5 > found.support[1]
    assert found.label == "partial"
    assert {difference.kind for difference in found.differences} == {"removed"}


def test_a_contradiction_is_similar_and_another_subject_is_not():
    denied, unrelated = (compare(SHORT, other) for other in ("A woman is not walking her dog.", "Oil prices fell."))
    assert denied.label == unrelated.label == "different"
    assert denied.similarity > 0.5 > 0.3 > unrelated.similarity
    assert (compare(SHORT, SHORT).similarity, compare(SHORT, SHORT).support) == (1, (1, 1))


def test_the_reason_is_what_lost_the_pair_and_no_synonym():
    found = compare("The firm bought a large bakery in March.", "The company purchased a big brewery in March.")
    assert list(map(str, found.differences)) == ["replaced: bakery → brewery"]


def test_the_page_leads_with_the_sentences_and_folds_the_trees():
    page = compare("The gate is locked", "The gate is not locked").to_html()
    assert page.index("<mark>not</mark>") < page.index("<td>negation") < page.index("<details>") < page.index("<svg")


def test_older_models_and_pickles_have_neither(saved):
    old = pickle.loads((saved / "comparison-1.pickle").read_bytes())
    assert (old.support, old.similarity, old.langs) == (None, None, ("en", "en"))
    for name in ("combined", "tree-match"):
        model = saved / f"classifier-{name}-1.safetensors"
        found = compare(LONG, SHORT, model=model)
        assert found.support is found.similarity is found.to_dict()["support"] is None
        with pytest.raises(ValueError, match="gives no support"):
            score_pairs(PAIRS, measure="support", model=model)
    with pytest.raises(ValueError, match="measure must be one of"):
        score_pairs(PAIRS, measure="entailment")


@pytest.fixture
def labelled(folder):
    with open(folder / "own.csv", "w", newline="") as file:
        labels = "Entailment", "neutral", "contradiction", "yes"
        csv.writer(file).writerows(
            [("text1", "text2", "gold"), *((*pair, x) for pair, x in zip(PAIRS, labels, strict=True))]
        )
    return "own.csv"


@pytest.mark.parametrize("measure", ["support", "similarity"])
def test_score_adds_a_column(run, labelled, measure):
    rows = list(csv.DictReader(io.StringIO(run("score", labelled, "--measure", measure).stdout)))
    for column, name in (measure, measure), ("probability", "paraphrase"):
        assert [float(row[column]) for row in rows] == pytest.approx(score_pairs(PAIRS, measure=name), abs=1e-6)


def test_evaluate_reads_the_labels_of_its_measure(run, labelled):
    figures = json.loads(run("evaluate", labelled, "--measure", "support", "--json", "--html", "page.html").stdout)
    assert figures["auc"] == roc_auc_score([1, 0, 0, 1], score_pairs(PAIRS, measure="support"))
    assert sum(figures["confusion"]["supported"].values()) == 2
    run("evaluate", labelled, fails="'Entailment' is none of")
    figures = json.loads(run("evaluate", "pairs.csv", "--measure", "similarity", "--json").stdout)
    assert sum(figures["confusion"]["similar"].values()) == 8
