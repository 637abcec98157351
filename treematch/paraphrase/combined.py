"""The method that users fit: a small network over features of the plain and the role-aware match."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cwembed.storage import Arrays, Settings
from cwembed.vectors import Vectors

from ..analysis import Analyzer, Lexicon
from ..encoding import RecursiveAutoencoder
from ..inputs import Side
from ..judging import FEATURES, PARAPHRASE, Extractor, FeatureModel, bundled_model, fit_model
from ..languages import Language, word_vectors
from .method import Setup


def _untrained_inputs(language: Language, vectors: Vectors | None) -> Extractor:
    """Measure as the language's model does. Its first model has only its closed classes to go on."""
    if not language.model_path.exists():
        chosen = word_vectors(language) if vectors is None else vectors
        return Extractor(Analyzer(language, chosen, Lexicon.for_language(language)))
    bundled = bundled_model(language)
    analyzer = bundled.extractor.analyzer
    if vectors is not None:
        analyzer = Analyzer(language, vectors, analyzer.lexicon, analyzer.weighting)
    return Extractor(analyzer, FEATURES, bundled.extractor.settings)


class Combined:
    model: FeatureModel

    def __init__(self, setup: Setup) -> None:
        if isinstance(setup.encoder, RecursiveAutoencoder):
            raise ValueError("the combined method takes word vectors, not an autoencoder; pass its word_vectors_")
        self._setup, self._vectors = setup, setup.encoder

    def fit(self, pairs: Sequence[tuple[Side, Side]], classes: NDArray[np.intp]) -> None:
        inputs = _untrained_inputs(self._setup.language, self._vectors)
        self.model = fit_model(inputs, inputs.examples(pairs, self._setup.workers), classes, self._setup.random_state)

    def predict_proba(self, pairs: Sequence[tuple[Side, Side]]) -> NDArray[np.float64]:
        probabilities = self.model.probabilities(*self.model.extractor.examples(pairs, self._setup.workers))
        same = probabilities[:, PARAPHRASE]
        return probabilities if self.model.tells_partial else np.column_stack([1 - same, same])

    def to_arrays(self) -> tuple[Arrays, Settings]:
        return self.model.to_arrays()

    def restore(self, arrays: Arrays, settings: Settings) -> None:
        self.model = FeatureModel.from_arrays(self._setup.language, arrays, settings)
