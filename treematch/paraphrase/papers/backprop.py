"""Rajkumar and Chitra's method: six kinds of overlap feature into a backpropagation network."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from cwembed.storage import Arrays, Settings

from ..method import Setup, TreePairs
from . import network, overlap
from .shared import check_features, checked_arrays, per_pair, standardization, standardized
from .wordnet import load_wordnet

_FEATURES = 1


def _features(pairs: TreePairs, workers: int = 1) -> NDArray[np.float64]:
    return per_pair(partial(overlap.features, wordnet=load_wordnet()), pairs, workers)


class Backprop:
    def __init__(self, setup: Setup) -> None:
        if setup.language.code != "en":
            raise ValueError("the backprop method is for English only, since it rests on the English WordNet")
        if setup.encoder is not None:
            raise ValueError("the backprop method uses no word vectors, so it takes no encoder")
        self._setup = setup

    def fit(self, pairs: TreePairs, classes: NDArray[np.intp]) -> None:
        features = _features(pairs, self._setup.workers)
        learned, targets = standardization(features), np.eye(classes.max() + 1)[classes]
        random = np.random.default_rng(self._setup.random_state)
        self._learned = learned | network.train(standardized(features, learned), targets, random)

    def predict_proba(self, pairs: TreePairs) -> NDArray[np.float64]:
        return network.forward(self._learned, standardized(_features(pairs), self._learned))[1]

    def to_arrays(self) -> tuple[Arrays, Settings]:
        return dict(self._learned), {"features": _FEATURES}

    def restore(self, arrays: Arrays, settings: Settings) -> None:
        check_features(settings, _FEATURES)
        width, (hidden, classes) = overlap.WIDTH, arrays["output"].shape
        shapes = {
            "mean": (width,),
            "spread": (width,),
            "hidden": (width, hidden),
            "hidden_bias": (hidden,),
            "output": (hidden, classes),
            "output_bias": (classes,),
        }
        self._learned = checked_arrays(arrays, shapes)
