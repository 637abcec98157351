"""Features by name. `_groups.pxd` lists them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._base.parallel import chunked, ordered_map
from ..alignment import Aligner, AlignmentSettings, WordMatcher
from ..analysis import AnalyzedBatch, Analyzer
from ..inputs import Side
from ._features import FeatureKernel, groups, lemma_bags
from .lexical_weights import Bags
from .network import Floats

_PAIRS_PER_TASK = 256


class _Column(NamedTuple):
    """A feature's group, and then the fields of the kernel's Column."""

    group: str
    first: int
    second: int
    larger: bool


def _columns() -> dict[str, _Column]:
    columns, place = {}, 0
    for group, fields in groups().items():
        for name, empty in fields.items():
            if isinstance(empty, list):
                columns[f"{name}_min"] = _Column(group, place, place + 1, larger=False)
                columns[f"{name}_max"] = _Column(group, place, place + 1, larger=True)
                place += 2
            else:
                columns[name] = _Column(group, place, place, larger=False)
                place += 1
    return columns


_COLUMNS = _columns()
_GROUPS = tuple(groups())
FEATURES = tuple(_COLUMNS)
IDENTICAL = "words_identical"  # settles a pair, whatever the model


class Examples(NamedTuple):
    """What is learned from: a row of features and a bag of lemmas for each pair."""

    features: Floats
    bags: Bags


class Extractor:
    """Measures the features that it is given the names of. A group or a match that none of them needs is not run.

    Threads may share one.
    """

    def __init__(
        self,
        analyzer: Analyzer,
        names: Sequence[str] = FEATURES,
        settings: AlignmentSettings = AlignmentSettings(),
        word_matcher: WordMatcher | None = None,
    ) -> None:
        if unknown := set(names) - _COLUMNS.keys():
            raise ValueError(f"there is no feature {min(unknown)}")
        self.analyzer, self.names, self.settings = analyzer, tuple(names), settings
        self._word_matcher, self._places = word_matcher, {name: at for at, name in enumerate(names)}
        columns = [_COLUMNS[name] for name in names]
        self._wanted = dict.fromkeys(_GROUPS, False) | {column.group: True for column in columns}
        self._columns = np.array([(column.first, column.second, column.larger) for column in columns], dtype=np.intp)

    def with_names(self, names: Sequence[str]) -> "Extractor":
        return Extractor(self.analyzer, names, self.settings, self._word_matcher)

    def column(self, features: Floats, name: str) -> Floats:
        return features[:, self._places[name]]

    def places(self, names: Sequence[str]) -> list[int]:
        return list(map(self._places.__getitem__, names))

    def aligner(self, batch: AnalyzedBatch) -> Aligner:
        return Aligner(batch.texts, self.settings, self._word_matcher)

    def kernel(self, batch: AnalyzedBatch) -> FeatureKernel:
        return FeatureKernel(self.aligner(batch), self._wanted, self._columns)

    def batch_examples(self, batch: AnalyzedBatch) -> Examples:
        """Measure each text at an even position against the next."""
        left: NDArray[np.intp] = np.arange(0, len(batch), 2, dtype=np.intp)
        return Examples(self.kernel(batch).measure(left, left + 1).features, lemma_bags(batch.texts, left, left + 1))

    def examples(self, pairs: Sequence[tuple[Side, Side]], workers: int = 1) -> Examples:
        def measured(chunk: list[tuple[Side, Side]]) -> Examples:
            return self.batch_examples(self.analyzer.analyze([side for pair in chunk for side in pair]))

        parts = list(ordered_map(measured, chunked(pairs, _PAIRS_PER_TASK), workers))
        return Examples(np.concatenate([part.features for part in parts]), Bags.join([part.bags for part in parts]))
