"""Moves Hebrew word vectors into the English space, by a glossary, a rotation and translated sentences."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from scipy.linalg import orthogonal_procrustes

import cwembed
from treematch.encoding.weighted import frequency_weights

from ..common.distil import TunedVectors
from ..common.teachers import Matrix, unit
from ..en.vectors import tokens

_LATER_TRANSLATION = 0.6  # weighs this much of the one before
_TEMPERATURE = 0.07


class EnglishSums:
    def __init__(self, vectors: cwembed.Vectors) -> None:
        self._vectors, self._weights = vectors, frequency_weights(vectors.frequencies)

    def sum(self, text: str) -> Matrix:
        words = tokens(text)
        rows = self._vectors.rows(words)
        return np.where(rows >= 0, self._weights[rows], 1) @ self._vectors.lookup(words)

    def gloss(self, translations: Sequence[str]) -> Matrix:
        """Return a vector between the translations' own, which is as long as they are."""
        weights = _LATER_TRANSLATION ** np.arange(len(translations))
        lengths = [np.linalg.norm(self._vectors.lookup(tokens(text)), axis=1).max() for text in translations]
        direction = unit(weights[None] @ unit(np.array([self.sum(text) for text in translations])))[0]
        return direction * np.average(lengths, weights=weights)


def glossed(english: EnglishSums, glossary: Mapping[str, Sequence[str]], words: Sequence[str], dim: int) -> Matrix:
    """Return each word's gloss, or zeros."""
    rows = [english.gloss(glossary[word]) if word in glossary else np.zeros(dim) for word in words]
    return np.array(rows, dtype=np.float32)


def rotated(own: Matrix, glosses: Matrix, gloss_share: float) -> Matrix:
    """Turn all the vectors towards the glosses, and mix those that have one with it."""
    lengths = np.linalg.norm(glosses, axis=1, keepdims=True)
    has_gloss = lengths[:, 0] > 0
    turned = unit(own) @ orthogonal_procrustes(unit(own[has_gloss]), unit(glosses[has_gloss]))[0]
    lengths[~has_gloss] = np.median(lengths[has_gloss])
    return (unit(gloss_share * unit(glosses) + (1 - gloss_share) * turned) * lengths).astype(np.float32)


def tuned_on_translations(
    start: Matrix,
    weights: Matrix,
    texts: Sequence[Sequence[int]],
    targets: Matrix,
    epochs: int = 3,
    rate: float = 0.006,
    anchor: float = 3.0,
    batch: int = 256,
) -> Matrix:
    """Draw the weighted sum of each text, given as rows of `start`, to its translation's and away from the others."""
    tuned, wanted = TunedVectors(start, weights, rate), torch.tensor(unit(targets))
    random = np.random.default_rng(0)
    for _ in range(epochs):
        for rows in np.array_split(random.permutation(len(texts)), -(-len(texts) // batch)):
            sums, drift = tuned.sums_and_drift([texts[row] for row in rows])
            cosines = sums @ wanted[rows].T
            confusion = torch.nn.functional.cross_entropy(cosines / _TEMPERATURE, torch.arange(len(rows)))
            tuned.step(confusion - cosines.diagonal().mean() + anchor * drift)
    return tuned.matrix()
