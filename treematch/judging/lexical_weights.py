"""What single words say about a pair: in a given corpus, some can go missing without harm, and others cannot."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cwembed.storage import Arrays

from .regression import fit_logistic_regression

# How much more freely the words' weights are fitted than the features'; from cross-validation on MSRP train.
_WORD_SCALE = 2.0
_INVERSE_PENALTY = 0.03


class Bags(NamedTuple):
    """For each pair, a code for every lemma that both texts have, and another for every lemma that one has."""

    codes: NDArray[np.uint64]
    counts: NDArray[np.intp]

    @classmethod
    def join(cls, parts: Sequence["Bags"]) -> "Bags":
        return cls(np.concatenate([part.codes for part in parts]), np.concatenate([part.counts for part in parts]))

    def owners(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(len(self.counts)), self.counts)


class LexicalWeights:
    """A weight for each code, which is added to the logit of "paraphrase"."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self._codes, self._weights = arrays["codes"].astype(np.uint64), arrays["weights"]
        if not (self._codes.shape == self._weights.shape == (max(self._codes.size, 1),)):
            raise ValueError("the words' weights do not fit their codes")

    def totals(self, bags: Bags) -> NDArray[Any]:
        places = np.searchsorted(self._codes, bags.codes).clip(max=len(self._codes) - 1)
        return np.bincount(bags.owners(), self._weights[places] * (self._codes[places] == bags.codes), len(bags.counts))


def fit_lexical_weights(bags: Bags, inputs: NDArray[Any], same: NDArray[np.bool_]) -> LexicalWeights:
    """Fit the weights by logistic regression beside the standardised features, to add only what those miss."""
    import scipy.sparse

    codes, columns = np.unique(bags.codes, return_inverse=True)
    words = scipy.sparse.csr_matrix((np.full(len(columns), _WORD_SCALE), (bags.owners(), columns)))
    both = scipy.sparse.hstack([words, scipy.sparse.csr_matrix(inputs)], format="csr")
    regression = fit_logistic_regression(both, same, _INVERSE_PENALTY)
    weights = _WORD_SCALE * regression.coef_[0, : len(codes)]
    return LexicalWeights({"codes": codes, "weights": weights.astype(np.float32)})
