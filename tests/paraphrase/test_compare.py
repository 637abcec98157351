import copy
import dataclasses
import gc
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from treematch import Tree, compare, compare_pairs, match_score, parse, score_pairs
from treematch.alignment import Blend
from treematch.analysis import AnalyzedBatch

PAIRS = [
    ("The bank sued the tenant", "The tenant was sued by the bank"),
    ("הממשלה אישרה את התקציב", "הממשלה לא אישרה את התקציב"),
    ("Prices rose 4% in May.", "In May, prices fell by four percent"),
]
WORDS = "the a not no Ann Bo and sued was by of to forty 40 hundred - : ? U.N. rose fell who it ב ה לא על ידי שני"
TEXTS = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=14).map(" ".join) | st.text(max_size=30).map(
    "x {}".format
)


@given(TEXTS, TEXTS, st.sampled_from(["en", "he"]))
def test_any_texts_give_a_consistent_symmetric_comparison(a, b, lang):
    found, mirror = compare(a, b, lang=lang), compare(b, a, lang=lang)
    assert found.probabilities == mirror.probabilities
    assert sum(found.probabilities.values()) == pytest.approx(1)
    assert min(found.probabilities.values()) >= 0
    assert (found.label == "paraphrase") == (found.probability >= 0.5)
    assert found.probability == score_pairs([(a, b)], lang=lang)[0]
    assert set(found.alignment) == {(i, j) for j, i in mirror.alignment}
    assert found.match.score == pytest.approx(match_score(*found.match.trees, found.match.pairs, Blend().gap), abs=1e-5)
    for difference in found.differences:
        assert difference.left_positions or difference.right_positions
        assert all(piece in a for piece in difference.left_text.split(" … "))
        assert all(piece in b for piece in difference.right_text.split(" … "))
    assert json.loads(json.dumps(found.to_dict()))["label"] == found.label


def test_results_depend_neither_on_the_batch_nor_on_workers():
    alone = [compare(*pair).probability for pair in PAIRS]
    assert score_pairs(PAIRS * 400, workers=2).tolist() == alone * 400
    assert score_pairs(pd.DataFrame(PAIRS, index=[2, 0, 1])).tolist() == score_pairs(np.array(PAIRS)).tolist() == alone
    assert [found.probability for found in compare_pairs(iter(PAIRS), workers=2)] == alone
    assert score_pairs([]).shape == (0,)


def test_spelling_variants_change_nothing():
    plain = compare('He said "I don\'t know" at the café', "He said he knew at the café")
    assert (
        compare("He said “I don’t\u00a0know” at the cafe\u0301\u200e", plain.texts[1]).probability == plain.probability
    )


def test_trees_are_compared_like_their_texts():
    a, b = PAIRS[0]
    assert compare(parse(a), b).probability == pytest.approx(compare(a, b).probability)
    found = compare(Tree.from_brackets("(S (NP The gate) (VP is not locked))"), "The gate is locked")
    assert [difference[:2] for difference in found.differences] == [("negation", "not")]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (("", "a"), "blank"),
        ((float("nan"), "a"), "blank"),
        ("ab", "two items"),
        (("a", 3), "got int"),
        (("a " * 2001, "a"), "2,001 words"),
        (("Это по-русски", "a"), "script"),
        ((Tree([-1]), "a"), "no words"),
    ],
)
def test_bad_pairs_are_named_or_skipped(bad, cause):
    with pytest.raises(ValueError, match=f"pair 1: .*{cause}"):
        score_pairs([PAIRS[0], bad])
    with pytest.warns(UserWarning, match="skipped 1 of 3"):
        assert np.isnan(score_pairs([PAIRS[0], bad, PAIRS[1]], errors="skip")).tolist() == [False, True, False]


def test_the_longest_texts_are_compared():
    words = np.random.default_rng(0).choice(WORDS.split()[:20], 1990).tolist()
    assert 0 <= compare(" ".join(words), " ".join(words[::-1])).probability < 1


@pytest.mark.parametrize("pair", [*PAIRS, ("It rained. The bank sued her.", "She was sued by the bank. It rained.")])
def test_what_is_made_when_it_is_read_is_there_in_every_copy(pair):
    expected = compare(*pair).to_dict()
    for copied in (copy.copy, copy.deepcopy, dataclasses.replace, lambda one: pickle.loads(pickle.dumps(one))):
        assert copied(list(compare_pairs([PAIRS[0], pair]))[1]).to_dict() == expected
    found = compare(*pair)
    assert found.match is found.match
    assert not hasattr(found, "matches")


def test_a_match_is_the_same_however_late_it_is_read_and_keeps_no_other_pair():
    def batches():
        gc.collect()
        return sum(type(one) is AnalyzedBatch for one in gc.get_objects())

    at_once = [one.to_dict() for one in compare_pairs(PAIRS * 2)]
    before, kept = batches(), list(compare_pairs(PAIRS * 2))
    assert batches() == before
    assert [one.to_dict() for one in kept] == at_once


def test_a_verdict_does_not_depend_on_earlier_calls_or_other_threads():
    pairs = [*PAIRS, ("word " * 300, "other word " * 100), ("Yes", "No"), (PAIRS[0][0], PAIRS[1][0])]
    expected = [one.to_dict() for one in compare_pairs(pairs)]
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(lambda pair: compare(*pair).to_dict(), (pairs + pairs[::-1]) * 3))
    assert found == (expected + expected[::-1]) * 3


def test_a_comparison_prints_and_pickles():
    found = compare("The <b> gate is locked", "The <b> gate is not locked")
    assert "negation" in repr(found)
    assert "<b>" not in found.to_html() + found._repr_html_()
    assert str(pickle.loads(pickle.dumps(found))) == str(found)


def test_comparing_does_not_import_scikit_learn():
    code = "import sys, treematch; treematch.compare('a b', 'a c'); print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
