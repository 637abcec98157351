"""The features against their plain twins, and the matches and the bags against plain Python."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import plain_features
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import brute_force
from plain_hashes import hash_of
from sentence_pairs import CASES, Case, cases_with_usual_settings, fixed_cases, lowered
from twinned import explained, plain_aligner, plain_texts, unless_too_close

from cwembed import Vectors
from treematch import Tree, encode
from treematch.alignment import AlignmentSettings, Blend
from treematch.analysis import Analyzer, Lexicon, Relation
from treematch.judging import FEATURES, Extractor, bundled_model, lemma_bags
from treematch.languages import language_of

NOUNS = ["ant", "bee", "cow", "doe", "elk", "fox", "gnu", "hen"]
VECTORS = Vectors(NOUNS, np.linalg.qr(np.random.default_rng(0).normal(size=(40, 8)))[0].T)
LINKS = [("ant", "bee", Relation.SYNONYM, 1.0), ("doe", "cow", Relation.ANTONYM, 1.0)]
ANALYZER = Analyzer(language_of("en"), VECTORS, Lexicon.build({}, {}, [], LINKS))
SENTENCES = st.lists(st.sampled_from(NOUNS), min_size=1, max_size=5)
SQUARE_ROOTS = ("match_twin_distance", "match_worst_twin")  # near zero, they magnify the last bits of a sum
SETTINGS = [
    (part, name)
    for part, record in AlignmentSettings()._asdict().items()
    for name in record._fields
    # Two have tests of their own, and no kernel reads the third.
    if name not in ("max_iterations", "sounds_alike", "contradicting_loss")
]
# These decide so seldom that only a large change shows.
FAR_VALUES = {
    "respelled_cosine": 0.97,
    "link_margin": 0.97,
    "least_weight": 9.7,
    "inside": 0.013,
    "close": -1,
    "near": -1,
    "settled_slack": -1,
    "settled_margin": -1,
    "sameness_over_distance": -20,
}


def check_features(case):
    found = explained(case).features
    expected = plain_features.features(plain_aligner(case).judged)
    assert sorted(expected) == sorted(FEATURES)
    for name in SQUARE_ROOTS:
        assert found.pop(name) == pytest.approx(expected.pop(name), abs=3e-3), name
    assert found == pytest.approx(expected, rel=1e-5, abs=1e-5)


@settings(max_examples=500)
@given(CASES)
def test_all_features_of_drawn_pairs(case):
    unless_too_close(check_features, case)


@pytest.mark.parametrize("lang", ["en", "he"])
def test_all_features_of_fixed_pairs(lang):
    for case in fixed_cases(lang):
        check_features(case)


LONG = st.integers(0, 200).flatmap(lambda size: st.lists(st.sampled_from(NOUNS[:4]), min_size=size + 1, max_size=201))


@settings(max_examples=40)
@given(LONG, LONG)
def test_sequences_longer_than_the_bits_of_a_machine_word(a, b):
    case = Case("en", (chain(a), chain(b)))
    names = [name for name in FEATURES if name.startswith(("words_edits", "words_subsequence", "words_fourgrams"))]
    found = Extractor(case.analyzer, names).examples([case.sides]).features[0].tolist()
    expected = plain_features.sequences(*plain_texts(case))
    assert found == pytest.approx([float(expected[name]) for name in names], abs=1e-5)


def test_every_feature_is_compared_where_it_is_not_zero():
    unseen = set(FEATURES)
    for case in cases_with_usual_settings():
        if seen := {name for name, value in explained(case).features.items() if name in unseen and abs(value) > 0.01}:
            check_features(case)
            unseen -= seen
    assert not unseen


@pytest.mark.parametrize(("part", "name"), SETTINGS)
def test_each_setting_is_read_from_the_record(part, name):
    usual = AlignmentSettings(blend=Blend(phrase=0.013) if name == "inside" else Blend())  # or phrases seldom pair
    record = getattr(usual, part)
    record = record._replace(**{name: FAR_VALUES[name]}) if name in FAR_VALUES else lowered(record, name)
    changed = usual._replace(**{part: record})

    def is_affected(case):
        before, after = (explained(replace(case, settings=one)).features for one in (usual, changed))
        return before != pytest.approx(after, abs=1e-2)

    affected = next(filter(is_affected, cases_with_usual_settings()), None)
    assert affected, "the setting changes nothing"
    check_features(replace(affected, settings=changed))


def chain(words):
    count = len(words)
    return Tree.from_heads(words, range(count), tags=["NOUN"] * count, relations=["dep"] * count, lemmas=words)


def examined(left, right, analyzer=ANALYZER):
    extractor, batch = Extractor(analyzer), analyzer.analyze([left, right])
    (features,), _, (changes,) = extractor.kernel(batch).measure(np.array([0]), np.array([1]), with_changes=True)
    return dict(zip(FEATURES, features.tolist(), strict=True)), changes, extractor.aligner(batch).alignment(0, 1)


@given(SENTENCES, SENTENCES)
def test_both_matches_are_the_best(a, b):
    trees = chain(a), chain(b)
    features, _, alignment = examined(*trees)
    plain = brute_force(*(encode(tree, VECTORS) for tree in trees), gap=1)
    assert features["plain_score"] == pytest.approx(plain / len(a + b), abs=1e-4)
    with_roles = alignment.match(*trees).trees
    assert features["match_score"] == pytest.approx(brute_force(*with_roles, gap=Blend().gap) / len(a + b), abs=1e-4)


def clause(agent, patient, passive, negated):
    rows = [(agent, "NOUN", "nsubj"), ("sued", "VERB", "root"), (patient, "NOUN", "obj")]
    if passive:
        rows = [(patient, "NOUN", "nsubj:pass"), ("was", "AUX", "aux:pass"), rows[1], ("by", "ADP", "case")]
        rows.append((agent, "NOUN", "obl:agent"))
    rows[1:1] = [("never", "ADV", "advmod")] * negated
    words, tags, relations = zip(*rows, strict=True)
    heads = [{"root": 0, "case": len(rows)}.get(relation, words.index("sued") + 1) for relation in relations]
    return Tree.from_heads(words, heads, tags=tags, relations=relations, lemmas=words)


CLAUSES = st.tuples(st.permutations(["bank", "tenant"]), st.booleans(), st.booleans())


@given(CLAUSES, CLAUSES)
def test_differences_follow_who_did_what(one, other):
    analyzer = bundled_model(language_of("en")).extractor.analyzer
    _, changes, _ = examined(*(clause(*names, *rest) for names, *rest in (one, other)), analyzer)
    expected = ["negation"] * (one[2] != other[2]) + ["roles"] * (one[0] != other[0])
    assert sorted(change.kind for change in changes if change.likely) == expected


@given(SENTENCES, SENTENCES)
def test_bags_have_a_code_for_each_shared_and_each_lone_lemma(a, b):
    texts = ANALYZER.analyze([chain(a), chain(b), *(chain([noun]) for noun in NOUNS)]).texts
    alone = np.arange(2, 2 + len(NOUNS))
    shared = dict(zip(NOUNS, lemma_bags(texts, alone, alone).codes.tolist(), strict=True))
    expected = sorted(shared[noun] - (noun not in a or noun not in b) for noun in {*a, *b})
    codes, counts = lemma_bags(texts, np.array([0, 1]), np.array([1, 0]))
    assert (codes.tolist(), counts.tolist()) == (expected * 2, [len(expected)] * 2)


@given(SENTENCES, SENTENCES)
def test_bags_may_have_bigrams_too(a, b):
    texts, left = ANALYZER.analyze([chain(a), chain(b)]).texts, np.array([0])
    ours, theirs = (
        {(31 * hash_of(one) + hash_of(other)) * 2 % 2**64 for one, other in pairwise(own)} for own in (a, b)
    )
    bigrams = [code + (code in ours and code in theirs) for code in ours | theirs]
    found = lemma_bags(texts, left, left + 1, with_bigrams=True).codes.tolist()
    assert found == sorted(lemma_bags(texts, left, left + 1).codes.tolist() + bigrams)
