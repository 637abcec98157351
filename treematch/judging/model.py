"""A small network over named features, with all that it needs to measure them; and its saved form."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cwembed import storage
from cwembed import vectors as vector_files

from .._base.once import made_once
from .._base.settings import restored
from ..alignment import AlignmentSettings, Blend, Sameness, Thresholds
from ..analysis import Analyzer, Lexicon, Weighting
from ..languages import Language, word_vectors
from .features import FEATURES, Examples, Extractor
from .lexical_weights import Bags, LexicalWeights, fit_lexical_weights
from .network import Floats, Network, Training, fit_network, standardized
from .two_labels import PARTIAL_FEATURES, partial_share

BUNDLED_KIND = "bundled paraphrase model"
BUNDLED_VERSION = 3

_IDENTICAL = "words_identical"


class FeatureModel:
    """The network's outputs are: paraphrase; partial if not; and in bundled models, graded similarity.

    `inputs` measures what the network reads. `graded` is the share of the last output in the probability, which keeps
    rejected pairs in order of likeness. Bundled models have no `lexical_weights`, since they are for any subject.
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
        read_by_rule = (_IDENTICAL,) if self.tells_partial else (_IDENTICAL, *PARTIAL_FEATURES)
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
        same[self.extractor.column(features, _IDENTICAL) > 0] = 1
        partial = (1 - same) * (outputs[:, 1] if self.tells_partial else partial_share(self.extractor, features))
        return np.column_stack([np.maximum(1 - same - partial, 0), partial, same])

    def to_arrays(self, with_vectors: bool = True) -> tuple[storage.Arrays, storage.Settings]:
        analyzer = self.extractor.analyzer
        arrays = storage.nested("network", self.network.arrays) | storage.nested("lexicon", analyzer.lexicon.arrays)
        settings: dict[str, Any] = {
            "features": list(self.input_names),
            "graded": self.graded,
            "weighting": analyzer.weighting._asdict(),
            **{name: record._asdict() for name, record in self.extractor.settings._asdict().items()},
        }
        if self.lexical_weights:
            arrays |= storage.nested("lexical_weights", self.lexical_weights.arrays)
        if with_vectors:
            vectors, settings["vectors"] = vector_files.to_arrays(analyzer.vectors)
            arrays |= storage.nested("vectors", vectors)
        return arrays, settings

    @classmethod
    def from_arrays(cls, language: Language, arrays: storage.Arrays, settings: storage.Settings) -> "FeatureModel":
        names = _feature_names(settings.get("features", 1))
        alignment = AlignmentSettings(
            restored(Sameness(), settings.get("sameness", {})),
            restored(Blend(), settings.get("blend", {})),
            restored(Thresholds(), settings.get("thresholds", {})),
        )
        weighting = restored(Weighting(), settings.get("weighting", {}))
        if "vectors" in settings:
            vectors = vector_files.from_arrays(storage.unnested("vectors", arrays), settings["vectors"])
        else:
            vectors = word_vectors(language)
        analyzer = Analyzer(language, vectors, Lexicon(storage.unnested("lexicon", arrays)), weighting)
        weights = storage.unnested("lexical_weights", arrays) or storage.unnested("leanings", arrays)  # as in format 1
        return cls(
            Extractor(analyzer, names, alignment),
            Network(storage.unnested("network", arrays)),
            LexicalWeights(weights) if weights else None,
            float(settings["graded"]),
        )


def _feature_names(saved: int | list[str]) -> list[str]:
    if isinstance(saved, int):  # format 1 numbers its list, and does not spell it out
        if saved > 1:
            raise storage.TooNewError(f"its features have version {saved}")
        return Path(__file__).with_name("format_1_features.txt").read_text(encoding="utf-8").split()
    if not isinstance(saved, list):
        raise ValueError(f"its features are {saved!r}, not a list of names")
    if unknown := set(saved) - set(FEATURES):
        raise storage.TooNewError(f"it reads the feature {min(unknown)}")
    return saved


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


@made_once
def bundled_model(language: Language) -> FeatureModel:
    saved = storage.read(language.model_path, {BUNDLED_KIND: BUNDLED_VERSION})
    with storage.blaming(language.model_path):
        return FeatureModel.from_arrays(language, saved.arrays, saved.settings)


def save_bundled(model: FeatureModel, path: storage.PathLike) -> None:
    """Write the model of a language's folder, which reads the word vectors beside it."""
    storage.write(path, BUNDLED_KIND, BUNDLED_VERSION, *model.to_arrays(with_vectors=False))
