"""The weights of a Collobert & Weston network, laid out for its kernel."""

from dataclasses import dataclass

import numpy as np

from . import storage
from ._network import Kernel
from .arrays import aligned_zeros

_WORD_RANGE = 0.01


@dataclass(frozen=True)
class Shape:
    dim: int
    ngram: int
    hidden: int


class Weights:
    """score = output · sigmoid(concatenated word vectors @ hidden + bias), with AdaGrad's sums of squares."""

    def __init__(self, words: int, shape: Shape) -> None:
        self.shape = shape
        self.table = aligned_zeros(words, shape.dim)
        self.dense = aligned_zeros(shape.ngram * shape.dim + 2, shape.hidden)
        self.word_squares = np.zeros(words, dtype=np.float32)
        self.dense_squares = aligned_zeros(len(self.dense), shape.hidden)

    def parts(self) -> storage.Arrays:
        """Return views without the padding, by the names that they are saved under."""
        dense = self.dense[:, : self.shape.hidden]
        return {
            "matrix": self.table[:, : self.shape.dim],
            "hidden": dense[:-2],
            "bias": dense[-2],
            "output": dense[-1],
            "word_squares": self.word_squares,
            "dense_squares": self.dense_squares[:, : self.shape.hidden],
        }

    def randomize(self, random: np.random.Generator) -> None:
        parts = self.parts()
        for name, limit in [("matrix", _WORD_RANGE), ("hidden", 5 / len(parts["hidden"]) ** 0.5)]:
            parts[name][...] = (2 * random.random(parts[name].shape, dtype=np.float32) - 1) * limit
        # Around zero a sigmoid is straight, and a straight network can only learn how common each word is.
        # So the units start on the bend, with weights large enough to feel such small word vectors.
        parts["bias"][...] = -2
        parts["output"][...] = 15 / self.shape.hidden**0.5 * (-1) ** np.arange(self.shape.hidden)

    def restore(self, arrays: storage.Arrays) -> None:
        for name, part in self.parts().items():
            if arrays[name].shape != part.shape:
                raise ValueError(f"{name} has shape {arrays[name].shape}, not {part.shape}")
            part[...] = arrays[name]

    def are_finite(self) -> bool:
        return all(np.isfinite(part).all() for part in self.parts().values())

    def kernel(self, corrupted: int) -> Kernel:
        return Kernel(self.table, self.dense, self.shape.dim, self.shape.ngram, self.shape.hidden, corrupted)
