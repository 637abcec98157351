"""Tells `partial` from `different` by the match. Models that learned only two labels have nothing else."""

import numpy as np
from numpy.typing import NDArray

from ._scores import held_shares
from .features import Extractor
from .network import Floats

_CONTRADICTIONS = ("match_negations", "match_numbers_changed", "match_antonyms", "roles_core_swapped")
_ADDITIONS = ("match_missing_max", "match_missing_frame_max")
PARTIAL_FEATURES = (*_CONTRADICTIONS, *_ADDITIONS, "match_worst_loss", "match_uncovered_share_min")


def partial_share(extractor: Extractor, features: Floats) -> NDArray[np.float64]:
    """Return how much of one text the other holds, if words were added and none contradict; else 0."""
    *_, loss, uncovered = places = extractor.places(PARTIAL_FEATURES)
    contradictions, additions = places[: len(_CONTRADICTIONS)], places[len(_CONTRADICTIONS) : -2]
    most_loss = extractor.settings.thresholds.contradicting_loss
    return held_shares(features, additions, contradictions, loss, uncovered, most_loss)
