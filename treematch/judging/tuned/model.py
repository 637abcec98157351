"""A tuned judge: the bundled one, its corrections, and the vetoes that the labels lifted."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cwembed import storage

from ..._base.parallel import chunked, ordered_map
from ...alignment import Change
from ...analysis import KINDS, AnalyzedBatch, Analyzer
from ...inputs import Side
from ...languages import Language
from ..features import IDENTICAL, lemma_bags
from ..judgements import Indices, Judgements, Numbers, Scores
from ..learned import LearnedJudge
from ..lexical_weights import Bags
from .correction import Correction, Inputs, fit_correction

# A veto that no rule gives: the texts are near copies, and the judge suspects a contradiction, as between antonyms.
CONTRADICTION = "contradiction"
VETOES = (*KINDS, CONTRADICTION)

_UNSAID, _SHARED_WORDS = "words_unsaid_share_max", "words_unigrams_min"
_NEAR_COPY, _SUSPECTED = 0.5, 0.2  # the most that is unsaid; the least probability of a contradiction
# Between texts that have little else in common, a forgiven difference says little about that kind.
_MOST_UNSAID, _LEAST_SHARED, _LOOSE_WEIGHT = 0.4, 0.66, 0.1
_OFTEN = 6  # times forgiven that lift a veto
# A contradiction is suspected far more often, so it takes this many, or else this share of the paraphrases.
_OFTEN_CONTRADICTED, _CONTRADICTED_SHARE = 40, 0.2
_LEAST_FORGIVEN_SHARE = 0.25  # any large set has wrong labels
_SUREST = 0.9999
_LOGITS = 7
_PAIRS_PER_TASK = 256


def _logit(probabilities: Numbers) -> Numbers:
    held = np.clip(probabilities, 1 - _SUREST, _SUREST)
    return np.log(held / (1 - held))


class _Read(NamedTuple):
    """What the bundled judge makes of pairs. `vetoes` has a bit for each of VETOES."""

    inputs: Inputs
    vetoes: NDArray[np.uint16]
    is_close: NDArray[np.bool_]
    is_identical: NDArray[np.bool_]

    def for_partial(self) -> Inputs:
        return self.inputs._replace(logits=self.inputs.logits[:, ::-1])


def _partial_share(probabilities: Numbers) -> Numbers:
    return probabilities[:, 1] / np.maximum(probabilities[:, :2].sum(axis=1), 1e-12)


def _read(
    prior: LearnedJudge, batch: AnalyzedBatch, left: Indices, right: Indices, changes: bool
) -> tuple[Judgements, _Read]:
    judged, features = prior.judge_and_measure(batch, left, right, changes)
    probabilities, support, similarity, contradiction = judged.scores
    assert support is not None and similarity is not None and contradiction is not None
    same, unsaid = probabilities[:, 2], prior.extractor.column(features, _UNSAID)
    lesser, greater = support.min(axis=1), support.max(axis=1)
    answers = same, same / lesser, lesser, greater, similarity, contradiction, _partial_share(probabilities)
    bags = lemma_bags(batch.texts, left, right, with_bigrams=True)
    inputs = Inputs(_logit(np.column_stack(answers)), features[:, : len(prior.input_names)], bags)
    contradicts = (judged.sure_kinds == 0) & (same < 0.5) & (unsaid <= _NEAR_COPY) & (contradiction >= _SUSPECTED)
    vetoes = judged.sure_kinds | contradicts.astype(np.uint16) << VETOES.index(CONTRADICTION)
    is_close = (unsaid <= _MOST_UNSAID) | (prior.extractor.column(features, _SHARED_WORDS) >= _LEAST_SHARED)
    return judged, _Read(inputs, vetoes, is_close, prior.extractor.column(features, IDENTICAL) > 0)


class TunedJudge:
    """`corrections` are of `paraphrase` and, if it was taught, of `partial`. The `lifted` vetoes no longer hold."""

    def __init__(self, prior: LearnedJudge, corrections: Sequence[Correction], lifted: Sequence[str]) -> None:
        if not corrections or any(one.width != _LOGITS + len(prior.input_names) for one in corrections):
            raise ValueError("the corrections do not fit the judge")
        self.prior, self.corrections, self.lifted = prior, tuple(corrections), tuple(lifted)
        self.extractor = prior.extractor
        self._kept = sum(1 << bit for bit, kind in enumerate(VETOES) if kind not in lifted)

    def _as_unsure(self, changes: Iterable[Change]) -> list[Change]:
        return [change._replace(sure=False) if change.kind in self.lifted else change for change in changes]

    def judge(self, batch: AnalyzedBatch, left: Indices, right: Indices, changes: bool = False) -> Judgements:
        judged, read = _read(self.prior, batch, left, right, changes)
        before, support, similarity, contradiction = judged.scores
        same = self.corrections[0].probabilities(read.inputs)
        same = np.where(read.vetoes & self._kept, np.minimum(same, before[:, 2]), same)
        same[read.is_identical] = 1
        taught = len(self.corrections) > 1
        partial = (1 - same) * (
            self.corrections[1].probabilities(read.for_partial()) if taught else _partial_share(before)
        )
        probabilities = np.column_stack([np.maximum(1 - same - partial, 0), partial, same])
        assert support is not None and contradiction is not None
        return Judgements(
            Scores(probabilities, np.maximum(support, same[:, None]), similarity, np.minimum(contradiction, 1 - same)),
            (judged.sure_kinds & self._kept).astype(np.uint16),
            list(map(self._as_unsure, judged.changes)),
        )

    def to_arrays(self) -> tuple[storage.Arrays, storage.Settings]:
        arrays, settings = self.prior.to_arrays()
        for name, correction in zip(("paraphrase", "partial"), self.corrections, strict=False):
            arrays |= storage.nested(name, correction.arrays)
        return arrays, {**settings, "lifted": list(self.lifted)}

    @classmethod
    def from_arrays(cls, language: Language, arrays: storage.Arrays, settings: storage.Settings) -> "TunedJudge":
        parts = [storage.unnested(name, arrays) for name in ("paraphrase", "partial")]
        prior = LearnedJudge.from_arrays(language, arrays, settings, Analyzer)
        return cls(prior, [Correction(part) for part in parts if part], settings["lifted"])


def _lifted(read: _Read, same: NDArray[np.bool_], weights: Numbers) -> list[str]:
    evidence = weights * np.where(read.is_close, 1, _LOOSE_WEIGHT)
    lifted = []
    for bit, kind in enumerate(VETOES):
        has_it = read.vetoes >> bit & 1 > 0
        more = min(_OFTEN_CONTRADICTED, _CONTRADICTED_SHARE * weights[same].sum()) if kind == CONTRADICTION else 0
        if evidence[has_it & same].sum() >= max(_OFTEN, more, _LEAST_FORGIVEN_SHARE * evidence[has_it].sum()):
            lifted.append(kind)
    return lifted


def tune(
    prior: LearnedJudge, pairs: Sequence[tuple[Side, Side]], classes: NDArray[np.intp], weights: Numbers, workers: int
) -> TunedJudge:
    """Learn classes 0 and 1, or 0, 1 and 2. The highest is `paraphrase`."""

    def read_chunk(chunk: list[tuple[Side, Side]]) -> _Read:
        batch = prior.extractor.analyzer.analyze([side for pair in chunk for side in pair])
        left = np.arange(0, len(batch), 2, dtype=np.intp)
        return _read(prior, batch, left, left + 1, changes=False)[1]

    inputs, *others = zip(*ordered_map(read_chunk, chunked(pairs, _PAIRS_PER_TASK), workers), strict=True)
    logits, features, bags = zip(*inputs, strict=True)
    read = _Read(Inputs(np.vstack(logits), np.vstack(features), Bags.join(bags)), *map(np.concatenate, others))
    same = classes == classes.max()
    corrections = [fit_correction(read.inputs, same, weights)]
    if classes.max() == 2:
        corrections.append(fit_correction(read.for_partial(), classes == 1, weights * ~same))
    return TunedJudge(prior, corrections, _lifted(read, same, weights))
