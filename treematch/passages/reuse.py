"""How much of a text was taken from another: whole passages, and elsewhere words that keep the same company."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .groups import Group
from .terms import Reading, Terms

_CONTENT_WEIGHT = 0.25
_WINDOW = 4  # content words, among which three are sought in any order
_FULL_WEIGHT = 3.0  # of the words that were found together, for them to be surely taken
_RUNS = 3, 5  # words
_CREDIT_OF_LOOSE = 0.5
_WEIGHT_ADDED, _MOST_WEIGHT = 0.2, 0.8  # for a word, since even the small ones tell of copying
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class _Words(NamedTuple):
    concepts: NDArray[np.uint64]
    weights: NDArray[np.float32]
    sentences: NDArray[np.intp]


_Way = Callable[[_Words], tuple[NDArray[np.intp], NDArray[np.uint64]]]  # to rows of positions, and their hashes


def _words(terms: Sequence[Terms]) -> _Words:
    sentences = np.repeat(np.arange(len(terms)), [len(one.concepts) for one in terms])
    return _Words(
        np.concatenate([one.concepts for one in terms]), np.concatenate([one.weights for one in terms]), sentences
    )


def _tuples(words: _Words, among: NDArray[np.intp], steps: Sequence[int]) -> NDArray[np.intp]:
    """Return rows of positions that lie these steps apart in `among`, within a sentence."""
    rows = among[np.arange(max(len(among) - steps[-1], 0))[:, None] + steps]
    return rows[words.sentences[rows[:, 0]] == words.sentences[rows[:, -1]]]


def _runs(words: _Words, size: int) -> tuple[NDArray[np.intp], NDArray[np.uint64]]:
    rows = _tuples(words, np.arange(len(words.concepts)), range(size))
    return rows, words.concepts[rows] @ _MIXER ** np.arange(size, dtype=np.uint64)


def _loose_triples(words: _Words) -> tuple[NDArray[np.intp], NDArray[np.uint64]]:
    content = np.flatnonzero(words.weights >= _CONTENT_WEIGHT)
    rows = np.concatenate([_tuples(words, content, (0, *steps)) for steps in combinations(range(1, _WINDOW), 2)])
    return rows, words.concepts[rows].sum(axis=1)


def _shared(old: _Words, new: _Words) -> Iterator[tuple[NDArray[np.intp], NDArray[np.float64]]]:
    """Yield rows of new words that the old text also has together, and how sure it is that they came from it."""
    ways: list[tuple[_Way, float]] = [(partial(_runs, size=size), 1.0) for size in _RUNS]
    for way, credit in [*ways, (_loose_triples, _CREDIT_OF_LOOSE)]:
        (rows, hashes), known = way(new), np.sort(way(old)[1])
        counts = np.searchsorted(known, hashes, "right") - np.searchsorted(known, hashes)
        rows, counts = rows[counts > 0], counts[counts > 0]
        weights = np.minimum(new.weights[rows] + _WEIGHT_ADDED, _MOST_WEIGHT).sum(axis=1)
        # What the old text says again and again is a term of its subject.
        yield rows, credit * np.minimum(weights / _FULL_WEIGHT, 1) ** 2 / (counts if rows.shape[1] < _RUNS[-1] else 1)


def _shares(old: _Words, new: _Words, count: int) -> NDArray[np.float64]:
    """Return that of each new sentence."""
    taken = np.zeros(len(new.concepts))
    for rows, sureness in _shared(old, new):
        np.maximum.at(taken, rows, sureness[:, None])
    return np.bincount(new.sentences, taken, count) / np.maximum(np.bincount(new.sentences, minlength=count), 1)


def reused_share(old: Reading, new: Reading, likeness: dict[Group, float]) -> float:
    """Return the share of the new text's words. `likeness` says how much of each group is the same."""
    shares = np.zeros(len(new))
    for group, same in likeness.items():
        shares[group.right] = same
    if len(old) and len(rest := np.flatnonzero(shares < 1)):
        by_words = _shares(_words(old.terms(range(len(old)))), _words(new.terms(rest.tolist())), len(rest))
        shares[rest] = np.maximum(shares[rest], by_words)
    sizes = [key.count(" ") + 1 for key in new.sentences.keys]
    return float(np.average(shares, weights=sizes)) if sizes else 0.0
