"""Stanovsky's (2012) method: autoencode both trees, find their least match, and threshold its score."""

import numpy as np
from numpy.typing import NDArray

from cwembed.storage import Arrays, Settings, nested, unnested

from ...encoding import autoencoder, encode
from ...matching.search import Searcher
from ...trees import Tree
from ..method import Setup, TreePairs
from .shared import check_features, checked_arrays, fitted_autoencoder, per_pair
from .threshold import Threshold, fit_threshold

_FEATURES = 1


class TreeMatch:
    """The score is divided by the pair's leaves, unless the option `per_leaf` is false, as in the thesis."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._per_leaf = bool(setup.options.get("per_leaf", True))

    def _score(self, pair: tuple[Tree, Tree]) -> float:
        left, right = (encode(tree, self._autoencoder) for tree in pair)
        score = Searcher()([(left, right)])[0].score
        return score / (left.n_leaves + right.n_leaves) if self._per_leaf else score

    def fit(self, pairs: TreePairs, classes: NDArray[np.intp]) -> None:
        self._autoencoder = fitted_autoencoder(self._setup, pairs, unfolding=False)
        scores = per_pair(self._score, pairs, self._setup.workers)
        # The first threshold finds paraphrases; with three classes, a second divides the rest.
        self._thresholds = [
            fit_threshold(scores[classes <= top], classes[classes <= top] == top) for top in range(classes.max(), 0, -1)
        ]

    def predict_proba(self, pairs: TreePairs) -> NDArray[np.float64]:
        scores = per_pair(self._score, pairs)
        columns, rest = [], np.ones(len(scores))
        for threshold in self._thresholds:
            columns.append(rest * threshold.below(scores))
            rest = rest - columns[-1]
        return np.column_stack([rest, *reversed(columns)])

    def to_arrays(self) -> tuple[Arrays, Settings]:
        arrays, encoder = autoencoder.to_arrays(self._autoencoder)
        settings = {"features": _FEATURES, "autoencoder": encoder, "per_leaf": self._per_leaf}
        return nested("autoencoder", arrays) | {"thresholds": np.array(self._thresholds)}, settings

    def restore(self, arrays: Arrays, settings: Settings) -> None:
        check_features(settings, _FEATURES)
        self._autoencoder = autoencoder.from_arrays(unnested("autoencoder", arrays), settings["autoencoder"])
        self._per_leaf = settings["per_leaf"]
        rows = checked_arrays(arrays, {"thresholds": (len(arrays["thresholds"]), 2)})["thresholds"]
        self._thresholds = [Threshold(*row) for row in rows.tolist()]
