"""Arithmetic for the twins of the analysis, the alignment and the features, which work in float64."""

import numpy as np

_ROUNDING = 2e-5


class TooCloseToCall(Exception):
    """A decision that the last bits of a float32 sum would make, and so each instruction set in its own way."""


def exceeds(value, limit):
    """`value > limit`, for a value that was measured on vectors."""
    if abs(value - limit) < _ROUNDING:
        raise TooCloseToCall(f"{value} against {limit}")
    return value > limit


def single(value):
    """Round to float32. A sameness often equals a threshold, and then it counts which of them was rounded."""
    return float(np.float32(value))


def unit(vector):
    return vector / (np.linalg.norm(vector) or 1)


def unit_sum(weights, vectors):
    return unit(np.array(weights) @ np.array(vectors))
