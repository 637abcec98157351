"""The distinct texts of one language, parsed so that any two of them can be judged."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._parallel import counted
from ..paraphrase.judge import LABELS, Judge
from ..parsing.texts import text_chunks
from .copies import Indices
from .runners import Runner

Probabilities = NDArray[np.float64]

_PAIRS_A_TASK = 1024


def _read(judge: Judge, work: tuple[list[str], str, bool]) -> tuple[Any, NDArray[np.float32], dict[int, ValueError]]:
    texts, lang, keep = work
    reading = judge.read(texts, lang)
    return reading if keep else None, reading.vectors(), dict(reading.errors)


def _judge_read(judge: Judge, work: tuple[Any, Indices, Indices]) -> Probabilities:
    return judge.probabilities(*work)


def _read_and_judge(judge: Judge, work: tuple[list[str], str, Indices, Indices]) -> Probabilities:
    texts, lang, left, right = work
    return judge.probabilities(judge.read(texts, lang), left, right)


class Readings:
    """On one machine each text is parsed once. A cluster gets texts with each task, so any worker can redo it."""

    def __init__(self, texts: Sequence[str], lang: str, run: Runner, remote: bool, progress: bool) -> None:
        self._texts, self._lang, self._run = texts, lang, run
        self.errors: dict[int, ValueError] = {}
        parts, vectors, done = [], [], 0
        chunks = counted(text_chunks(texts), progress, len(texts), "texts")
        for part, block, errors in run(_read, ((chunk, lang, not remote) for chunk in chunks)):
            self.errors.update({done + at: error for at, error in errors.items()})
            parts.append(part)
            vectors.append(block)
            done += len(block)
        self.vectors = np.concatenate(vectors)
        self._reading = None if remote else type(parts[0]).join(parts)

    def _with_texts(self, left: Indices, right: Indices) -> tuple[list[str], str, Indices, Indices]:
        needed, places = np.unique(np.concatenate([left, right]), return_inverse=True)
        return [self._texts[at] for at in needed], self._lang, places[: len(left)], places[len(left) :]

    def probabilities(self, left: Indices, right: Indices, progress: bool = False) -> Probabilities:
        cuts = (slice(start, start + _PAIRS_A_TASK) for start in range(0, len(left), _PAIRS_A_TASK))
        results: Iterator[Any]
        if self._reading is None:
            results = self._run(_read_and_judge, (self._with_texts(left[cut], right[cut]) for cut in cuts))
        else:
            results = self._run(_judge_read, ((self._reading, left[cut], right[cut]) for cut in cuts))
        shown = counted(results, progress and len(left) > 0, len(left), "pairs")
        return np.concatenate([np.empty((0, len(LABELS))), *shown])
