"""`best_match` and `best_matches`: the least-cost match of whatever the user passed."""

from collections.abc import Iterator, Sized
from typing import Any

from cwembed.storage import PathLike

from ._base.errors import attempt, check_errors, settled, unwrapped
from ._base.parallel import chunked, counted, ordered_map, thread_count
from .encoding import Encoder, as_encoder, encode
from .inputs import CheckedPair, Side, pair_rows, sides_of, with_language
from .languages import Language, as_language, default_language
from .matching.match import Match
from .matching.search import Searcher, all_searchable, check_pair, check_size
from .parsing.phrases import DEPENDENCY, wants_phrases
from .parsing.texts import parse_each
from .trees import Tree

_LARGEST_CHUNK = 128
_CHUNKS_PER_WORKER = 8


def _has_vectors(side: Side) -> bool:
    return isinstance(side, Tree) and side.vectors is not None


class Matcher:
    """The checked options of `best_match`. Threads may share one."""

    def __init__(
        self,
        gap: float | None,
        max_iterations: int | None,
        encoder: Encoder | PathLike | None,
        lang: str | None,
        structure: str = DEPENDENCY,
    ) -> None:
        self._phrases = wants_phrases(structure)
        self._language = as_language(lang)
        self._search = Searcher(gap, max_iterations)
        self._encoder = None if encoder is None else as_encoder(encoder)

    def _checked(self, row: Any) -> CheckedPair:
        sides = sides_of(row)
        if not any(map(_has_vectors, sides)):
            return with_language(sides, self._language, self._encoder is not None)
        if not all(map(_has_vectors, sides)):
            raise ValueError("one tree has vectors and the other has none; encode both, or neither")
        if self._encoder is not None:
            raise ValueError("the trees already have vectors, so encoder would be ignored; use encode to replace them")
        return CheckedPair(*sides, default_language())  # whatever their script, since nothing is looked up

    def _encoded(self, left: Tree, right: Tree, language: Language) -> tuple[Tree, Tree]:
        if left.vectors is None:
            check_size(left)
            check_size(right)
            left, right = encode(left, self._encoder, language.code), encode(right, self._encoder, language.code)
        check_pair(left, right)
        return left, right

    def _chunk(self, rows: list[Any]) -> list[Any]:
        """Return each row's Match, or the ValueError that it is refused with."""
        if self._encoder is None and all_searchable(rows):
            return self._search(rows)
        checked = [attempt(self._checked, row) for row in rows]
        pairs = [pair for pair in checked if isinstance(pair, CheckedPair)]
        texts = [(side, pair.language) for pair in pairs for side in pair.sides if isinstance(side, str)]
        parsed = iter(parse_each(texts, self._phrases))

        def encoded(pair: CheckedPair) -> tuple[Tree, Tree]:
            left, right = (next(parsed) if isinstance(side, str) else side for side in pair.sides)
            return self._encoded(left, right, pair.language)

        ready = [attempt(encoded, pair) if isinstance(pair, CheckedPair) else pair for pair in checked]
        matches = iter(self._search([pair for pair in ready if isinstance(pair, tuple)]))
        return [next(matches) if isinstance(pair, tuple) else pair for pair in ready]

    def one(self, first: Any, second: Any) -> Match:
        (result,) = self._chunk([(first, second)])
        return unwrapped(result)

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
    structure: str = DEPENDENCY,
) -> Match:
    """Return the least-cost match of two sentences, with a bound that proves it.

    `t1` and `t2` are texts, Trees, spaCy docs or NLTK trees. Texts are parsed as `lang`, by default that of
    their script, for their `structure`: "dependency" or "constituency". Trees keep the shape that they have.
    Those with vectors are used as they are; others are encoded with `encoder`, or else with the bundled
    vectors of `lang`. With a `gap`, a leaf may stay unpaired at that price. If `max_iterations` ends the
    search early, `optimal` is false and the match and its bound are still valid.
    """
    return Matcher(gap, max_iterations, encoder, lang, structure).one(t1, t2)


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
    structure: str = DEPENDENCY,
) -> list[Match]:
    """Return `best_match` of each pair, in order, on `workers` threads (-1 for every core).

    With `errors="skip"`, a pair that cannot be matched gives None, and one warning counts them.
    """
    return list(Matcher(gap, max_iterations, encoder, lang, structure).many(pairs, workers, progress, errors))
