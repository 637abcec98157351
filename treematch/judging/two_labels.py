"""Tells `partial` from `different` by the match. Models that learned only two labels have nothing else."""

import numpy as np
from numpy.typing import NDArray

from .features import Extractor
from .network import Floats

_CONTRADICTIONS = ("match_negations", "match_numbers_changed", "match_antonyms", "roles_core_swapped")
_ADDITIONS = ("match_missing_max", "match_missing_frame_max")
PARTIAL_FEATURES = (*_CONTRADICTIONS, *_ADDITIONS, "match_worst_loss", "match_uncovered_share_min")


def partial_share(extractor: Extractor, features: Floats) -> NDArray[np.float64]:
    """Return how much of one text the other holds, if words were added and none contradict; else 0."""

    def any_of(names: tuple[str, ...]) -> NDArray[np.bool_]:
        return np.asarray(np.any([extractor.column(features, name) > 0 for name in names], axis=0))

    replaces = extractor.column(features, "match_worst_loss") > extractor.settings.thresholds.contradicting_loss
    held = 1 - extractor.column(features, "match_uncovered_share_min").astype(np.float64)
    return np.where(any_of(_ADDITIONS) & ~any_of(_CONTRADICTIONS) & ~replaces, held, 0)
