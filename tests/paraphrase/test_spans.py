"""The kernel that quotes a difference, against its plain twin."""

import re
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from treematch.paraphrase._spans import spans_of


def plain_spans(text, offsets, positions, across_hyphens):
    spans = []
    for at, position in enumerate(positions):
        start, end = offsets[position]
        between = text[spans[-1][1] : start] if spans else ""
        is_hyphen = len(between) == 1 and unicodedata.category(between) == "Pd"
        if spans and (position == positions[at - 1] + 1 or (across_hyphens and is_hyphen)):
            start, _ = spans.pop()
        spans.append((start, end))
    return tuple(spans), " … ".join(text[start:end] for start, end in spans)


@given(st.text("aב -־,", max_size=20), st.sets(st.integers(0, 12)), st.booleans())
def test_spans(text, chosen, across_hyphens):
    offsets = [word.span() for word in re.finditer(r"\w+|\S", text)]
    positions = tuple(sorted(chosen.intersection(range(len(offsets)))))
    (found,) = spans_of(text, np.array(offsets, np.int32).reshape(-1, 2), [positions], across_hyphens)
    assert found == plain_spans(text, offsets, positions, across_hyphens)


@pytest.mark.parametrize(("shape", "position"), [((1, 2), 1), ((1, 2), -1), ((1, 1), 0), ((0, 2), 0)])
def test_a_word_that_is_not_there_is_refused(shape, position):
    with pytest.raises(IndexError, match="no word"):
        spans_of("a", np.zeros(shape, np.int32), [(position,)], True)
