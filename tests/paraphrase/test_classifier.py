import pickle
from itertools import product

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score

from cwembed import Vectors
from treematch import ParaphraseClassifier, RecursiveAutoencoder, compare, score_pairs

SENTENCES = [
    (f"The {who} {did} the {what}", f"The {what} was {did} by the {who}")
    for who, did, what in product(["farmer", "pilot", "nurse"], ["painted", "opened", "moved"], ["door", "box"])
]
PAIRS = [
    pair
    for active, passive in SENTENCES
    for pair in ((active, passive), (active, f"{active} and then flew to Rome"), (active, "Prices fell in May"))
]
LABELS = ["paraphrase", "partial", "different"] * len(SENTENCES)
BINARY = [int(label == "paraphrase") for label in LABELS]
NEW = [
    ("The cook washed the pan", "The pan was washed by the cook"),
    ("The cook washed the pan", "The cook washed the pan and then went to Paris"),
    ("The cook washed the pan", "Rates rose in June"),
]


@pytest.fixture(scope="module")
def fitted():
    return ParaphraseClassifier().fit(PAIRS, LABELS)


def test_three_labels(fitted):
    assert fitted.predict(NEW).tolist() == LABELS[:3]
    assert fitted.classes_[fitted.predict_proba(NEW).argmax(axis=1)].tolist() == LABELS[:3]
    assert [compare(*pair, model=fitted).label for pair in NEW] == LABELS[:3]


@pytest.mark.parametrize("kind", [int, bool, float])
def test_two_classes_keep_their_type_and_partial_is_read_off_the_match(kind):
    model = ParaphraseClassifier().fit(np.array(PAIRS), [kind(label) for label in BINARY])
    assert model.predict(NEW).tolist() == [1, 0, 0]
    assert model.predict(NEW).dtype == kind
    assert model.predict_proba(NEW)[:, 1].tolist() == score_pairs(NEW, model=model).tolist()
    assert [compare(*pair, model=model).label for pair in NEW] == LABELS[:3]


def test_it_works_inside_scikit_learn():
    assert cross_val_score(ParaphraseClassifier(), PAIRS, BINARY, cv=2, scoring="roc_auc", n_jobs=2).min() > 0.9
    search = GridSearchCV(ParaphraseClassifier(), {"method": ["tree-match", "combined"]}, cv=2).fit(PAIRS, LABELS)
    assert search.best_score_ > 0.9


def test_three_labels_under_cross_val_predict():
    chances = cross_val_predict(ParaphraseClassifier(n_jobs=-2), PAIRS, LABELS, cv=2, method="predict_proba")
    assert np.mean(np.unique(LABELS)[chances.argmax(axis=1)] == LABELS) > 0.9


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    "wrap",
    [
        lambda model: CalibratedClassifierCV(model, cv=2),
        lambda model: VotingClassifier([("ours", model)], voting="soft"),
        lambda model: VotingClassifier([("ours", model)], voting="hard"),
        lambda model: StackingClassifier([("ours", model)], cv=2),
    ],
)
def test_three_labels_under_meta_estimators(wrap):
    assert wrap(ParaphraseClassifier()).fit(PAIRS, LABELS).predict(NEW).tolist() == LABELS[:3]


def test_codes_are_scikit_learns_and_another_order_is_warned_of(run):
    model = ParaphraseClassifier().fit(PAIRS, [1, 2, 0] * len(SENTENCES))
    assert (model.predict(NEW).tolist(), [compare(*pair, model=model).label for pair in NEW]) == ([1, 2, 0], LABELS[:3])
    with pytest.warns(UserWarning, match="suggest the order 0, 1, 2"):
        ParaphraseClassifier().fit(PAIRS, [2, 1, 0] * len(SENTENCES))
    run("train", "-", "-o", "model", input="text1,text2,label\na b,a b,1\na b,c d,0\na b,a c,2\n", fails="label '2'")


def test_a_stray_row_teaches_no_language():
    hebrew = ("הילד פתח את הדלת", "הדלת נפתחה על ידי הילד")
    with pytest.raises(ValueError, match="not fitted on"):
        ParaphraseClassifier().fit([*PAIRS, hebrew], [*BINARY, 1]).predict([hebrew])
    assert len(ParaphraseClassifier().fit(PAIRS + [hebrew] * 20, BINARY + [1] * 20).predict([hebrew])) == 1


