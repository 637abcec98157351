"""One pass of the trainer over a corpus, on one thread or several."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
from numpy.typing import NDArray

from ._corpus import Corpus
from ._network import BATCH
from ._weights import Weights
from .model import Epoch

# The dense layers see every window and a word few, so they take smaller steps.
_DENSE_RATE_SHARE = 0.2
# A call to the kernel does about this many multiply-adds, so that Ctrl-C is heard between calls.
_WORK_PER_CALL = 1 << 30
_DIVERGED = "training diverged: the loss or the weights became NaN or infinite; lower the learning rate"


class EpochRunner:
    def __init__(
        self, corpus: Corpus, weights: Weights, *, corrupted: int, rate: float, seed: int, workers: int
    ) -> None:
        self._corpus = corpus
        self._weights = weights
        self._kernel = weights.kernel(corrupted)
        self._rate = rate
        self._seed = seed
        self._workers = workers
        self._call_size = BATCH * max(1, min(64, _WORK_PER_CALL // (BATCH * weights.dense.size)))
        self._stopped = threading.Event()

    def run(self, number: int, vocabulary: int, advance: Callable[[float], object]) -> Epoch:
        """Train epoch `number` on the `vocabulary` commonest words; `advance` hears of each share done."""
        started = time.perf_counter()
        # Each epoch and job has a stream of its own, so a resumed run draws what the whole run would have.
        random = np.random.default_rng([self._seed, 1, number])
        jobs = self._corpus.jobs(random)
        lock = threading.Lock()

        def work(pieces: NDArray[np.int64], stream: np.random.Generator) -> tuple[int, float]:
            result = self._train(self._windows(pieces, vocabulary, stream))
            with lock:
                advance(1 / len(jobs))
            return result

        with ThreadPoolExecutor(self._workers) as pool:
            try:
                futures = [pool.submit(work, *job) for job in zip(jobs, random.spawn(len(jobs)), strict=True)]
                # With a timeout, the wait can be interrupted on every platform.
                while wait(futures[-1:], timeout=0.2).not_done and not self._stopped.is_set():
                    pass
                counts, losses = zip(*(future.result() for future in futures), strict=True)
            except BaseException:
                self._stopped.set()
                pool.shutdown(cancel_futures=True)
                raise
        if not self._weights.are_finite():
            raise ValueError(_DIVERGED)
        windows = sum(counts)
        loss = math.fsum(losses) / windows if windows else None
        held_out_loss, held_out_error = self._held_out(vocabulary)
        return Epoch(vocabulary, windows, loss, held_out_loss, held_out_error, time.perf_counter() - started)

    def _windows(
        self, pieces: NDArray[np.int64], vocabulary: int, random: np.random.Generator
    ) -> list[NDArray[np.int32]]:
        windows = self._corpus.windows(pieces, self._weights.shape.ngram, vocabulary, random)
        return [windows[start : start + self._call_size] for start in range(0, len(windows), self._call_size)]

    def _train(self, calls: list[NDArray[np.int32]]) -> tuple[int, float]:
        squares = self._weights.word_squares, self._weights.dense_squares
        loss = 0.0
        for windows in calls:
            if self._stopped.is_set():
                break
            loss += self._kernel.train(windows, *squares, self._rate, self._rate * _DENSE_RATE_SHARE)
            if not math.isfinite(loss):
                self._stopped.set()
                raise ValueError(_DIVERGED)
        return sum(map(len, calls)), loss

    def _held_out(self, vocabulary: int) -> tuple[float, float] | tuple[None, None]:
        # The same corruptions in every epoch of a stage, so that their figures can be compared.
        calls = self._windows(self._corpus.held_out_pieces, vocabulary, np.random.default_rng([self._seed, 2]))
        if not calls:
            return None, None
        real, corrupt = np.concatenate([self._kernel.score(call) for call in calls], dtype=np.float64).T
        return float(np.maximum(0, 1 - real + corrupt).mean()), float((real < corrupt).mean())
