"""Two ways to align single words, at the search's own prices: its distance for a paired word, else the gap."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from treematch.matching import Pair


def greedy(left, right, gap):
    """Pair the nearest two free words, again and again."""
    distances, pairs = cdist(left, right), []
    while distances.min() < gap:
        row, column = np.unravel_index(distances.argmin(), distances.shape)
        pairs.append(Pair(row, column, distances[row, column]))
        distances[row] = distances[:, column] = np.inf
    return pairs


def hungarian(left, right, gap):
    """Return the best one-to-one pairs of words."""
    distances = cdist(left, right)
    cells = zip(*linear_sum_assignment(np.minimum(distances, gap)), strict=True)
    return [Pair(row, column, distances[row, column]) for row, column in cells if distances[row, column] < gap]
