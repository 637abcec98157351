"""The public face of an index: checks of its arguments, and the steps of one search."""

import numbers
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Set
from typing import Any

import numpy as np

from cwembed import storage

from ..._base.errors import Refusals, attempt, check_errors, settled, unwrapped
from ..._base.parallel import chunked, ordered_map
from ..._base.texts import is_missing
from ...inputs import as_column
from ...judging import Embedder
from ...judging.embedder import Vectors, row_cosines
from ...languages import Language
from ...paraphrase.judge import Judge
from . import file
from .hits import Candidate, Hit, best_hits
from .profiles import Profiler, Profiles
from .shelf import ANY_GROUP, Shelf
from .store import Store

_FEWEST_CANDIDATES = 5
_QUERIES_A_TASK = 32


def _beside(values: Any, name: str, count: int) -> list[Any] | None:
    column = None if values is None else as_column(values, name)
    if column is not None and len(column) != count:
        raise ValueError(f"{name} has {len(column):,} entries for {count:,} texts")
    return column and [value.item() if isinstance(value, np.generic) else value for value in column]


def _checked_group(group: Any) -> Hashable:
    if not isinstance(group, Hashable):
        raise ValueError(f"a group must be a name or a number, got {type(group).__name__}")
    return group


def _check_count(k: Any) -> None:
    if not isinstance(k, numbers.Integral) or k < 1:
        raise ValueError(f"k must be a positive integer, got {k!r}")


