"""The kernels that turn logits and features into probabilities, against their plain twins."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from plain_judge import plain_scores

from treematch.judging._scores import held_shares, scores, veto
from treematch.judging.learned.model import MIXING

SHARES = st.floats(0, 1)
COLUMN = st.integers(0, 5)


@given(st.lists(st.floats(-80, 80, width=32), min_size=9, max_size=9), st.booleans(), SHARES)
def test_the_scores_of_drawn_logits(logits, is_identical, only_added):
    given = np.array([logits], np.float32), np.array([is_identical], np.float32), np.array([only_added])
    expected = plain_scores(np.array(logits), is_identical, only_added, MIXING)
    for found, own in zip(scores(*given, MIXING), expected, strict=True):
        np.testing.assert_allclose(found[0], own, atol=1e-12)
    with pytest.raises(ValueError, match="do not fit"):
        scores(given[0], given[1][:0], given[2], MIXING)


@given(
    arrays(np.float32, (4, 6), elements=st.sampled_from([0, 0.25, 0.5, 1])),
    st.lists(COLUMN, max_size=3),
    st.lists(COLUMN, max_size=2),
    COLUMN,
    COLUMN,
)
def test_held_shares(features, additions, contradictions, loss, uncovered):
    expected = [
        1 - row[uncovered] if row[additions].any() and not row[contradictions].any() and row[loss] <= 0.25 else 0
        for row in features
    ]
    assert held_shares(features, additions, contradictions, loss, uncovered, 0.25).tolist() == expected
    with pytest.raises(ValueError, match="no column 6"):
        held_shares(features, [*additions, 6], contradictions, loss, uncovered, 0.25)


@given(arrays(np.uint16, 4, elements=st.sampled_from([0, 1, 256])), arrays(float, (4, 6), elements=SHARES))
def test_veto(sure_kinds, numbers):
    probabilities, support, contradictions = numbers[:, :3].copy(), numbers[:, 3:5].copy(), numbers[:, 5].copy()
    alone, expected = probabilities.copy(), numbers.copy()
    for row in np.flatnonzero(sure_kinds):
        expected[row, :3] = 0.2 * numbers[row, :3] + [0.8, 0, 0]
        expected[row, 3:5] = np.minimum(support[row], 0.3 + 0.1 * support[row])
        expected[row, 5] = 0.2 * contradictions[row] + 0.8
    veto(sure_kinds, probabilities, support, contradictions, 0.2, (0.3, 0.1))
    np.testing.assert_allclose(np.column_stack([probabilities, support, contradictions]), expected, atol=1e-12)
    veto(sure_kinds, alone, None, None, 0.2, (0.3, 0.1))
    assert alone.tolist() == probabilities.tolist()
    with pytest.raises(ValueError, match="do not fit"):
        veto(sure_kinds, probabilities, support[1:], contradictions, 0.2, (0.3, 0.1))
