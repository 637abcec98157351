"""Socher et al.'s (2011) method: an unfolding autoencoder, pooled node distances, and a softmax layer."""

import numpy as np
from numpy.typing import NDArray

from cwembed.storage import Arrays, Settings, nested, unnested

from ...encoding import autoencoder, encode
from ...judging.regression import fit_logistic_regression
from ...trees import Tree
from ..method import Setup, TreePairs
from . import pooling
from .network import affine, softmax
from .shared import check_features, checked_arrays, fitted_autoencoder, per_pair, standardization, standardized

_FEATURES = 1
_INVERSE_PENALTY = 0.3
# The grid's many cells each say little, so they are shrunk, which penalises their weights more.
_GRID_SCALE = 0.1


class DynamicPooling:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup

    def _features(self, pair: tuple[Tree, Tree]) -> NDArray[np.float64]:
        return pooling.features(encode(pair[0], self._autoencoder), encode(pair[1], self._autoencoder))

    def fit(self, pairs: TreePairs, classes: NDArray[np.intp]) -> None:
        self._autoencoder = fitted_autoencoder(self._setup, pairs, unfolding=True)
        features = per_pair(self._features, pairs, self._setup.workers)
        learned = standardization(features)
        learned["spread"][: pooling.CELLS] /= _GRID_SCALE
        fitted = fit_logistic_regression(standardized(features, learned), classes, _INVERSE_PENALTY)
        weights, bias = fitted.coef_, fitted.intercept_
        if len(bias) == 1:  # for two classes, scikit-learn keeps only the second one's score
            weights, bias = np.vstack([0 * weights, weights]), np.append(0, bias)
        self._learned = learned | {"weights": weights.T, "bias": bias}

    def predict_proba(self, pairs: TreePairs) -> NDArray[np.float64]:
        inputs = standardized(per_pair(self._features, pairs), self._learned)
        return softmax(affine(inputs, self._learned["weights"], self._learned["bias"]))

    def to_arrays(self) -> tuple[Arrays, Settings]:
        arrays, encoder = autoencoder.to_arrays(self._autoencoder)
        return nested("autoencoder", arrays) | self._learned, {"features": _FEATURES, "autoencoder": encoder}

    def restore(self, arrays: Arrays, settings: Settings) -> None:
        check_features(settings, _FEATURES)
        self._autoencoder = autoencoder.from_arrays(unnested("autoencoder", arrays), settings["autoencoder"])
        width, classes = pooling.WIDTH, len(arrays["bias"])
        shapes = {"mean": (width,), "spread": (width,), "weights": (width, classes), "bias": (classes,)}
        self._learned = checked_arrays(arrays, shapes)
