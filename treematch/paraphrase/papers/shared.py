"""What the three methods have in common."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cwembed.storage import Arrays, Settings, TooNewError

from ..._base.parallel import chunked, ordered_map
from ...encoding import RecursiveAutoencoder
from ...trees import Tree
from ..method import Setup, TreePairs

_PAIRS_PER_TASK = 16


def per_pair(function: Callable[[tuple[Tree, Tree]], Any], pairs: TreePairs, workers: int = 1) -> NDArray[np.float64]:
    chunks = ordered_map(lambda chunk: list(map(function, chunk)), chunked(pairs, _PAIRS_PER_TASK), workers)
    return np.array([row for chunk in chunks for row in chunk], dtype=np.float64)


def fitted_autoencoder(setup: Setup, pairs: TreePairs, *, unfolding: bool) -> RecursiveAutoencoder:
    """Return the user's autoencoder as it is, or train one on the pairs' trees over the chosen word vectors."""
    if isinstance(setup.encoder, RecursiveAutoencoder):
        return setup.encoder
    autoencoder = RecursiveAutoencoder(
        setup.encoder, unfolding=unfolding, lang=setup.language.code, random_state=setup.random_state
    )
    return autoencoder.fit(tree for pair in pairs for tree in pair)


def standardization(features: NDArray[np.float64]) -> Arrays:
    spread = features.std(axis=0)
    return {"mean": features.mean(axis=0), "spread": np.where(spread > 1e-9, spread, 1)}


def standardized(features: NDArray[np.float64], learned: Arrays) -> NDArray[np.float64]:
    return (features.reshape(-1, len(learned["mean"])) - learned["mean"]) / learned["spread"]


def check_features(settings: Settings, version: int) -> None:
    if settings["features"] > version:
        raise TooNewError(f"its features have version {settings['features']}")


def checked_arrays(arrays: Arrays, shapes: dict[str, tuple[int, ...]]) -> Arrays:
    """Return the saved arrays that `shapes` names."""
    for name, shape in shapes.items():
        if arrays[name].shape != shape or not np.isfinite(arrays[name]).all():
            raise ValueError(f"{name} must be finite numbers of shape {shape}")
    return {name: arrays[name] for name in shapes}
