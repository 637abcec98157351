"""The method that users fit: the bundled judge tuned or, with other word vectors, a small network over features."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cwembed.storage import Arrays, Settings
from cwembed.vectors import Vectors

from ..analysis import Analyzer, Lexicon
from ..encoding import RecursiveAutoencoder
from ..inputs import Side
from ..judging import FEATURES, Extractor, FeatureModel, LearnedJudge, TunedJudge, bundled_model, fit_model, tune
from ..languages import Language, word_vectors
from .method import Setup, repeated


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
    """It is asked through its `model`, and not through `predict_proba` as other methods are."""

    model: FeatureModel | TunedJudge

    def __init__(self, setup: Setup) -> None:
        if isinstance(setup.encoder, RecursiveAutoencoder):
            raise ValueError("the combined method takes word vectors, not an autoencoder; pass its word_vectors_")
        self._setup, self._vectors = setup, setup.encoder

    def fit(self, pairs: Sequence[tuple[Side, Side]], classes: NDArray[np.intp], weights: NDArray[np.float64]) -> None:
        language, workers = self._setup.language, self._setup.workers
        prior = bundled_model(language) if self._vectors is None and language.model_path.exists() else None
        if isinstance(prior, LearnedJudge):
            self.model = tune(prior, pairs, classes, weights, workers)
        else:
            inputs, drawn = _untrained_inputs(language, self._vectors), repeated(weights)
            examples = inputs.examples([pairs[at] for at in drawn], workers)
            self.model = fit_model(inputs, examples, classes[drawn], self._setup.random_state)

    def to_arrays(self) -> tuple[Arrays, Settings]:
        return self.model.to_arrays()

    def restore(self, arrays: Arrays, settings: Settings) -> None:
        kind = TunedJudge if "lifted" in settings else FeatureModel
        self.model = kind.from_arrays(self._setup.language, arrays, settings)
