"""What a user's labels add to a logit of the bundled judge: a logistic regression whose prior is to add nothing."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cwembed import storage

from ..judgements import Numbers
from ..lexical_weights import Bags, LexicalWeights

_FARTHEST = 5.0  # standard deviations; what is further out was never learned about
_LEAST_SPREAD = 0.1  # or a feature that is rarely set would count as far out whenever it is
# The prior's standard deviation for each kind of weight; from cross-validation on MSRP train and on Quora.
_OWN_LOGIT, _OTHER_LOGITS, _FEATURES, _WORDS, _BIAS = 1.4, 0.35, 0.1, 0.26, 1.7


class Inputs(NamedTuple):
    """A row for each pair. The first of the `logits` is the one to correct."""

    logits: Numbers
    features: NDArray[np.float32]
    bags: Bags

    def numbers(self) -> Numbers:
        return np.hstack([self.logits, np.sign(self.features) * np.log1p(np.abs(self.features))])


def _standardized(numbers: Numbers, centres: Numbers, spreads: Numbers) -> Numbers:
    return np.clip((numbers - centres) / spreads, -_FARTHEST, _FARTHEST)


class Correction:
    def __init__(self, arrays: storage.Arrays) -> None:
        self.arrays = arrays
        self._centres, self._spreads, self._weights = arrays["centres"], arrays["spreads"], arrays["weights"]
        self._bias, self._words = arrays["bias"].item(), LexicalWeights(storage.unnested("words", arrays))
        self.width = self._weights.size
        if not self._centres.shape == self._spreads.shape == self._weights.shape == (self.width,):
            raise ValueError("the correction's weights do not fit together")

    def probabilities(self, inputs: Inputs) -> Numbers:
        # Not a matrix product, whose last bits would depend on the other rows.
        added = (_standardized(inputs.numbers(), self._centres, self._spreads) * self._weights).sum(axis=1)
        logits = inputs.logits[:, 0] + added + self._words.totals(inputs.bags) + self._bias
        return 0.5 + 0.5 * np.tanh(logits / 2)


def fit_correction(inputs: Inputs, targets: NDArray[np.bool_], weights: Numbers) -> Correction:
    import scipy.optimize
    import scipy.sparse
    import scipy.special

    numbers = inputs.numbers()
    centres = np.average(numbers, axis=0, weights=weights)
    spreads = np.maximum(np.sqrt(np.average((numbers - centres) ** 2, axis=0, weights=weights)), _LEAST_SPREAD)
    codes, columns = np.unique(inputs.bags.codes, return_inverse=True)
    words = scipy.sparse.csr_matrix((np.ones(len(columns)), (inputs.bags.owners(), columns)))
    counts = 1, inputs.logits.shape[1] - 1, inputs.features.shape[1], len(codes), 1
    priors = np.repeat([_OWN_LOGIT, _OTHER_LOGITS, _FEATURES, _WORDS, _BIAS], counts)
    parts = _standardized(numbers, centres, spreads), words, np.ones((len(numbers), 1))
    design = scipy.sparse.hstack(parts, format="csr") @ scipy.sparse.diags(priors)

    def loss_and_gradient(parameters: Numbers) -> tuple[float, Numbers]:
        logits = inputs.logits[:, 0] + design @ parameters
        loss = weights @ (np.logaddexp(0, logits) - targets * logits) + parameters @ parameters / 2
        return loss, design.T @ (weights * (scipy.special.expit(logits) - targets)) + parameters

    found = priors * scipy.optimize.minimize(loss_and_gradient, np.zeros(len(priors)), jac=True, method="L-BFGS-B").x
    own, of_words, bias = np.split(found, [len(centres), -1])
    arrays = {"centres": centres, "spreads": spreads, "weights": own, "bias": bias}
    return Correction(arrays | storage.nested("words", {"codes": codes, "weights": of_words.astype(np.float32)}))
