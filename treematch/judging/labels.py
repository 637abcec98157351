"""The three labels of the thesis's Appendix B."""

import numpy as np
from numpy.typing import NDArray

LABELS = ("different", "partial", "paraphrase")
PARAPHRASE = LABELS.index("paraphrase")


def ranks_of(probabilities: NDArray[np.float64]) -> NDArray[np.intp]:
    """Return positions in LABELS: a paraphrase from one half up, else the likelier of the other two."""
    different, partial, paraphrase = probabilities.T
    return np.where(paraphrase >= 0.5, 2, partial > different)


def labels_of(probabilities: NDArray[np.float64]) -> list[str]:
    return [LABELS[rank] for rank in ranks_of(probabilities).tolist()]
