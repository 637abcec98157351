"""A corpus as word numbers in a temporary file, from which epochs draw shuffled windows."""

import threading
import zlib
from collections.abc import Iterable
from typing import IO

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ._text import as_given
from ._tokens import LINE_END, TokenNumbers
from .keys import normal_form

_OUTSIDE = np.iinfo(np.int32).max  # the rank of line ends, and of words too rare for any stage
_MAX_PIECE = 2048
_MIN_PIECE = 64
_HOLD_OUT_EVERY = 100
_MAX_HELD_OUT_PIECES = 100
_TOKENS_PER_JOB = 1 << 17


class Corpus:
    """Reads the text once, into `spool`; memory then follows the vocabulary, not the text.

    The spool is cut into pieces. A window belongs to the piece that it starts in; about one piece in a
    hundred is held out. `words` are the `max_words` commonest, and a word's rank is its place among them.
    """

    def __init__(
        self, blocks: Iterable[str], spool: IO[bytes], max_words: int, *, lowercase: bool, fold_numbers: bool
    ) -> None:
        self._spool = spool
        self._spool_lock = threading.Lock()
        self._size = self.checksum = 0
        spellings, counts = self._fill_spool(blocks)
        keys = [
            normal_form(as_given(spelling), lowercase=lowercase, fold_numbers=fold_numbers) for spelling in spellings
        ]
        self._rank_words(keys, counts, max_words)
        self.checksum = zlib.crc32("\n".join(self.words).encode(errors="surrogatepass"), self.checksum)

        self._piece = int(np.clip(self._size // 1000, _MIN_PIECE, _MAX_PIECE))
        pieces = np.arange(-(-self._size // self._piece))
        every = max(_HOLD_OUT_EVERY, len(pieces) // _MAX_HELD_OUT_PIECES)
        is_held_out = (pieces % every == every // 2) & (len(pieces) >= every)
        self.held_out_pieces, self._training_pieces = pieces[is_held_out], pieces[~is_held_out]

    def _fill_spool(self, blocks: Iterable[str]) -> tuple[list[str], NDArray[np.int64]]:
        numbering = TokenNumbers()
        for block in blocks:
            numbers = numbering.number(block)
            self._spool.write(numbers.data)
            self._size += len(numbers)
            self.checksum = zlib.crc32(numbers.data, self.checksum)
        return numbering.spellings(), numbering.counts()

    def _rank_words(self, keys: list[str], counts: NDArray[np.int64], max_words: int) -> None:
        # Line ends, and tokens of invisible marks alone, have the empty key.
        key_numbers = {"": LINE_END}
        key_of_spelling = np.array([key_numbers.setdefault(key, len(key_numbers)) for key in keys])
        key_counts = np.bincount(key_of_spelling, weights=counts)
        key_counts[LINE_END] = 0
        commonest = np.argsort(-key_counts, kind="stable")[: min(max_words, len(key_counts) - 1)]
        key_ranks = np.full(len(key_counts), _OUTSIDE, dtype=np.int32)
        key_ranks[commonest] = np.arange(len(commonest))
        distinct_keys = list(key_numbers)
        self.words = [distinct_keys[number] for number in commonest.tolist()]
        self.frequencies = key_counts[commonest] / key_counts.sum()
        self._ranks = key_ranks[key_of_spelling]

    def has_window(self, ngram: int) -> bool:
        random = np.random.default_rng(0)
        return bool(self.words) and any(
            len(self.windows(pieces, ngram, len(self.words), random)) for pieces in self.jobs(random)
        )

    def jobs(self, random: np.random.Generator) -> list[NDArray[np.int64]]:
        """Deal the training pieces at random into lots whose windows fit in memory."""
        pieces = random.permutation(self._training_pieces)
        return np.array_split(pieces, max(1, -(-len(pieces) * self._piece // _TOKENS_PER_JOB)))

    def windows(
        self, pieces: NDArray[np.int64], ngram: int, vocabulary: int, random: np.random.Generator
    ) -> NDArray[np.int32]:
        """Return the windows of `pieces` that lie within a line and hold only the `vocabulary` commonest
        words: shuffled rows of ranks, each with one more rank, drawn uniformly, to corrupt it with."""
        # A spare line end closes each row, so that no window runs on into the next piece.
        numbers = np.full((max(len(pieces), 1), self._piece + ngram), LINE_END, dtype=np.int32)
        with self._spool_lock:
            for row, piece in zip(numbers, pieces.tolist(), strict=False):
                self._spool.seek(piece * self._piece * numbers.itemsize)
                self._spool.readinto(row[:-1].data)  # type: ignore[attr-defined]
        ranks = self._ranks.take(numbers.ravel())
        known = ranks < vocabulary
        usable = np.ones(len(ranks) - ngram, dtype=bool)
        for position in range(ngram):
            usable &= known[position : position + len(usable)]
        windows = sliding_window_view(ranks, ngram + 1)[random.permutation(np.flatnonzero(usable))]
        windows[:, ngram] = random.integers(vocabulary, size=len(windows), dtype=np.int32)
        return windows
