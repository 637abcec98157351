"""A small network over named features, as users fit it on their own pairs."""

import numpy as np
from numpy.typing import NDArray

from cwembed import storage

from ..analysis import AnalyzedBatch
from ..languages import Language
from ._features import lemma_bags
from .features import IDENTICAL, Examples, Extractor
from .judgements import Indices, Judgements, Scores
from .lexical_weights import Bags, LexicalWeights, fit_lexical_weights
from .network import Floats, Network, Training, fit_network, standardized
from .saved_inputs import inputs_from_arrays, inputs_to_arrays
from .two_labels import PARTIAL_FEATURES, partial_share


class FeatureModel:
    """The network's outputs are: paraphrase; partial if not; and in some saved models, graded similarity.

    `inputs` measures what the network reads. `graded` is the share of the last output in the probability, which keeps
    rejected pairs in order of likeness.
    """

    def __init__(
        self, inputs: Extractor, network: Network, lexical_weights: LexicalWeights | None = None, graded: float = 0.0
    ) -> None:
        if len(inputs.names) != network.inputs:
            raise ValueError(f"the network takes {network.inputs} features, but {len(inputs.names)} are named")
        if not 0 <= graded <= 1:
            raise ValueError("its setting graded is out of range")
        self.input_names, self.network = inputs.names, network
        self.lexical_weights, self.graded = lexical_weights, graded
        read_by_rule = (IDENTICAL,) if self.tells_partial else (IDENTICAL, *PARTIAL_FEATURES)
        self.extractor = inputs.with_names(
            [*inputs.names, *(name for name in read_by_rule if name not in inputs.names)]
        )

    @property
    def tells_partial(self) -> bool:
        return self.network.outputs > 1

    def probabilities(self, features: Floats, bags: Bags | None = None) -> NDArray[np.float64]:
        """Return a column for each of LABELS, from the extractor's features. Lexical weights need `bags`."""
        offsets = self.lexical_weights.totals(bags) if self.lexical_weights and bags else 0
        outputs = self.network.predict(features[:, : self.network.inputs], offsets)
        same = (1 - self.graded) * outputs[:, 0] + self.graded * outputs[:, -1]
        same[self.extractor.column(features, IDENTICAL) > 0] = 1
        partial = (1 - same) * (outputs[:, 1] if self.tells_partial else partial_share(self.extractor, features))
        return np.column_stack([np.maximum(1 - same - partial, 0), partial, same])

    def judge(self, batch: AnalyzedBatch, left: Indices, right: Indices, changes: bool = False) -> Judgements:
        measured = self.extractor.kernel(batch).measure(left, right, changes)
        bags = lemma_bags(batch.texts, left, right) if self.lexical_weights else None
        return Judgements(Scores(self.probabilities(measured.features, bags)), measured.sure_kinds, measured.changes)

    def to_arrays(self, with_vectors: bool = True) -> tuple[storage.Arrays, storage.Settings]:
        arrays, settings = inputs_to_arrays(self.extractor, self.input_names, with_vectors)
        arrays |= storage.nested("network", self.network.arrays)
        if self.lexical_weights:
            arrays |= storage.nested("lexical_weights", self.lexical_weights.arrays)
        return arrays, {**settings, "graded": self.graded}

    @classmethod
    def from_arrays(cls, language: Language, arrays: storage.Arrays, settings: storage.Settings) -> "FeatureModel":
        weights = storage.unnested("lexical_weights", arrays) or storage.unnested("leanings", arrays)  # as in format 1
        return cls(
            inputs_from_arrays(language, arrays, settings),
            Network(storage.unnested("network", arrays)),
            LexicalWeights(weights) if weights else None,
            float(settings["graded"]),
        )


def fit_model(inputs: Extractor, examples: Examples, classes: NDArray[np.intp], seed: int) -> FeatureModel:
    """Learn classes 0 and 1, or 0, 1 and 2, from what `inputs` measured. The highest is `paraphrase`."""
    same, every = classes == classes.max(), np.ones(len(classes))
    if classes.max() == 1:
        targets, weights = np.column_stack([same]), np.column_stack([every])
    else:
        targets, weights = np.column_stack([same, classes == 1]), np.column_stack([every, ~same])
    # About twenty passes over the data: more than that, and the network learns its noise.
    training = Training(steps=int(np.clip(len(classes) // 12, 200, 20_000)))
    lexical_weights = fit_lexical_weights(examples.bags, standardized(examples.features).inputs, same)
    network = fit_network(examples.features, targets, weights, training, seed, lexical_weights.totals(examples.bags))
    return FeatureModel(inputs, network, lexical_weights)
