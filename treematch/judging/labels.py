"""The three labels of the thesis's Appendix B."""

import numpy as np
from numpy.typing import NDArray

LABELS = ("different", "partial", "paraphrase")
PARAPHRASE = LABELS.index("paraphrase")
# What a sure difference leaves of the model's probability. Rules err too, and the pairs keep their order.
_LEFT_BY_VETO = 0.2


def vetoed(probabilities: NDArray[np.float64], has_sure_difference: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Move nearly all to `different` in the rows that have a sure difference."""
    overruled = _LEFT_BY_VETO * probabilities
    overruled[:, LABELS.index("different")] += 1 - _LEFT_BY_VETO
    return np.where(has_sure_difference[:, None], overruled, probabilities)


def ranks_of(probabilities: NDArray[np.float64]) -> NDArray[np.intp]:
    """Return positions in LABELS: a paraphrase from one half up, else the likelier of the other two."""
    different, partial, paraphrase = probabilities.T
    return np.where(paraphrase >= 0.5, 2, partial > different)


def labels_of(probabilities: NDArray[np.float64]) -> list[str]:
    return [LABELS[rank] for rank in ranks_of(probabilities).tolist()]
