"""The judge's weights, from floats to the bytes that the kernel multiplies."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from cwembed.storage import Arrays

from ..network import Floats
from ._network import Stage, Weights

STEPS = 32  # of a byte in an activation of 1, as in _network.pyx
_OUTPUT_BLOCK = 16
_LARGEST_WEIGHT = 127


def _in_bytes(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Give each row a scale of its own."""
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / _LARGEST_WEIGHT
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales.astype(np.float32)


def quantized(layers: Mapping[Stage, tuple[Floats, Floats]], table: Floats, means: Floats, scales: Floats) -> Arrays:
    """A layer is its weights, as (outputs, inputs), and its biases. Its inputs are bytes divided by STEPS."""
    arrays: Arrays = {"feature_means": means.astype(np.float32), "feature_scales": scales.astype(np.float32)}
    arrays["table"], arrays["table_scales"] = _in_bytes(table)
    for stage, (matrix, biases) in layers.items():
        name, padding = stage.name.lower(), -len(matrix) % _OUTPUT_BLOCK
        rounded, own_scales = _in_bytes(np.pad(matrix, [(0, padding), (0, -matrix.shape[1] % 4)]))
        arrays[f"{name}_weights"] = np.ascontiguousarray(rounded.reshape(len(rounded), -1, 4).transpose(1, 0, 2))
        arrays[f"{name}_scales"] = own_scales / STEPS
        arrays[f"{name}_biases"] = np.pad(biases, (0, padding)).astype(np.float32)
    return arrays


def loaded(arrays: Arrays) -> Weights:
    layers = [
        tuple(arrays[f"{stage.name.lower()}_{part}"] for part in ("weights", "scales", "biases")) for stage in Stage
    ]
    table = arrays["table"] * arrays["table_scales"][:, None]
    return Weights(layers, table, arrays["feature_means"], arrays["feature_scales"])
