"""A learned threshold on a score, with a probability that crosses one half there."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Threshold(NamedTuple):
    score: float
    slope: float

    def below(self, scores: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return the probability of the class that lies below the threshold."""
        return 0.5 + 0.5 * np.tanh(0.5 * self.slope * (self.score - scores))


def fit_threshold(scores: NDArray[np.float64], is_below: NDArray[np.bool_]) -> Threshold:
    """Take the threshold with the fewest errors, then the logistic slope with the least log loss."""
    values, places = np.unique(scores, return_inverse=True)
    spread = float(scores.std()) or 1.0
    # Halfway between neighbours. The lowest lets only a score of 0, that of equal texts, through.
    cuts = (np.append(0, values) + np.append(values, values[-1] + spread)) / 2
    gains = np.append(0, np.cumsum(np.bincount(places, weights=np.where(is_below, 1, -1))))
    first = int(values[0] == 0)
    best = first + np.flatnonzero(gains[first:] == gains[first:].max())
    cut = float(cuts[best[len(best) // 2]])
    margins = np.where(is_below, cut - scores, scores - cut)
    slopes = np.geomspace(0.01, 10, 200) / spread
    losses = [np.logaddexp(0, -slope * margins).sum() for slope in slopes]
    return Threshold(cut, float(slopes[np.argmin(losses)]))
