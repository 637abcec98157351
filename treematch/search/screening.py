"""Spares the model the candidates that it would all but surely reject."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..analysis import AnalyzedBatch
from ..languages import Language
from ..parsing.batch import sentence_spans
from ..passages import may_have_several
from . import _screening
from .copies import Indices

# For each pair, the lexical weight that a text lacks of the other beyond the usual share; infinite if values clash.
Gaps = NDArray[np.float64]

_USUAL_SHARE = 0.2
# Of the pairs that the default model accepts in its training sets, about one in 2,000 has a gap over the first.
_WIDEST_GAPS = (1.4, 2.0, 3.0, 4.5)
_SAMPLE = 512
_WORTH_JUDGING = 3  # accepted pairs in a sample


class Screen(NamedTuple):
    """Which signs rule a pair out."""

    by_values: bool  # a number, date or identifier has given way to another
    by_coverage: bool  # too many words have nothing like them in the other text


def sentence_counts(texts: Sequence[str], language: Language) -> Indices:
    longer = [at for at, text in enumerate(texts) if may_have_several(text)]
    spans = sentence_spans([texts[at] for at in longer], language) if longer else ()
    owners = np.array([longer[owner] for owner, _, _ in spans], np.int64)
    return np.maximum(np.bincount(owners, minlength=len(texts)), 1)


def gaps_between(batch: AnalyzedBatch, sentences: Indices, left: Indices, right: Indices, screen: Screen) -> Gaps:
    """`sentences` counts those of each text. Their gaps add up as independent errors do."""
    gaps = np.zeros(len(left))
    if screen.by_values:
        gaps[_screening.clashes(batch.texts, left, right)] = np.inf
    if screen.by_coverage:
        others = np.flatnonzero(gaps == 0)
        left, right = left[others], right[others]
        total, missing = _screening.weights(batch.texts, left, right).T
        gaps[others] = (missing - _USUAL_SHARE * total) / np.sqrt(2 * (sentences[left] + sentences[right]))
    return gaps


def widest_gap(gaps: Gaps, are_accepted: Callable[[Indices], NDArray[np.bool_]]) -> float:
    """Return the widest gap that is worth judging, by trying samples of the pairs, which are named by position.

    That depends on the collection: the model accepts questions and headlines that share few words, but seldom prose.
    """
    for narrower, wider in pairwise(_WIDEST_GAPS):
        between = np.flatnonzero((gaps > narrower) & (gaps <= wider))
        if len(between) > _SAMPLE:
            sample = between[np.arange(_SAMPLE) * len(between) // _SAMPLE]
            if are_accepted(sample).sum() < _WORTH_JUDGING:
                return narrower
    return _WIDEST_GAPS[-1]
