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
from .screening import Gaps, Screen, gaps_between, sentence_counts

# A row for each pair: its probabilities of LABELS, and then its similarity, which is 0 unless the judge measures that.
Verdicts = NDArray[np.float64]

SIMILARITY = len(LABELS)
NO_VERDICTS = np.empty((0, SIMILARITY + 1))
_PAIRS_A_TASK = 1024
_PAIRS_A_SCREENING = 8192
_ENOUGH_CHUNKS = 32  # to keep the workers busy
_MOST_JOINED = 16


class _Analyzed(NamedTuple):
    batch: AnalyzedBatch | None  # it cannot travel between machines
    vectors: NDArray[np.float32]
    sentences: Indices
    errors: dict[int, ValueError]


def _chunks(texts: Sequence[str]) -> Iterator[list[str]]:
    """A word is looked up once for each chunk, so a large collection gets long ones."""
    small = list(text_chunks(texts))
    for parts in chunked(small, min(1 + len(small) // _ENOUGH_CHUNKS, _MOST_JOINED)):
        yield [text for part in parts for text in part]


def _analyze(judge: Judge, work: tuple[list[str], Language, bool]) -> _Analyzed:
    texts, language, keep = work
    batch = judge.analyze(texts, language)
    return _Analyzed(batch if keep else None, batch.texts.vectors(), sentence_counts(texts, language), batch.errors)


def _judge_analyzed(judge: Judge, work: tuple[AnalyzedBatch, Indices, Indices]) -> Verdicts:
    scores = judge.scores(*work)
    similarity = scores.of("similarity") if judge.measure == "similarity" else np.zeros(len(scores.probabilities))
    return np.column_stack([scores.probabilities, similarity])


def _analyze_and_judge(judge: Judge, work: tuple[list[str], Language, Indices, Indices]) -> Verdicts:
    texts, language, left, right = work
    return _judge_analyzed(judge, (judge.analyze(texts, language), left, right))


def _screen_analyzed(_: Judge, work: tuple[AnalyzedBatch, Indices, Indices, Indices, Screen]) -> Gaps:
    return gaps_between(*work)


def _analyze_and_screen(judge: Judge, work: tuple[list[str], Language, Indices, Indices, Screen]) -> Gaps:
    texts, language, left, right, screen = work
    return gaps_between(judge.analyze(texts, language), sentence_counts(texts, language), left, right, screen)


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
        batches, vectors, sentences, done = [], [], [], 0
        chunks = counted(_chunks(texts), progress, len(texts), "texts")
        for part in run(_analyze, ((chunk, language, not remote) for chunk in chunks)):
            self.errors.update({done + at: error for at, error in part.errors.items()})
            if part.batch is not None:
                batches.append(part.batch)
            vectors.append(part.vectors)
            sentences.append(part.sentences)
            done += len(part.vectors)
        self.vectors, self._sentences = np.concatenate(vectors), np.concatenate(sentences)
        self._batch = None if remote else AnalyzedBatch.join(batches)

    def _with_texts(self, left: Indices, right: Indices) -> tuple[list[str], Language, Indices, Indices]:
        needed, places = np.unique(np.concatenate([left, right]), return_inverse=True)
        return [self._texts[at] for at in needed], self._language, places[: len(left)], places[len(left) :]

    def gaps(self, left: Indices, right: Indices, screen: Screen) -> Gaps:
        cuts = (slice(start, start + _PAIRS_A_SCREENING) for start in range(0, len(left), _PAIRS_A_SCREENING))
        results: Iterator[Any]
        if self._batch is None:
            results = self._run(
                _analyze_and_screen, ((*self._with_texts(left[cut], right[cut]), screen) for cut in cuts)
            )
        else:
            tasks = ((self._batch, self._sentences, left[cut], right[cut], screen) for cut in cuts)
            results = self._run(_screen_analyzed, tasks)
        return np.concatenate([np.empty(0), *results])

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

    def gaps(self, left: Indices, right: Indices, screen: Screen) -> Gaps:
        """A pair of two languages has none."""
        found = np.zeros(len(left))
        for code, part in self._parts.items():
            own = (self._codes[left] == code) & (self._codes[right] == code)
            found[own] = part.gaps(self._places[left[own]], self._places[right[own]], screen)
        return found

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