def test_cloning_keeps_a_fitted_autoencoder():
    encoder = RecursiveAutoencoder().fit([active for active, _ in SENTENCES])
    assert clone(ParaphraseClassifier("tree-match", encoder=encoder)).encoder is encoder


@pytest.mark.parametrize("method", ["combined", "tree-match", "dynamic-pooling"])
def test_saving_and_pickling_change_no_result(method, tmp_path):
    model = ParaphraseClassifier(method).fit(PAIRS, LABELS)
    model.save(tmp_path / "model")
    loaded = ParaphraseClassifier.load(tmp_path / "model")
    assert loaded.get_params() == model.get_params()
    for other in (loaded, pickle.loads(pickle.dumps(model))):
        assert other.predict_proba(NEW).tolist() == model.predict_proba(NEW).tolist()
    assert compare(*NEW[0], model=tmp_path / "model").probability == model.predict_proba(NEW)[0, 1]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_every_format_still_predicts(saved, version):
    model = ParaphraseClassifier.load(saved / f"classifier-combined-{version}.safetensors")
    assert model.predict(NEW).tolist() == LABELS[:3]


def test_own_vectors_admit_other_scripts():
    words = "кот пёс спит бежит дом".split()  # noqa: SIM905
    pairs = [("кот спит", "спит кот"), ("кот спит", "пёс бежит")] * 5
    model = ParaphraseClassifier(encoder=Vectors(words, np.eye(5))).fit(pairs, [1, 0] * 5)
    assert model.predict([("пёс бежит", "бежит пёс"), ("пёс спит", "кот бежит")]).tolist() == [1, 0]


def test_hebrew(fitted):
    pairs = [("הילד פתח את הדלת", "הדלת נפתחה על ידי הילד"), ("הילד פתח את הדלת", "מחר ירד גשם")] * 5
    model = ParaphraseClassifier().fit(pairs, [True, False] * 5)
    assert (model.lang_, model.predict(pairs[:2]).tolist()) == ("he", [True, False])
    with pytest.raises(ValueError, match="not fitted on"):
        fitted.predict(pairs)


@pytest.mark.parametrize(
    ("options", "pairs", "y", "cause"),
    [
        ({}, NEW, [1, 1, 1], "at least one other class"),
        ({}, NEW, [1, 0], "3 pairs and 2 labels"),
        ({}, [NEW[0], ("a", " ")], [1, 0], "pair 1: the text is blank"),
        ({}, [NEW[0], ("a", "a " * 2001)], [1, 0], "pair 1: .*2,001 words"),
        ({}, NEW, [0, 1, 3], "label 2 is 3"),
        ({}, NEW, ["paraphrase", "same", "different"], "label 1 is 'same'"),
        ({}, ["ab", "cd"], [0, 1], "pair 0"),
        ({"method": "bert"}, NEW, [1, 0, 0], "method must be one of"),
    ],
)
def test_fit_refuses_bad_input(options, pairs, y, cause):
    with pytest.raises(ValueError, match=cause):
        ParaphraseClassifier(**options).fit(pairs, y)


def test_unfitted_and_damaged_models_are_refused(fitted, tmp_path):
    with pytest.raises(NotFittedError):
        compare(*NEW[0], model=ParaphraseClassifier())
    fitted.save(tmp_path / "model")
    (tmp_path / "model").write_bytes((tmp_path / "model").read_bytes()[:-100])
    with pytest.raises(ValueError, match="damaged"):
        ParaphraseClassifier.load(tmp_path / "model")


def test_it_learns_which_words_matter():
    def pairs(sentences):
        return [(text, f"{text} {word}") for text in sentences for word in ("quietly", "rudely")]

    model = ParaphraseClassifier().fit(pairs(text for pair in SENTENCES for text in pair), [1, 0] * 2 * len(SENTENCES))
    assert model.predict(pairs(["The cook washed the pan"])).tolist() == [1, 0]
