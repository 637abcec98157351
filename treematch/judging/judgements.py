"""What a model says of a run of pairs, and what overrules it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..alignment import Change
from ._scores import veto
from .labels import PARAPHRASE

Indices = NDArray[np.intp]
Numbers = NDArray[np.float64]

MEASURES = ("paraphrase", "support", "similarity")
# What a sure difference leaves of the model's probability. Rules err too, and the pairs keep their order.
_LEFT_BY_VETO = 0.2
# Support is only held below one half, by this start and slope: a text that differs may yet imply the other.
_MOST_SUPPORT = 0.3, 0.15


class Scores(NamedTuple):
    """Each has a row per pair. Only a learned judge gives more than the first."""

    probabilities: Numbers  # of LABELS
    support: Numbers | None = None  # that the left text supports the right, and the right the left
    similarity: Numbers | None = None
    contradiction: Numbers | None = None

    def of(self, measure: str) -> Numbers:
        """Return a number per pair for one of MEASURES."""
        if measure == "paraphrase":
            return self.probabilities[:, PARAPHRASE]
        assert self.support is not None and self.similarity is not None
        return self.support[:, 0] if measure == "support" else self.similarity


class Judgements(NamedTuple):
    """`changes` is empty unless they were asked for."""

    scores: Scores
    sure_kinds: NDArray[np.uint16]  # a bit for each of KINDS
    changes: list[list[Change]]


def vetoed(judgements: Judgements) -> Judgements:
    """In place, move nearly all to `different` in the pairs that have a sure difference. They stay as similar."""
    probabilities, support, _, contradiction = judgements.scores
    veto(judgements.sure_kinds, probabilities, support, contradiction, _LEFT_BY_VETO, _MOST_SUPPORT)
    return judgements