class Index:
    """Keeps texts, and finds those that say what a query says, or nearly. Threads may search while one adds.

    A text's id is its position unless `ids` are given; several may share one. `groups` lets a search keep to some of
    the texts. With `errors="skip"`, an unusable text takes a position and is never found. The other arguments are
    those of `compare` and `mine`.
    """

    def __init__(
        self,
        texts: Any = (),
        *,
        ids: Any = None,
        groups: Any = None,
        lang: str | None = None,
        model: Any = None,
        embedder: Any = None,
        errors: str = "raise",
        across_languages: bool = False,
    ) -> None:
        check_errors(errors)
        self._judge = Judge(model, lang)
        self._judge.require("similarity")
        if across_languages and not self._judge.chooses_languages:
            raise ValueError("searching across languages needs the bundled models, and no lang")
        self._options: dict[str, Any] = {"lang": lang, "errors": errors, "across_languages": bool(across_languages)}
        profiler = Profiler(self._judge, bool(across_languages))
        self._store = Store(profiler, None if embedder is None else Embedder(embedder))
        self.add(texts, ids, groups)

    def __len__(self) -> int:
        return self._store.count

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} texts>"

    def add(self, texts: Any, ids: Any = None, groups: Any = None) -> list[int]:
        """Return the positions of the new texts. If one of them is refused, none is added."""
        refusals = Refusals(self._options["errors"], "text")
        positions = add_usable(self, texts, ids, groups, lambda at, error: refusals.add(f"text {at}", error))
        refusals.warn(len(positions), stacklevel=2)
        return positions

    def remove(self, positions: Any) -> None:
        """Forget the texts at these positions, or at this one. No other position shifts, and none is used again."""
        given = [positions] if isinstance(positions, numbers.Integral) else positions
        given = list(given) if isinstance(given, Set) else as_column(given, "positions")
        for position in given:
            is_whole = isinstance(position, numbers.Integral) and not isinstance(position, bool)
            if not is_whole or not 0 <= position < len(self._store.texts):
                raise ValueError(f"the index has no position {position!r}")
        self._store.remove(map(int, given))

    def save(self, path: storage.PathLike) -> None:
        """Write the texts, and all that was computed from them. Neither the model nor the embedder is written."""
        file.save(self._store, path, self._options)

    @classmethod
    def load(cls, path: storage.PathLike, model: Any = None, embedder: Any = None) -> "Index":
        """If the word vectors or the embedder are not those that it was saved with, the texts are read again."""
        saved = storage.read(path, {file.KIND: file.VERSION})
        index = cls(model=model, embedder=embedder, **saved.settings["options"])
        file.restore(index._store, saved, path)
        return index

    def _candidates(
        self, shelf: Shelf, positions: list[int], language: Language, embedding: Vectors | None
    ) -> dict[Language, list[Candidate]]:
        store, by_language = self._store, defaultdict(list)
        by_embedder: list[Any] = [None] * len(positions)
        if store.embedder and embedding is not None:
            cosines = row_cosines(shelf.embeddings[shelf.rows_of(positions)], embedding[None])
            by_embedder = store.embedder.calibration(language).scaled(cosines).tolist()
        for position, similarity in zip(positions, by_embedder, strict=True):
            found = Candidate(position, store.ids[position], store.texts[position], similarity)
            if found.text:  # another thread may have removed it by now
                by_language[self._judge.language(found.text) if store.profiler.across_languages else language].append(
                    found
                )
        return by_language

    def _search(
        self, query: str, language: Language, embedding: Vectors | None, k: int, group: Any
    ) -> list[Hit] | ValueError:
        batch = self._judge.analyze([query], language)
        if errors := batch.errors:
            return errors[0]
        shelf = self._store.shelves.get(self._store.profiler.home(language))
        number = ANY_GROUP if group is None else self._store.group_numbers.get(_checked_group(group))
        if shelf is None or number is None:
            return []
        profile = Profiles.of(batch)
        positions = shelf.candidates(profile, embedding, number, max(k, _FEWEST_CANDIDATES))
        candidates = self._candidates(shelf, positions, language, embedding)
        return best_hits(self._judge, shelf, batch, profile, candidates, k) if candidates else []

    def search(self, query: str, k: int = 5, group: Any = None) -> list[Hit]:
        """Return up to `k` hits, from one group if it is given: the paraphrases first, and then the nearest."""
        _check_count(k)
        language = self._judge.language(query)
        embedding = self._store.embeddings([query], [language]).get(query)
        return unwrapped(self._search(query, language, embedding, int(k), group))

    def search_many(
        self,
        queries: Any,
        k: int = 5,
        workers: int = 1,
        *,
        group: Any = None,
        groups: Any = None,
        errors: str = "raise",
    ) -> list[list[Hit]]:
        """Return `search` of each query, all in one `group` or each in its own of `groups`.

        With `errors="skip"`, an unusable query has no hits.
        """
        check_errors(errors)
        if group is not None and groups is not None:
            raise ValueError("pass group or groups, not both")
        queries = as_column(queries, "queries")
        groups = _beside(groups, "groups", len(queries)) or [group] * len(queries)
        return [hits or [] for hits in settled(search_results(self, queries, k, groups, workers), errors, "query")]


def add_usable(index: Index, texts: Any, ids: Any, groups: Any, refuse: Callable[[int, ValueError], None]) -> list[int]:
    """`refuse` hears of each unusable text before any is added."""
    texts = as_column(texts, "texts")
    ids, groups = _beside(ids, "ids", len(texts)), _beside(groups, "groups", len(texts))
    groups = [None if is_missing(group) else _checked_group(group) for group in groups or [None] * len(texts)]
    languages, profiles = index._store.read(texts)
    for at, language in enumerate(languages):
        if isinstance(language, ValueError):
            refuse(at, language)
    return index._store.add(texts, ids, groups, (languages, profiles), index._store.embeddings(texts, languages))


def search_results(
    index: Index, queries: list[Any], k: int, groups: list[Any], workers: int
) -> Iterator[list[list[Hit] | ValueError]]:
    """Yield chunks of results, in which an unusable query has its ValueError."""
    _check_count(k)
    languages = [attempt(index._judge.language, query) for query in queries]
    embeddings = index._store.embeddings(queries, languages)

    def searched(at: int) -> list[Hit] | ValueError:
        if isinstance(language := languages[at], ValueError):
            return language
        return index._search(queries[at], language, embeddings.get(queries[at]), int(k), groups[at])

    chunks = chunked(range(len(queries)), _QUERIES_A_TASK)
    return ordered_map(lambda chunk: list(map(searched, chunk)), chunks, workers)
