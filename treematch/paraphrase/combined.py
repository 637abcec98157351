"""Our method: a small network over features of the plain and the role-aware match."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cwembed import storage
from cwembed import vectors as vector_files

from .. import models
from .._parallel import chunked, ordered_map
from ..encoding import RecursiveAutoencoder
from . import _features
from ._examine import Examiner
from ._reading import Texts
from .leanings import Bags, Leanings, fit_leanings
from .lexicon import Lexicon
from .method import Setup
from .network import Floats, Network, Training, fit_network, standardized
from .reader import Reader
from .sides import Side, parsed_sides

# Raise this when a kernel's features change, and keep computing the old ones for models that were saved.
FEATURES_VERSION = 1
FEATURES = _features.names()
# What a role-aware leaf is made of; see Blend in _aligner.pxd.
BLEND = {"governor": 0.4, "neighbours": 0.55, "role": 0.3, "position": 0.5, "phrase": 0.6, "gap": 1.12, "inside": 1.1}
BUNDLED_KIND = "bundled paraphrase model"
BUNDLED_VERSION = 1

_PAIRS_PER_TASK = 256


def _column(features: Floats, name: str) -> Floats:
    return features[:, FEATURES.index(name)]


def _partial_by_match(features: Floats) -> NDArray[np.float64]:
    """Without a learned third label: how much of one text the other holds, if words were added and none deny."""
    contradictions = ("match_negations", "match_numbers_changed", "match_antonyms", "roles_core_swapped")
    agrees = (
        sum(_column(features, name) for name in contradictions) + (_column(features, "match_worst_loss") > 0.5) == 0
    )
    adds = _column(features, "match_missing_max") + _column(features, "match_missing_frame_max") > 0
    return agrees * adds * (1 - _column(features, "match_uncovered_share_min").astype(np.float64))


class Combined:
    """The network's outputs are: paraphrase; partial if not; and in bundled models, graded similarity.

    `graded` is the share of the last in the probability. It keeps rejected pairs in order of likeness.
    """

    reader: Reader
    network: Network
    leanings: Leanings | None = None  # bundled models have none, since they are for any subject
    graded = 0.0
    blend: Mapping[str, float] = BLEND

    def __init__(self, setup: Setup) -> None:
        if isinstance(setup.encoder, RecursiveAutoencoder):
            raise ValueError("the combined method takes word vectors, not an autoencoder; pass its word_vectors_")
        self._setup = setup

    def examiner(self, texts: Texts) -> Examiner:
        return Examiner(texts, self.blend)

    def _measure(self, pairs: list[tuple[Side, Side]]) -> tuple[Floats, NDArray[np.uint64], NDArray[np.intp]]:
        texts = self.reader.read(parsed_sides([side for pair in pairs for side in pair], self._setup.lang))
        left = np.arange(0, len(texts), 2)
        return self.examiner(texts).measure(left, left + 1, False)[0], *texts.bags(left, left + 1)

    def measure(self, pairs: Sequence[tuple[Side, Side]]) -> tuple[Floats, Bags]:
        chunks = ordered_map(self._measure, chunked(pairs, _PAIRS_PER_TASK), self._setup.workers)
        features, codes, counts = map(np.concatenate, zip(*chunks, strict=True))
        return features, Bags(codes, counts)

    def probabilities(self, features: Floats, bags: Bags | None = None) -> NDArray[np.float64]:
        """Return the columns different, partial and paraphrase. A model with leanings needs `bags`."""
        outputs = self.network.predict(features, self.leanings.totals(bags) if self.leanings and bags else 0)
        same = (1 - self.graded) * outputs[:, 0] + self.graded * outputs[:, -1]
        same[_column(features, "words_identical") > 0] = 1
        partial = (1 - same) * (outputs[:, 1] if self.network.outputs > 1 else _partial_by_match(features))
        return np.column_stack([np.maximum(1 - same - partial, 0), partial, same])

    def with_partial(self, same: NDArray[np.float64], features: Floats) -> NDArray[np.float64]:
        """Divide what another two-class model leaves to `same` between the other two labels."""
        share = _partial_by_match(features)
        return np.column_stack([(1 - same) * (1 - share), (1 - same) * share, same])

    def fit(self, pairs: Sequence[tuple[Side, Side]], classes: NDArray[np.intp]) -> None:
        known, encoder = bundled(self._setup.lang).reader, self._setup.encoder
        self.reader = Reader(encoder, known.lexicon) if isinstance(encoder, vector_files.Vectors) else known
        self.network, self.leanings = fit_classes(*self.measure(pairs), classes, self._setup.random_state)

    def predict_proba(self, pairs: Sequence[tuple[Side, Side]]) -> NDArray[np.float64]:
        probabilities = self.probabilities(*self.measure(pairs))
        same = probabilities[:, 2]
        return probabilities if self.network.outputs > 1 else np.column_stack([1 - same, same])

    def to_arrays(self, with_vectors: bool = True) -> tuple[storage.Arrays, storage.Settings]:
        arrays = storage.nested("network", self.network.arrays) | storage.nested("lexicon", self.reader.lexicon.arrays)
        settings: dict[str, Any] = {"features": FEATURES_VERSION, "blend": dict(self.blend), "graded": self.graded}
        if self.leanings:
            arrays |= storage.nested("leanings", self.leanings.arrays)
        if with_vectors:
            vectors, settings["vectors"] = vector_files.to_arrays(self.reader.vectors)
            arrays |= storage.nested("vectors", vectors)
        return arrays, settings

    def restore(self, arrays: storage.Arrays, settings: storage.Settings) -> None:
        if settings["features"] != FEATURES_VERSION:
            raise ValueError(f"its features have version {settings['features']}; upgrade treematch")
        if "vectors" in settings:
            vectors = vector_files.from_arrays(storage.unnested("vectors", arrays), settings["vectors"])
        else:
            vectors = models.word_vectors(self._setup.lang)
        self.reader = Reader(vectors, Lexicon(storage.unnested("lexicon", arrays)))
        self.network = Network(storage.unnested("network", arrays))
        if leanings := storage.unnested("leanings", arrays):
            self.leanings = Leanings(leanings)
        self.blend = {name: float(settings["blend"][name]) for name in BLEND}
        self.graded = float(settings["graded"])
        if not all(0 <= value <= 10 for value in (self.graded, *self.blend.values())):
            raise ValueError("its settings are out of range")


def fit_classes(features: Floats, bags: Bags, classes: NDArray[np.intp], seed: int) -> tuple[Network, Leanings]:
    top = classes.max()
    targets = np.column_stack([classes == top, classes == 1][:top])
    weights = np.column_stack([np.ones(len(classes)), classes < top][:top])
    # About twenty passes over the data: more than that, and the network learns its noise.
    steps = int(np.clip(len(classes) // 12, 200, 20_000))
    leanings = fit_leanings(bags, standardized(features)[0], classes == top)
    training = Training(steps=steps)
    return fit_network(features, targets, weights, training, seed, leanings.totals(bags)), leanings


@cache
def bundled(lang: str) -> Combined:
    saved = storage.read(models.FOLDER / f"paraphrase-{lang}.safetensors", {BUNDLED_KIND: BUNDLED_VERSION})
    model = Combined(Setup(lang))
    model.restore(saved.arrays, saved.settings)
    return model
