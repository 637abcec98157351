"""A saved model names its features and holds its thresholds."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cwembed import storage
from treematch import ParaphraseClassifier, Parser, RecursiveAutoencoder, compare, score_pairs
from treematch.alignment import AlignmentSettings, Blend, Sameness, Thresholds
from treematch.judging import FEATURES, Extractor, FeatureModel, bundled_model, fit_model
from treematch.languages import language_of
from treematch.matching import Pair

PAIRS = [
    ("The bank sued the tenant", "The tenant was sued by the bank"),
    ("The bank sued the tenant", "The tenant sued the bank"),
    ("The fine is 40 euros", "The fine is not 400 euros, officials said"),
    ("The U.N. hired a doctor", "The United Nations employed a surgeon"),
]


@pytest.fixture(scope="module")
def everything():
    return bundled_model(language_of("en")).extractor.with_names(FEATURES)


@pytest.fixture
def rewritten(saved, tmp_path):
    """Call with a saved file's name and a function that changes its settings, to get the changed file."""

    def rewrite(name, change, later=0):
        path = saved / f"{name}.safetensors"
        kind, version, arrays, held = storage.read(path, {storage.saved_kind(path): 99})
        change(held)
        storage.write(tmp_path / "changed", kind, version + later, arrays, held)
        return tmp_path / "changed"

    return rewrite


def test_each_feature_alone_is_what_it_is_among_all(everything):
    together = everything.examples(PAIRS).features
    for at, name in enumerate(FEATURES):
        assert everything.with_names([name]).examples(PAIRS).features[:, 0].tolist() == together[:, at].tolist(), name


@pytest.mark.parametrize(
    ("names", "gaps"),
    [
        (["words_cosine", "words_unsaid_max"], []),
        (["plain_score"], [1]),
        (["roles_swapped"], [1.12]),
        (["match_score", "plain_worst"], [1, 1.12]),
    ],
)
def test_only_the_matches_that_are_needed_run(everything, names, gaps):
    asked = []
    extractor = Extractor(everything.analyzer, names, word_matcher=lambda left, right, gap: asked.append(gap) or [])
    assert extractor.examples(PAIRS[:1]).features.shape == (1, len(names))
    assert asked == pytest.approx(gaps)


def test_a_word_matcher_is_scored_as_the_search_is_and_checked(everything):
    def scored(*pairs):
        return Extractor(everything.analyzer, ["plain_score"], word_matcher=lambda *_: pairs).examples([("a b", "c")])

    assert scored(Pair(1, 0, 0.25)).features[0, 0] == pytest.approx((2 * 0.25 + 1) / 3)
    with pytest.raises(ValueError, match="not both words"):
        scored(Pair(0, 1, 0.25))


def test_a_model_of_a_few_features_keeps_them_and_its_thresholds(everything):
    names, own = ("roles_swapped", "words_bigrams_min"), AlignmentSettings(thresholds=Thresholds(alike=0.5))
    inputs = Extractor(everything.analyzer, names, own)
    model = fit_model(inputs, inputs.examples(PAIRS), np.array([2, 0, 1, 2]), seed=0)
    loaded = FeatureModel.from_arrays(language_of("en"), *model.to_arrays(with_vectors=False))
    assert (loaded.input_names, loaded.extractor.settings) == (names, own)
    assert loaded.extractor.names == (*names, "words_identical")
    found, expected = (one.probabilities(*one.extractor.examples(PAIRS)).tolist() for one in (loaded, model))
    assert found == expected


def test_format_2_is_format_1_spelled_out(saved):
    old, new = (saved / f"classifier-combined-{version}.safetensors" for version in (1, 2))
    held = storage.read(new, {"paraphrase classifier": 2}).settings["learned"]
    assert (len(held["features"]), held["thresholds"]["alike"]) == (154, 0.65)
    assert score_pairs(PAIRS, model=new).tolist() == score_pairs(PAIRS, model=old).tolist()


def test_the_files_thresholds_are_the_ones_used(saved, rewritten):
    pair = "The farmer opened the door", "The farmer opened the old red door"

    def listed(model):
        return [difference.kind for difference in compare(*pair, model=model).differences]

    def accept_all(held):
        held["learned"]["thresholds"]["alike"] = 0

    assert listed(saved / "classifier-combined-2.safetensors") == ["added"]
    assert listed(rewritten("classifier-combined-2", accept_all)) == []


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("classifier-combined-2", lambda held: held["learned"]["features"].append("match_mood"), "feature match_mood"),
        ("classifier-combined-2", lambda held: held["learned"]["blend"].update(mood=1), "setting mood"),
        ("classifier-combined-2", lambda held: held["parameters"].update(method="later"), "method 'later'"),
        ("classifier-combined-2", lambda held: held.update(lang="fr"), "language 'fr'"),
        ("classifier-combined-1", lambda held: held["learned"].update(features=2), "version 2"),
        ("classifier-tree-match-1", lambda held: held["learned"].update(features=2), "version 2"),
        ("autoencoder-1", lambda held: held["options"].update(lang="fr"), "language 'fr'"),
        ("parser-2", lambda held: held["conventions"].update(infixes=[]), "rule infixes"),
    ],
)
def test_a_file_that_is_too_new_says_so(rewritten, name, change, cause):
    kind = {"classifier": ParaphraseClassifier, "autoencoder": RecursiveAutoencoder, "parser": Parser}
    with pytest.raises(ValueError, match=f"too new.*{cause}; upgrade treematch") as refusal:
        kind[name.split("-")[0]].load(rewritten(name, change))
    assert "damaged" not in str(refusal.value)


def test_a_later_format_says_so(rewritten):
    with pytest.raises(ValueError, match=r"format version 52, .* upgrade treematch"):
        ParaphraseClassifier.load(rewritten("classifier-combined-2", lambda held: None, later=50))


@pytest.mark.parametrize(
    "change",
    [
        lambda learned: learned["features"].pop(),
        lambda learned: learned.update(features="all"),
        lambda learned: learned["thresholds"].update(alike=None),
        lambda learned: learned["blend"].update(gap=-1),
        lambda learned: learned["weighting"].update(rare="high"),
        lambda learned: learned.update(sameness=[1]),
    ],
)
def test_settings_that_make_no_sense_are_damage(rewritten, change):
    with pytest.raises(ValueError, match="damaged"):
        ParaphraseClassifier.load(rewritten("classifier-combined-2", lambda held: change(held["learned"])))


def extremes(record):
    values = {int: st.sampled_from([0, 1, 1_000_000]), float: st.sampled_from([0, 0.5, 1, 100])}
    return st.builds(record, *(st.just(usual) | values[type(usual)] for usual in record()))


@settings(max_examples=200)
@given(st.builds(AlignmentSettings, extremes(Sameness), extremes(Blend), extremes(Thresholds)))
def test_no_settings_that_a_file_may_hold_crash_a_kernel(everything, own):
    batch = everything.analyzer.analyze([text for pair in PAIRS for text in pair])
    left = np.arange(0, len(batch), 2)
    extractor = Extractor(everything.analyzer, FEATURES, own)
    assert len(extractor.kernel(batch).measure(left, left + 1, True).changes) == len(left)
    for at in left:
        alignment = extractor.aligner(batch).alignment(at, at + 1)
        assert all(
            0 <= i < batch.tree(at).n_leaves and 0 <= j < batch.tree(at + 1).n_leaves for i, j in alignment.links
        )
