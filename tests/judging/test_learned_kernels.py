"""The learned judge's kernels against their plain twins."""

import os
import subprocess
import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_evidence import PlainEvidence, open_changes
from plain_judge import PlainNetwork
from sentence_pairs import CASES, Case, fixed_cases
from twinned import explained, plain_aligner, unless_too_close

from treematch.alignment import AlignmentSettings, Sameness
from treematch.judging import Extractor, LearnedJudge, bundled_model
from treematch.judging.learned import TELLING_LOSS, Stage, WordRows, gathered, quantized
from treematch.languages import language_of

LEFT, RIGHT = np.array([0]), np.array([1])
ROWS = {"the": 0, "be": 1, "not": 2, "לא": 2, "ה": 0}
NAMES = ["words_cosine", "match_score", "match_missing_max"]


def check_evidence(case):
    kernel = Extractor(case.analyzer, NAMES, case.settings).kernel(case.analyzer.analyze(case.sides))
    found, twin = gathered(kernel, WordRows(ROWS), LEFT, RIGHT), PlainEvidence(plain_aligner(case), ROWS)
    np.testing.assert_array_equal(found.neighbours, twin.neighbours)
    np.testing.assert_array_equal(found.ids, twin.ids)
    np.testing.assert_allclose(found.words, twin.words, atol=1)
    np.testing.assert_allclose(found.contrasts, twin.contrasts, atol=1)


@settings(max_examples=150)
@given(CASES)
def test_the_evidence_of_drawn_pairs(case):
    unless_too_close(check_evidence, case)


@cache
def exact_weights(width, hidden):
    """Return random weights whose sums need no rounding in float32, so that every instruction set must agree."""
    random = np.random.default_rng(width)
    shapes = {
        Stage.WORD: (width, 144),
        Stage.CONTEXT: (width, 5 * width),
        Stage.COMPARISON: (width, 4 * width + 32),
        Stage.PHRASE: (width, 5 * width),
        Stage.LOSS: (1, width),
        Stage.TOTALS: (width, len(NAMES)),
        Stage.SIDE: (hidden, 7 * width + 4),
        Stage.ANSWER: (3, hidden),
        Stage.BOTH: (width, 2 * hidden),
        Stage.VERDICT: (3, width),
    }

    def drawn(shape):
        matrix = random.integers(-127, 128, shape)
        matrix[:, 0] = 127  # which makes the row's scale a power of two
        return matrix / 1024

    layers = {stage: (drawn(shape), random.integers(-8, 9, shape[0]) / 8) for stage, shape in shapes.items()}
    return quantized(layers, drawn((170, width)), np.zeros(len(NAMES)), np.ones(len(NAMES)))


def judged_with_twin(model, case):
    batch = model.extractor.analyzer.analyze(case.sides)
    evidence = gathered(model.extractor.with_names(model.input_names).kernel(batch), WordRows(model.rows), LEFT, RIGHT)
    twin = PlainNetwork(model.arrays, evidence)
    judged = model.kernel(batch).judge(LEFT, RIGHT, with_changes=True)
    return judged, twin.logits if evidence.mirrored[0] else twin.logits[[1, 0, 2]], twin.losses


def check_network(case, shape):
    model = LearnedJudge(Extractor(case.analyzer, NAMES, case.settings), exact_weights(*shape), ROWS)
    judged, logits, losses = judged_with_twin(model, case)
    np.testing.assert_allclose(judged.logits[0], logits.ravel(), atol=0.02)  # a mean may still round either way
    aligner = plain_aligner(case)
    by_word = dict(zip(aligner.judged.likeness.words, losses, strict=True))
    expected = aligner.changes(open_changes(aligner, by_word, TELLING_LOSS))
    assert [change[:5] for change in judged.changes[0]] == [change[:5] for change in expected]
    sides = aligner.sides[::-1] if aligner.mirrored else aligner.sides
    for change in judged.changes[0]:
        places = [side.places[side.given[at]] for side, own in zip(sides, change[3:5], strict=True) for at in own]
        assert change.loss <= max(by_word.get(place, 0) for place in places) + 1e-4
    assert all(change.loss >= TELLING_LOSS for change in judged.changes[0][len(aligner.changes()) :])


@settings(max_examples=100)
@given(CASES, st.sampled_from([(16, 48), (64, 128), (80, 16)]))
def test_the_network_and_the_reasons_of_drawn_pairs(case, shape):
    unless_too_close(lambda case: check_network(case, shape), replace(case, is_made_up=False))


@pytest.mark.parametrize("lang", ["en", "he"])
def test_the_bundled_networks(lang):
    gaps = []
    for case in fixed_cases(lang)[::4]:
        judged, logits, _ = judged_with_twin(bundled_model(language_of(lang)), case)
        gaps.append(abs(judged.logits[0] - logits.ravel()).max())
    assert np.median(gaps) < 1e-3 and max(gaps) < 0.2  # one activation that rounds the other way shows in the end


@pytest.mark.skipif("TREEMATCH_SIMD" in os.environ, reason="one instruction set was chosen")
@pytest.mark.parametrize("level", ["portable", "avx2"])
def test_other_instruction_sets(level):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", __file__, "-k", "the_network"]
    result = subprocess.run(command, env={**os.environ, "TREEMATCH_SIMD": level}, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_weights_that_do_not_fit_are_refused():
    case = fixed_cases("en")[0]
    inputs, whole = Extractor(case.analyzer, NAMES), exact_weights(16, 48)
    batch = case.analyzer.analyze(case.sides)
    for name, array in whole.items():
        with pytest.raises(ValueError, match=r"shape|fit|other word|features"):
            LearnedJudge(inputs, whole | {name: array[:-1]}, ROWS).judge(batch, LEFT, RIGHT)
    with pytest.raises(ValueError, match="other words"):
        LearnedJudge(inputs, whole, {"the": 9}).judge(batch, LEFT, RIGHT)


NAMES_IN_TWO_SCRIPTS = [
    ("לינדסי", "Lindsey"),
    ("קוואנו", "Kavanaugh"),
    ("בבוסטון", "Boston"),
    ("מקסיקו", "Mexico"),
    ("צ'רצ'יל", "Churchill"),
    ("פילדלפיה", "Philadelphia"),
]
WITH_SOUNDS = AlignmentSettings(Sameness(sounds_alike=0.9))


@pytest.mark.parametrize("hebrew", [hebrew for hebrew, _ in NAMES_IN_TWO_SCRIPTS])
def test_a_name_meets_its_own_sound_and_no_other(hebrew):
    for own, english in NAMES_IN_TWO_SCRIPTS:
        case = Case("he", (f"ראינו את {hebrew} אתמול", f"ראינו את {english} אתמול"), True, settings=WITH_SOUNDS)
        changes = explained(case).changes
        assert changes == plain_aligner(case).changes()
        assert (explained(case).features["words_unsaid_min"] < 0.3) == (own == hebrew)


@settings(max_examples=200)
@given(st.text("אבגהוכמסר'", min_size=2, max_size=6), st.text("abcghmrsvx", min_size=2, max_size=6), st.booleans())
def test_the_sounds_of_drawn_words(hebrew, english, is_name):
    sides = f"ראינו את {hebrew} אתמול", f"ראינו את {english.title() if is_name else english} אתמול"
    unless_too_close(check_evidence, Case("he", sides, True, settings=WITH_SOUNDS))
