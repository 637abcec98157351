"""Fitting starts from the bundled judge."""

import csv
from itertools import product

import numpy as np
import pytest

from treematch import Index, ParaphraseClassifier, check, compare, score_pairs

THINGS = "card", "parcel", "ticket", "licence", "permit", "passport", "voucher", "invoice"
ASKED = "Where is my {}?", "I am still waiting for the {}", "When will the {} arrive?"
ONE_INTENT = [(ASKED[a].format(thing), ASKED[a - 1].format(thing)) for thing, a in product(THINGS, range(3))]
TWO_INTENTS = [(text.format(thing), "Please close the account") for thing, text in product(THINGS, ASKED)]
NUMBERS = [(f"The {thing} costs {n} euros", f"The {thing} costs {n + 1} euros") for thing, n in product(THINGS, (5, 9))]
FINES = "The fine is 40 euros", "The fine is 400 euros"
NEGATED = "The door is locked", "The door is not locked"
ANTONYMS = "Sales of the new model rose in the spring", "Sales of the new model fell in the spring"


def fitted(same, **options):
    return ParaphraseClassifier().fit(same + TWO_INTENTS, [1] * len(same) + [0] * len(TWO_INTENTS), **options)


@pytest.fixture(scope="module")
def model():
    return fitted([pair for pair in ONE_INTENT if "When" not in pair[0] + pair[1]] * 3 + NUMBERS[:2])


def test_it_learns_and_keeps_what_the_judge_knows(model):
    looser = "Where is my refund?", "I am still waiting for the refund"
    assert (compare(*looser, model=model).label, model.lifted_) == ("paraphrase", ())
    assert compare(*looser).label != "paraphrase"
    context = "We met on Monday. The weather was fine. "
    for pair in FINES, NEGATED, ANTONYMS, [context + text for text in ANTONYMS]:
        assert compare(*pair, model=model).label == "different"
    assert compare(*FINES, model=model).differences[0].sure


def test_a_few_labels_move_it_little(example_pairs):
    few = ParaphraseClassifier().fit([("It rained", "Rain fell"), ("It rained", "We left")], [1, 0])
    assert score_pairs(example_pairs, model=few) == pytest.approx(score_pairs(example_pairs), abs=0.15)


def test_a_kind_that_is_often_forgiven_loses_its_veto():
    with pytest.warns(UserWarning, match="lifted their veto and may accept them: number$"):
        lenient = fitted(NUMBERS)
    found = compare(*FINES, model=lenient)
    assert (lenient.lifted_, found.label, found.differences) == (("number",), "paraphrase", ())
    assert compare(*NEGATED, model=lenient).label == "different"


def test_it_answers_all_three_questions(model, tmp_path):
    model.save(tmp_path / "model")
    found = compare(*ONE_INTENT[1], model=tmp_path / "model")
    assert found.to_dict() == compare(*ONE_INTENT[1], model=model).to_dict()
    assert found.probability <= min(found.support) and found.similarity == compare(*ONE_INTENT[1]).similarity
    assert Index(ONE_INTENT[1][1:], model=model).search(ONE_INTENT[1][0])[0].probability == found.probability
    assert check(*FINES, model=model).label == "contradicted"


@pytest.mark.filterwarnings("ignore:the labels often forgive")
@pytest.mark.parametrize("method", ["combined", "tree-match"])
def test_a_weight_counts_as_repeats(method, example_pairs):
    pairs, labels = ONE_INTENT + TWO_INTENTS + NUMBERS[:2], np.array([1] * 24 + [0] * 24 + [1, 1])
    weights = np.r_[np.arange(48) % 3, 4, 4]
    drawn = np.repeat(np.arange(len(pairs)), weights)
    weighted = ParaphraseClassifier(method).fit(pairs, labels, sample_weight=weights)
    repeated = ParaphraseClassifier(method).fit([pairs[at] for at in drawn], labels[drawn])
    assert weighted.predict_proba(example_pairs) == pytest.approx(repeated.predict_proba(example_pairs), abs=0.01)
    assert weighted.lifted_ == repeated.lifted_


@pytest.mark.parametrize("weights", [[1], [1, -1], [0, 0], [1, np.nan], ["a", "b"]])
def test_bad_weights(weights):
    with pytest.raises(ValueError, match="sample_weight"):
        ParaphraseClassifier().fit([FINES, NEGATED], [0, 1], sample_weight=weights)


def test_format_4_still_opens(saved):
    model = ParaphraseClassifier.load(saved / "classifier-combined-4.safetensors")
    assert model.lifted_ == ("number",) and compare(*NEGATED, model=model).label == "different"
    assert model.predict([FINES, TWO_INTENTS[0]]).tolist() == [1, 0]


def test_train_prints_its_figures_and_what_it_lifted(run, folder):
    with open(folder / "own.csv", "w", newline="") as file:
        rows = [(*pair, int(pair in NUMBERS)) for pair in NUMBERS + TWO_INTENTS]
        csv.writer(file).writerows([("text1", "text2", "label"), *rows])
    result = run("train", "own.csv", "-o", "model")
    ours, bundled = (float(line.split()[-3]) for line in result.stdout.splitlines()[-2:])
    assert (ours, bundled) == (1, 0.6) and "vetoes lifted: number" in result.stderr
