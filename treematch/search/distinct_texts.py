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

Probabilities = NDArray[np.float64]

_PAIRS_A_TASK = 1024


class _Analyzed(NamedTuple):
    batch: AnalyzedBatch | None  # it cannot travel between machines
    vectors: NDArray[np.float32]
    errors: dict[int, ValueError]


def _analyze(judge: Judge, work: tuple[list[str], Language, bool]) -> _Analyzed:
    texts, language, keep = work
    batch = judge.analyze(texts, language)
    return _Analyzed(batch if keep else None, batch.texts.vectors(), batch.errors)


def _judge_analyzed(judge: Judge, work: tuple[AnalyzedBatch, Indices, Indices]) -> Probabilities:
    return judge.probabilities(*work)


def _analyze_and_judge(judge: Judge, work: tuple[list[str], Language, Indices, Indices]) -> Probabilities:
    texts, language, left, right = work
    return judge.probabilities(judge.analyze(texts, language), left, right)


def _judge_texts(judge: Judge, pairs: list[tuple[str, str]]) -> list[list[float]]:
    return [unwrapped(row) for row in judge.distributions(pairs)]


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

    def probabilities(self, left: Indices, right: Indices, progress: bool = False) -> Probabilities:
        cuts = (slice(start, start + _PAIRS_A_TASK) for start in range(0, len(left), _PAIRS_A_TASK))
        results: Iterator[Any]
        if self._batch is None:
            results = self._run(_analyze_and_judge, (self._with_texts(left[cut], right[cut]) for cut in cuts))
        else:
            results = self._run(_judge_analyzed, ((self._batch, left[cut], right[cut]) for cut in cuts))
        shown = counted(results, progress and len(left) > 0, len(left), "pairs")
        return np.concatenate([np.empty((0, len(LABELS))), *shown])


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

    def probabilities(self, left: Indices, right: Indices, progress: bool = False) -> Probabilities:
        found = np.empty((len(left), len(LABELS)))
        crosses = self._codes[left] != self._codes[right]
        for code, part in self._parts.items():
            own = ~crosses & (self._codes[left] == code)
            found[own] = part.probabilities(self._places[left[own]], self._places[right[own]], progress)
        texts = ([self._texts[at] for at in side[crosses].tolist()] for side in (left, right))
        pairs = list(zip(*texts, strict=True))
        if pairs:
            results = self._run(_judge_texts, chunked(pairs, _PAIRS_A_TASK))
            found[crosses] = np.concatenate(list(counted(results, progress, len(pairs), "pairs")))
        return found
