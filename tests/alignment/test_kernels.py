"""Likeness, the role-aware vectors, the links and the changes against their plain twins."""

import numpy as np
import pytest
from hypothesis import given, settings
from sentence_pairs import CASES, Case, fixed_cases, pairs_about_facts
from twinned import explained, plain_aligner, unless_too_close

from treematch import best_match
from treematch.alignment import AlignmentSettings, Blend


def check_alignment(case):
    _, changes, found, match = explained(case)
    twin = plain_aligner(case)
    trees, links = twin.shown([(pair.left, pair.right) for pair in match.pairs])
    for ours, theirs in zip(match.trees, trees, strict=True):
        assert ours.parents.tolist() == theirs.parents.tolist()
        np.testing.assert_allclose(ours.vectors, theirs.vectors, atol=2e-6)
    assert match.score == pytest.approx(best_match(*trees, gap=case.settings.blend.gap).score, rel=1e-5, abs=1e-5)
    assert found.links == links
    assert changes == twin.changes()


@settings(max_examples=500)
@given(CASES)
def test_drawn_pairs(case):
    unless_too_close(check_alignment, case)


@pytest.mark.parametrize("lang", ["en", "he"])
def test_fixed_pairs(lang):
    for case in fixed_cases(lang):
        check_alignment(case)


@pytest.mark.parametrize("lang", ["en", "he"])
def test_pairs_about_facts(lang):
    for sides in pairs_about_facts(lang)[1::3]:
        check_alignment(Case(lang, sides))


def test_the_limit_on_iterations_is_read_from_the_record():
    hardest = max(fixed_cases("en"), key=lambda case: explained(case).match.iterations)
    hurried = Case("en", hardest.sides, settings=AlignmentSettings(blend=Blend(max_iterations=1)))
    assert explained(hurried).match.iterations <= 1 < explained(hardest).match.iterations
