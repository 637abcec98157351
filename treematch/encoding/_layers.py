"""The weights of a recursive autoencoder, and how they learn."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cwembed.arrays import aligned_zeros
from cwembed.storage import Arrays
from cwembed.vectors import Vectors

from ..trees.tree import Tree, packed
from ._recursion import Kernel, merges

_MERGES_PER_BATCH = 256
_MOMENTUM, _SQUARES_MOMENTUM = 0.9, 0.999


class Layers:
    """parent = unit(tanh([left, right] @ encoder + encoder_bias)), and the same from a parent to each child."""

    def __init__(self, dim: int) -> None:
        self.dim = dim
        self.weights = aligned_zeros(4 * dim + 3, dim)
        self.kernel = Kernel(self.weights, dim)

    def parts(self) -> Arrays:
        """Return views without the padding, by the names that they are saved under."""
        dim, rows = self.dim, self.weights[:, : self.dim]
        return {
            "encoder": rows[: 2 * dim],
            "encoder_bias": rows[2 * dim],
            "left_decoder": rows[2 * dim + 1 : 3 * dim + 1],
            "left_decoder_bias": rows[3 * dim + 1],
            "right_decoder": rows[3 * dim + 2 : 4 * dim + 2],
            "right_decoder_bias": rows[4 * dim + 2],
        }

    def randomize(self, random: np.random.Generator) -> None:
        """Start near the sum of the children, so that a phrase begins in the same space as its words."""
        for part in self.parts().values():
            if part.ndim == 2:
                identities = np.tile(np.eye(self.dim), (len(part) // self.dim, 1))
                part[...] = identities + random.normal(0, 0.1 / self.dim**0.5, part.shape)

    def __reduce__(self) -> tuple[Any, ...]:
        return restored_layers, (self.parts(),)


def restored_layers(arrays: Arrays) -> Layers:
    dim = len(arrays["encoder_bias"])
    if arrays["encoder"].shape != (2 * dim, dim):
        raise ValueError(f"the encoder does not have the shape for {dim} dimensions")
    layers = Layers(dim)
    for name, part in layers.parts().items():
        # No trained weight is near this bound, under which sums cannot overflow.
        if arrays[name].shape != part.shape or not (np.abs(arrays[name]) < 1e15).all():
            raise ValueError(f"{name} must be finite numbers of shape {part.shape}")
        part[...] = arrays[name]
    return layers


class Treebank:
    """Training trees as word numbers and merges, with one vector for each different word."""

    def __init__(self, trees: Sequence[Tree], word_vectors: Vectors) -> None:
        numbers: dict[str, int] = {}
        self._words = [
            np.array([numbers.setdefault(word, len(numbers)) for word in tree.words or ()]) for tree in trees
        ]
        self._merges = [merges(packed(tree)) for tree in trees]
        self._vectors = word_vectors.lookup(list(numbers))
        self.merge_count = sum(map(len, self._merges))

    def batches(self, random: np.random.Generator) -> Iterator[tuple[NDArray[np.float32], NDArray[np.int32]]]:
        """Yield the trees in a random order, a few at a time, as the leaf vectors and merges of one forest."""
        order = random.permutation(len(self._words))
        batch_numbers = (np.cumsum([len(self._merges[tree]) for tree in order]) - 1) // _MERGES_PER_BATCH
        for batch in np.split(order, np.flatnonzero(np.diff(batch_numbers)) + 1):
            words = np.concatenate([self._words[tree] for tree in batch])
            sizes = np.array([len(self._words[tree]) for tree in batch])
            children = np.concatenate([self._merges[tree] for tree in batch])
            owner = np.repeat(np.arange(len(batch)), sizes - 1)[:, None]
            size, leaves_before = sizes[owner], (np.cumsum(sizes) - sizes)[owner]
            shift = np.where(children < size, leaves_before, len(words) - size + leaves_before - owner)
            yield self._vectors[words], (children + shift).astype(np.int32)


class Adam:
    """Kingma and Ba's step rule, in place."""

    def __init__(self, weights: NDArray[np.float32]) -> None:
        self._weights = weights
        self._mean, self._square = np.zeros_like(weights), np.zeros_like(weights)
        self._steps = 0

    def step(self, gradient: NDArray[np.float32], rate: float) -> None:
        self._steps += 1
        self._mean += (1 - _MOMENTUM) * (gradient - self._mean)
        self._square += (1 - _SQUARES_MOMENTUM) * (gradient * gradient - self._square)
        unbiased = (1 - _SQUARES_MOMENTUM**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        self._weights -= rate * unbiased * self._mean / (np.sqrt(self._square) + 1e-9)
