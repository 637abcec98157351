"""Turns what the user passed into encoded trees, and matches them."""

from collections.abc import Iterator, Sized
from itertools import chain
from typing import Any

from cwembed.storage import PathLike

from ._pairs import as_pair, pair_rows
from ._parallel import chunked, counted, ordered_map, thread_count
from .encoding import Encoder, as_encoder, encode
from .matching.match import Match
from .matching.search import Searcher, all_searchable, check_pair, check_size
from .models.language import check_language, choose_language
from .trees import Tree, adapters

_LARGEST_CHUNK = 128
_CHUNKS_PER_WORKER = 8


def as_tree(value: Any) -> Tree:
    if isinstance(value, Tree):
        return value
    if adapters.is_spacy(value):
        return Tree.from_spacy(value)
    if adapters.is_nltk(value):
        return Tree.from_nltk(value)
    raise ValueError(f"expected a Tree, a spaCy Doc or an NLTK tree, got {type(value).__name__}")


class Matcher:
    """The checked options of `best_match`. Threads may share one."""

    def __init__(
        self,
        gap: float | None,
        max_iterations: int | None,
        encoder: Encoder | PathLike | None,
        lang: str | None,
    ) -> None:
        check_language(lang)
        self._search = Searcher(gap, max_iterations)
        self._encoder = None if encoder is None else as_encoder(encoder)
        self._lang = lang

    def _encoded(self, first: Any, second: Any) -> tuple[Tree, Tree]:
        left, right = as_tree(first), as_tree(second)
        if (left.vectors is None) != (right.vectors is None):
            raise ValueError("one tree has vectors and the other has none; encode both, or neither")
        if left.vectors is None:
            check_size(left)
            check_size(right)
            lang = self._lang
            if self._encoder is None and lang is None:
                lang = choose_language(" ".join(tree.words or ()) for tree in (left, right))
            left, right = encode(left, self._encoder, lang), encode(right, self._encoder, lang)
        elif self._encoder is not None:
            raise ValueError("the trees already have vectors, so encoder would be ignored; use encode to replace them")
        check_pair(left, right)
        return left, right

    def one(self, first: Any, second: Any) -> Match:
        pairs = [(first, second)]
        ready = self._encoder is None and all_searchable(pairs)
        return self._search(pairs if ready else [self._encoded(first, second)])[0]

    def _chunk(self, numbered: tuple[int, list[Any]]) -> list[Match]:
        start, rows = numbered
        if self._encoder is None and all_searchable(rows):
            return self._search(rows)
        pairs = []
        for position, row in enumerate(rows, start):
            try:
                pairs.append(self._encoded(*as_pair(row)))
            except ValueError as error:
                raise ValueError(f"pair {position}: {error}") from None
        return self._search(pairs)

    def many(self, pairs: Any, workers: int, progress: bool) -> Iterator[Match]:
        rows = pair_rows(pairs)
        total = len(rows) if isinstance(rows, Sized) else None
        threads = thread_count(workers)
        size = _LARGEST_CHUNK if total is None else min(total // (threads * _CHUNKS_PER_WORKER) + 1, _LARGEST_CHUNK)
        chunks = ((number * size, chunk) for number, chunk in enumerate(chunked(rows, size)))
        return chain.from_iterable(counted(ordered_map(self._chunk, chunks, threads), progress, total, "pairs"))


def best_match(
    t1: Any,
    t2: Any,
    *,
    gap: float | None = None,
    max_iterations: int | None = None,
    encoder: Encoder | PathLike | None = None,
    lang: str | None = None,
) -> Match:
    """Return the least-cost match of two trees, with a bound that proves it.

    `t1` and `t2` are Trees, spaCy docs or NLTK trees. Trees with vectors are used as they are; others are
    encoded with `encoder`, or else with the bundled vectors of `lang`. With a `gap`, a leaf may stay
    unpaired at that price. If `max_iterations` ends the search early, `optimal` is false and the match
    and its bound are still valid.
    """
    return Matcher(gap, max_iterations, encoder, lang).one(t1, t2)


def best_matches(
    pairs: Any,
    *,
    workers: int = 1,
    progress: bool = False,
    gap: float | None = None,
    max_iterations: int | None = None,
    encoder: Encoder | PathLike | None = None,
    lang: str | None = None,
) -> list[Match]:
    """Return `best_match` of each pair, in order, on `workers` threads (-1 for every core)."""
    return list(Matcher(gap, max_iterations, encoder, lang).many(pairs, workers, progress))
