"""Collapses rows into distinct texts, and expands pairs of texts into the pairs of rows that may be reported."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]

_PAIRS_AT_ONCE = 1 << 20


class Limits(NamedTuple):
    """Paired rows have different `sources` and `times` at most `within` apart. Both arrays have an entry per row."""

    sources: Indices | None
    times: Indices
    within: int


class Reach(NamedTuple):
    """`Limits` for distinct texts: each array has an entry per text."""

    sources: Indices
    earliest: Indices
    latest: Indices
    within: int


def spread(starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """Return every number of every range, beside the position of its range."""
    counts = ends - starts
    owners = np.repeat(np.arange(len(starts)), counts)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(counts) + counts)[owners]


class Copies:
    """The `rows` of each of `count` texts. `texts` says which text each of those rows has."""

    def __init__(self, rows: Indices, texts: Indices, count: int, limits: Limits) -> None:
        order = np.lexsort((rows, limits.times[rows], texts))
        self._rows, texts = rows[order], texts[order]
        self._limits = limits
        self._starts = np.searchsorted(texts, np.arange(count + 1))
        self.counts = np.diff(self._starts)
        times = limits.times[self._rows]
        self._moments, ranks = np.unique(times, return_inverse=True)
        self._keys = texts * (len(self._moments) + 1) + ranks  # ascending, so one search finds a text's time window
        self.earliest, self.latest = times[self._starts[:-1]], times[self._starts[1:] - 1]
        self.within = limits.within
        self._runs = np.flatnonzero(np.r_[True, (np.diff(texts) != 0) | (np.diff(times) > self.within), True])
        # A text that several sources have differs in source from every other text.
        self._sources = -1 - np.arange(count)
        if limits.sources is not None:
            low, high = (
                pick.reduceat(limits.sources[self._rows], self._starts[:-1]) for pick in (np.minimum, np.maximum)
            )
            self._sources = np.where(low == high, low, self._sources)

    @property
    def reach(self) -> Reach:
        return Reach(self._sources, self.earliest, self.latest, self.within)

    def rows(self, text: int) -> Indices:
        return self._rows[self._starts[text] : self._starts[text + 1]]

    def with_copies(self, rows: Indices, texts: Indices) -> tuple[Indices, Indices]:
        """Return the rows that have the same text as one of `rows`, with no gap in time over the limit, and which."""
        moments = np.searchsorted(self._moments, self._limits.times[rows])
        places = np.searchsorted(self._keys, texts * (len(self._moments) + 1) + moments)
        runs, firsts = np.unique(np.searchsorted(self._runs, places, side="right") - 1, return_index=True)
        owners, found = spread(self._runs[runs], self._runs[runs + 1])
        return self._rows[found], firsts[owners]

    def may_pair(self, left: Indices, right: Indices) -> NDArray[np.bool_]:
        """Tell which pairs of distinct texts the limits leave a chance."""
        apart = np.maximum(self.earliest[left] - self.latest[right], self.earliest[right] - self.latest[left])
        return (self._sources[left] != self._sources[right]) & (apart <= self.within)

    def _windows(self, rows: Indices, texts: Indices) -> tuple[Indices, Indices]:
        times, base = self._limits.times[rows], texts * (len(self._moments) + 1)
        first = np.searchsorted(self._moments, times - self.within)
        last = np.searchsorted(self._moments, times + self.within, side="right")
        return np.searchsorted(self._keys, base + first), np.searchsorted(self._keys, base + last)

    def partners(self, rows: Indices, texts: Indices) -> tuple[Indices, Indices]:
        """Return the rows of each of `texts` that may pair with the one of `rows` beside it, and which that is."""
        owners, places = spread(*self._windows(rows, texts))
        found, sources = self._rows[places], self._limits.sources
        allowed = found != rows[owners] if sources is None else sources[found] != sources[rows[owners]]
        return found[allowed], owners[allowed]

    def row_pairs(self, left: Indices, right: Indices) -> Iterator[tuple[Indices, Indices, Indices]]:
        """Yield, a bounded block at a time, the lower row, the higher row and the position of their pair of texts."""
        links, places = spread(self._starts[left], self._starts[left + 1])
        starts, ends = self._windows(self._rows[places], right[links])
        cuts = np.flatnonzero(np.diff(np.cumsum(ends - starts) // _PAIRS_AT_ONCE)) + 1
        for block, rows in zip(np.split(links, cuts), np.split(self._rows[places], cuts), strict=True):
            others, owners = self.partners(rows, right[block])
            ours, pairs = rows[owners], block[owners]
            once = (left[pairs] != right[pairs]) | (ours < others)
            yield np.minimum(ours, others)[once], np.maximum(ours, others)[once], pairs[once]
