"""A small network with several logistic outputs, each of which may be known for only some rows."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cwembed.storage import Arrays

from . import _network

Floats = NDArray[np.float32]

_FARTHEST = 5.0  # standard deviations; what is further out was never learned about
_LEAST_SPREAD = 0.1  # or a feature that is rarely set would count as far out whenever it is
_BATCH = 256


class Training(NamedTuple):
    members: int = 8
    units: int = 32
    steps: int = 1500
    rate: float = 0.004
    decay: float = 1.0
    noise: float = 0.3  # added to the standardised inputs


class Network:
    """One layer of rectified units, and direct links from inputs to outputs."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = {
            name: np.ascontiguousarray(arrays[name], dtype=np.float32)
            for name in ("centres", "scales", "hidden", "output")
        }
        centres, scales, hidden, output = self.arrays.values()
        self.inputs, self.outputs = centres.size, len(output)
        if not (
            centres.shape == scales.shape == (self.inputs,)
            and hidden.shape == (max(len(hidden), 1), self.inputs + 1)
            and output.shape == (max(self.outputs, 1), self.inputs + 1 + len(hidden))
            and all(np.isfinite(array).all() for array in self.arrays.values())
        ):
            raise ValueError("the network's weights do not fit together")

    def predict(self, features: Floats, offsets: ArrayLike = 0) -> NDArray[np.float64]:
        """Return a probability per row and output. `offsets` are added to the first output's logits."""
        if features.shape[1] != self.inputs:
            raise ValueError(f"the network takes {self.inputs} features, not {features.shape[1]}")
        probabilities = np.zeros((len(features), self.outputs))
        probabilities[:, 0] = offsets
        centres, scales, hidden, output = self.arrays.values()
        _network.predict(np.ascontiguousarray(features), centres, scales, _FARTHEST, hidden, output, probabilities)
        return probabilities


class Standardized(NamedTuple):
    """The inputs as the kernel computes them, and the centres and scales that it needs to."""

    inputs: Floats
    centres: Floats
    scales: Floats


def standardized(features: Floats) -> Standardized:
    squashed = np.sign(features) * np.log1p(np.abs(features))
    centres, scales = squashed.mean(axis=0), 1 / np.maximum(squashed.std(axis=0), _LEAST_SPREAD)
    return Standardized(np.clip((squashed - centres) * scales, -_FARTHEST, _FARTHEST), centres, scales)


def fit_network(
    features: Floats,
    targets: NDArray[Any],
    weights: NDArray[Any],
    training: Training,
    seed: int = 0,
    offsets: ArrayLike = 0,
) -> Network:
    """Fit `targets` (probabilities, a column per output) by cross-entropy; a weight of 0 means unknown.

    Several networks are fitted, and laid side by side as one whose logits are their mean.
    """
    inputs, centres, scales = standardized(features)
    inputs = np.column_stack([inputs, np.ones(len(inputs))]).astype(np.float32)
    given = np.zeros(targets.shape, dtype=np.float32)
    given[:, 0] = offsets
    random = np.random.default_rng(seed)
    members = [_fit_member(inputs, given, targets, weights, training, random) for _ in range(training.members)]
    hidden, direct, output = zip(*members, strict=True)
    merged = np.vstack([sum(direct), *output]).T / training.members
    return Network({"centres": centres, "scales": scales, "hidden": np.hstack(hidden).T, "output": merged})


def _fit_member(
    inputs: Floats,
    offsets: Floats,
    targets: NDArray[Any],
    weights: NDArray[Any],
    training: Training,
    random: "np.random.Generator",  # in quotes, since numpy.random is slow to import
) -> list[Floats]:
    """Adam with decoupled weight decay and a rate that falls to zero. Weighty rows are drawn more often."""
    width, outputs = inputs.shape[1], targets.shape[1]
    shapes = (width, training.units), (width, outputs), (training.units, outputs)
    parameters = [(0.3 * random.normal(size=shape) / np.sqrt(shape[0])).astype(np.float32) for shape in shapes]
    hidden, direct, output = parameters
    means, squares = ([np.zeros_like(parameter) for parameter in parameters] for _ in range(2))
    heaviest = weights.max(axis=1, keepdims=True)
    shares, targets = (weights / heaviest).astype(np.float32), targets.astype(np.float32)
    draws = random.choice(len(inputs), (training.steps, _BATCH), p=heaviest[:, 0] / heaviest.sum())
    noise = training.noise * random.standard_normal((16 * _BATCH, width), dtype=np.float32)
    noise[:, -1] = 0
    for step, rows in enumerate(draws, 1):
        start = random.integers(len(noise) - _BATCH)
        batch = inputs[rows] + noise[start : start + _BATCH]
        units = np.maximum(batch @ hidden, 0)
        predicted = 0.5 + 0.5 * np.tanh((batch @ direct + units @ output + offsets[rows]) / 2)
        errors = (predicted - targets[rows]) * shares[rows] / _BATCH
        gradients = batch.T @ (errors @ output.T * (units > 0)), batch.T @ errors, units.T @ errors
        rate = training.rate * (1 - (step - 1) / training.steps)
        for parameter, gradient, mean, square in zip(parameters, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            parameter *= 1 - rate * training.decay
            parameter -= rate / (1 - 0.9**step) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-7)
    return parameters
