"""Distinct texts, parsed so that any two of them can be judged."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._base.errors import unwrapped
from .._base.parallel import chunked, counted
from .._base.texts import text_chunks
from ..analysis import AnalyzedBatch
from ..execution import Runner
from ..judging import LABELS
from ..languages import Language
from ..paraphrase.judge import Judge
from .copies import Indices

# A row for each pair: its probabilities of LABELS, and then its similarity, which is 0 unless the judge measures that.
Verdicts = NDArray[np.float64]

SIMILARITY = len(LABELS)
NO_VERDICTS = np.empty((0, SIMILARITY + 1))
_PAIRS_A_TASK = 1024


class _Analyzed(NamedTuple):
    batch: AnalyzedBatch | None  # it cannot travel between machines
    vectors: NDArray[np.float32]
    errors: dict[int, ValueError]


def _analyze(judge: Judge, work: tuple[list[str], Language, bool]) -> _Analyzed:
    texts, language, keep = work
    batch = judge.analyze(texts, language)
    return _Analyzed(batch if keep else None, batch.texts.vectors(), batch.errors)


def _judge_analyzed(judge: Judge, work: tuple[AnalyzedBatch, Indices, Indices]) -> Verdicts:
    scores = judge.scores(*work)
    similarity = scores.of("similarity") if judge.measure == "similarity" else np.zeros(len(scores.probabilities))
    return np.column_stack([scores.probabilities, similarity])


def _analyze_and_judge(judge: Judge, work: tuple[list[str], Language, Indices, Indices]) -> Verdicts:
    texts, language, left, right = work
    return _judge_analyzed(judge, (judge.analyze(texts, language), left, right))


def _judge_texts(judge: Judge, pairs: list[tuple[str, str]]) -> list[list[float]]:
    similarities = judge.measurements(pairs) if judge.measure == "similarity" else [0.0] * len(pairs)
    return [
        [*unwrapped(row), unwrapped(own)] for row, own in zip(judge.distributions(pairs), similarities, strict=True)
    ]


class DistinctTexts:
    """Texts of one language. On one machine each is parsed once; a cluster gets the texts anew with each task."""

    def __init__(self, texts: Sequence[str], language: Language, run: Runner, remote: bool, progress: bool) -> None:
        self._texts, self._language, self._run = texts, language, run
        self.errors: dict[int, ValueError] = {}
        batches, vectors, done = [], [], 0
        chunks = counted(text_chunks(texts), progress, len(texts), "texts")
        for part in run(_analyze, ((chunk, language, not remote) for chunk in chunks)):
            self.errors.update({done + at: error for at, error in part.errors.items()})
            if part.batch is not None:
                batches.append(part.batch)
            vectors.append(part.vectors)
            done += len(part.vectors)
        self.vectors = np.concatenate(vectors)
        self._batch = None if remote else AnalyzedBatch.join(batches)

    def _with_texts(self, left: Indices, right: Indices) -> tuple[list[str], Language, Indices, Indices]:
        needed, places = np.unique(np.concatenate([left, right]), return_inverse=True)
        return [self._texts[at] for at in needed], self._language, places[: len(left)], places[len(left) :]

    def verdicts(self, left: Indices, right: Indices, progress: bool = False) -> Verdicts:
        cuts = (slice(start, start + _PAIRS_A_TASK) for start in range(0, len(left), _PAIRS_A_TASK))
        results: Iterator[Any]
        if self._batch is None:
            results = self._run(_analyze_and_judge, (self._with_texts(left[cut], right[cut]) for cut in cuts))
        else:
            results = self._run(_judge_analyzed, ((self._batch, left[cut], right[cut]) for cut in cuts))
        shown = counted(results, progress and len(left) > 0, len(left), "pairs")
        return np.concatenate([NO_VERDICTS, *shown])


class MixedTexts:
    """Texts of languages whose vectors share a space. A pair of two languages is read afresh, with their lexicon."""

    def __init__(
        self, texts: Sequence[str], languages: Sequence[Language], run: Runner, remote: bool, progress: bool
    ) -> None:
        self._texts, self._run = texts, run
        self._codes = np.array([language.code for language in languages])
        self._places = np.empty(len(texts), np.intp)  # of each text among those of its language
        self._parts: dict[str, DistinctTexts] = {}
        self.errors: dict[int, ValueError] = {}
        for language in dict.fromkeys(languages):
            members = np.flatnonzero(self._codes == language.code)
            part = DistinctTexts([texts[at] for at in members.tolist()], language, run, remote, progress)
            if not self._parts:
                self.vectors = np.empty((len(texts), part.vectors.shape[1]), np.float32)
            self._parts[language.code], self.vectors[members] = part, part.vectors
            self._places[members] = range(len(members))
            self.errors |= {int(members[at]): error for at, error in part.errors.items()}

    def verdicts(self, left: Indices, right: Indices, progress: bool = False) -> Verdicts:
        found = np.empty((len(left), SIMILARITY + 1))
        crosses = self._codes[left] != self._codes[right]
        for code, part in self._parts.items():
            own = ~crosses & (self._codes[left] == code)
            found[own] = part.verdicts(self._places[left[own]], self._places[right[own]], progress)
        texts = ([self._texts[at] for at in side[crosses].tolist()] for side in (left, right))
        pairs = list(zip(*texts, strict=True))
        if pairs:
            results = self._run(_judge_texts, chunked(pairs, _PAIRS_A_TASK))
            found[crosses] = np.concatenate(list(counted(results, progress, len(pairs), "pairs")))
        return found
