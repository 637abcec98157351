"""Turns what the user passed into encoded trees, and matches them."""

from collections.abc import Iterator, Sized
from typing import Any, NamedTuple

from cwembed.storage import PathLike

from ._errors import attempt, check_errors, settled
from ._pairs import as_pair, pair_rows
from ._parallel import chunked, counted, ordered_map, thread_count
from .encoding import Encoder, as_encoder, encode
from .matching.match import Match
from .matching.search import Searcher, all_searchable, check_pair, check_size
from .models.language import check_language, choose_language, is_other_script
from .parsing.texts import balanced_tree, checked_text, is_missing, parse_each
from .trees import Tree, adapters

_LARGEST_CHUNK = 128
_CHUNKS_PER_WORKER = 8


def as_text_or_tree(value: Any) -> str | Tree:
    if isinstance(value, Tree):
        return value
    if isinstance(value, str) or is_missing(value):
        return checked_text(value)
    if adapters.is_spacy(value):
        return Tree.from_spacy(value)
    if adapters.is_nltk(value):
        return Tree.from_nltk(value)
    raise ValueError(f"expected a text, a Tree, a spaCy Doc or an NLTK tree, got {type(value).__name__}")


def _text_of(side: str | Tree) -> str:
    return side if isinstance(side, str) else " ".join(side.words or ())


def _has_vectors(side: str | Tree) -> bool:
    return isinstance(side, Tree) and side.vectors is not None


class _Pair(NamedTuple):
    sides: list[str | Tree]
    lang: str  # of the parser and the bundled vectors, where those are needed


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

    def _checked(self, row: Any) -> _Pair:
        sides = [as_text_or_tree(value) for value in as_pair(row)]
        if any(map(_has_vectors, sides)):
            if not all(map(_has_vectors, sides)):
                raise ValueError("one tree has vectors and the other has none; encode both, or neither")
            if self._encoder is not None:
                raise ValueError(
                    "the trees already have vectors, so encoder would be ignored; use encode to replace them"
                )
            return _Pair(sides, "")
        if self._lang is not None:
            return _Pair(sides, self._lang)
        texts = [_text_of(side) for side in sides]
        if self._encoder is not None:
            foreign = [is_other_script(text) for text in texts]
            texts = [text for text, unknown in zip(texts, foreign, strict=True) if not unknown]
            sides = [
                balanced_tree(side) if unknown and isinstance(side, str) else side
                for side, unknown in zip(sides, foreign, strict=True)
            ]
        return _Pair(sides, choose_language(texts))

    def _encoded(self, left: Tree, right: Tree, lang: str) -> tuple[Tree, Tree]:
        if left.vectors is None:
            check_size(left)
            check_size(right)
            left, right = encode(left, self._encoder, lang), encode(right, self._encoder, lang)
        check_pair(left, right)
        return left, right

    def _chunk(self, rows: list[Any]) -> list[Any]:
        """Return each row's Match, or the ValueError that it is refused with."""
        if self._encoder is None and all_searchable(rows):
            return self._search(rows)
        checked = [attempt(self._checked, row) for row in rows]
        pairs = [pair for pair in checked if isinstance(pair, _Pair)]
        texts = [(side, lang) for sides, lang in pairs for side in sides if isinstance(side, str)]
        parsed = iter(parse_each(texts))

        def encoded(pair: _Pair) -> tuple[Tree, Tree]:
            left, right = (next(parsed) if isinstance(side, str) else side for side in pair.sides)
            return self._encoded(left, right, pair.lang)

        ready = [attempt(encoded, pair) if isinstance(pair, _Pair) else pair for pair in checked]
        matches = iter(self._search([pair for pair in ready if isinstance(pair, tuple)]))
        return [next(matches) if isinstance(pair, tuple) else pair for pair in ready]

    def one(self, first: Any, second: Any) -> Match:
        (result,) = self._chunk([(first, second)])
        if isinstance(result, ValueError):
            raise result
        return result

    def many(self, pairs: Any, workers: int, progress: bool, errors: str = "raise") -> Iterator[Any]:
        check_errors(errors)
        rows = pair_rows(pairs)
        total = len(rows) if isinstance(rows, Sized) else None
        threads = thread_count(workers)
        size = _LARGEST_CHUNK
        if total is not None:
            size = min(total // (threads * _CHUNKS_PER_WORKER) + 1, size)
        chunks = ordered_map(self._chunk, chunked(rows, size), threads)
        return settled(counted(chunks, progress, total, "pairs"), errors, "pair")


def best_match(
    t1: Any,
    t2: Any,
    *,
    gap: float | None = None,
    max_iterations: int | None = None,
    encoder: Encoder | PathLike | None = None,
    lang: str | None = None,
) -> Match:
    """Return the least-cost match of two sentences, with a bound that proves it.

    `t1` and `t2` are texts, Trees, spaCy docs or NLTK trees. Texts are parsed as `lang`; by default that
    is Hebrew if either has a Hebrew word, else English. Trees with vectors are used as they are; others are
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
    errors: str = "raise",
    gap: float | None = None,
    max_iterations: int | None = None,
    encoder: Encoder | PathLike | None = None,
    lang: str | None = None,
) -> list[Match]:
    """Return `best_match` of each pair, in order, on `workers` threads (-1 for every core).

    With `errors="skip"`, a pair that cannot be matched gives None, and one warning counts them.
    """
    return list(Matcher(gap, max_iterations, encoder, lang).many(pairs, workers, progress, errors))
