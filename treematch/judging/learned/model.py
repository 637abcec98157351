"""The judge, with all that it needs to read a pair."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from cwembed import storage

from ...analysis import AnalyzedBatch, Analyzer
from ...languages import Language
from .._scores import scores
from ..features import IDENTICAL, Extractor
from ..judgements import Indices, Judgements, Scores
from ..saved_inputs import inputs_from_arrays, inputs_to_arrays
from ..two_labels import PARTIAL_FEATURES, partial_share
from . import weights
from ._evidence import WordRows
from ._kernel import Judged, JudgeKernel

ANSWERS = ("supported", "neither", "contradicted")
TELLING_LOSS = 0.25  # from here on, a word is a reason for a verdict
MIXING = {
    "surest": 50,  # logit
    "support_in_similarity": 0.2,  # the network learned similarity mostly from cosines, which overlook a changed fact
    # The probabilities of contradiction that leave all and nothing of `partial`. The network often takes two different
    # added clauses for a contradiction, so it must be surer where the match finds only additions.
    "rules_out_partial": (0.3, 0.7),
    "rules_out_additions": (0.7, 0.95),
}


class LearnedJudge:
    """`inputs` measures the named features that the network reads, and `rows` places words in its table."""

    def __init__(self, inputs: Extractor, arrays: storage.Arrays, rows: Mapping[str, int]) -> None:
        if len(inputs.names) != len(arrays["feature_means"]):
            raise ValueError(f"the network takes {len(arrays['feature_means'])} features, not {len(inputs.names)}")
        self.input_names, self.arrays, self.rows = inputs.names, arrays, dict(rows)
        self.extractor = inputs.with_names(list(dict.fromkeys([*inputs.names, IDENTICAL, *PARTIAL_FEATURES])))
        self._weights, self._listed = weights.loaded(arrays), WordRows(self.rows)
        self._idle: list[JudgeKernel] = []  # making one, and its memory, takes as long as judging a pair

    def kernel(self, batch: AnalyzedBatch) -> JudgeKernel:
        return JudgeKernel(self.extractor.kernel(batch), self._listed, self._weights, TELLING_LOSS)

    def _judged(self, batch: AnalyzedBatch, left: Indices, right: Indices, changes: bool) -> Judged:
        try:
            kernel = self._idle.pop()
        except IndexError:
            kernel = self.kernel(batch)
        kernel = kernel if kernel.turn_to(batch.texts) else self.kernel(batch)
        judged = kernel.judge(left, right, changes)
        if kernel.rest():
            self._idle.append(kernel)
        return judged

    def judge(self, batch: AnalyzedBatch, left: Indices, right: Indices, changes: bool = False) -> Judgements:
        return self.judge_and_measure(batch, left, right, changes)[0]

    def judge_and_measure(
        self, batch: AnalyzedBatch, left: Indices, right: Indices, changes: bool
    ) -> tuple[Judgements, NDArray[np.float32]]:
        """Also return the extractor's features."""
        judged = self._judged(batch, left, right, changes)
        is_identical = self.extractor.column(judged.features, IDENTICAL)
        found = Scores(*scores(judged.logits, is_identical, partial_share(self.extractor, judged.features), MIXING))
        return Judgements(found, judged.sure_kinds, judged.changes), judged.features

    def to_arrays(self, with_vectors: bool = True) -> tuple[storage.Arrays, storage.Settings]:
        arrays, settings = inputs_to_arrays(self.extractor, self.input_names, with_vectors)
        arrays |= {"words": storage.pack_words(list(self.rows)), "rows": np.array([*self.rows.values()], np.int32)}
        return arrays | storage.nested("network", self.arrays), settings

    @classmethod
    def from_arrays(
        cls, language: Language, arrays: storage.Arrays, settings: storage.Settings, analyzer: type[Analyzer]
    ) -> "LearnedJudge":
        rows = dict(zip(storage.unpack_words(arrays["words"]), arrays["rows"].tolist(), strict=True))
        return cls(inputs_from_arrays(language, arrays, settings, analyzer), storage.unnested("network", arrays), rows)
