"""Rajkumar and Chitra's classifier (section 4.3): three layers, logistic units, and momentum."""

import numpy as np
from numpy.typing import NDArray

from cwembed.storage import Arrays

Matrix = NDArray[np.float64]

_HIDDEN = 16
_BATCH = 32
_STEPS = 6000
_RATE = 0.1
_MOMENTUM = 0.9
_WEIGHT_DECAY = 10.0  # against the loss summed over the pairs


def affine(inputs: Matrix, weights: Matrix, bias: Matrix) -> Matrix:
    # Not BLAS, whose rounding of a row depends on the rows around it.
    return (inputs[:, None, :] * weights.T.copy()).sum(axis=2) + bias


def softmax(scores: Matrix) -> Matrix:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def forward(network: Arrays, inputs: Matrix) -> tuple[Matrix, Matrix]:
    """Return the hidden units and each class's probability."""
    hidden = 0.5 + 0.5 * np.tanh(0.5 * affine(inputs, network["hidden"], network["hidden_bias"]))
    return hidden, softmax(affine(hidden, network["output"], network["output_bias"]))


def gradients(network: Arrays, inputs: Matrix, targets: Matrix) -> Arrays:
    """Backpropagate the mean cross-entropy against one-hot `targets`."""
    hidden, probabilities = forward(network, inputs)
    output_errors = (probabilities - targets) / len(inputs)
    hidden_errors = output_errors @ network["output"].T * hidden * (1 - hidden)
    return {
        "hidden": inputs.T @ hidden_errors,
        "hidden_bias": hidden_errors.sum(axis=0),
        "output": hidden.T @ output_errors,
        "output_bias": output_errors.sum(axis=0),
    }


def train(inputs: Matrix, targets: Matrix, random: np.random.Generator) -> Arrays:
    """Present the examples in random order, again and again, while the rate and the momentum fall."""
    count, width = inputs.shape
    network = {
        "hidden": random.normal(0, width**-0.5, (width, _HIDDEN)),
        "hidden_bias": np.zeros(_HIDDEN),
        "output": random.normal(0, _HIDDEN**-0.5, (_HIDDEN, targets.shape[1])),
        "output_bias": np.zeros(targets.shape[1]),
    }
    velocities = {name: np.zeros_like(weights) for name, weights in network.items()}
    batches = -(-count // _BATCH)
    epochs = int(np.clip(_STEPS // batches, 10, 500))
    decay = min(_WEIGHT_DECAY / count, 0.01)
    for epoch in range(epochs):
        remaining = 1 - epoch / epochs
        rate, momentum = _RATE * remaining, _MOMENTUM * (0.5 + 0.5 * remaining)
        for batch in np.array_split(random.permutation(count), batches):
            for name, gradient in gradients(network, inputs[batch], targets[batch]).items():
                pull = decay * network[name] if gradient.ndim == 2 else 0
                velocities[name] = momentum * velocities[name] - rate * (gradient + pull)
                network[name] += velocities[name]
    return network
