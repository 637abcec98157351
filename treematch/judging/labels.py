"""The three labels of the thesis's Appendix B."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

LABELS = ("different", "partial", "paraphrase")
PARAPHRASE = LABELS.index("paraphrase")


def _rank(different: Any, partial: Any, paraphrase: Any) -> Any:
    """A paraphrase from one half up, else the likelier of the other two; of numbers or of arrays."""
    return PARAPHRASE * (paraphrase >= 0.5) + ((paraphrase < 0.5) & (partial > different))


def ranks_of(probabilities: NDArray[np.float64]) -> NDArray[np.intp]:
    """Return positions in LABELS."""
    return _rank(*probabilities.T)


def labels_of(probabilities: NDArray[np.float64]) -> list[str]:
    return [LABELS[_rank(*row)] for row in probabilities.tolist()]
