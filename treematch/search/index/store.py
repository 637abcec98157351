"""The texts of an index, with their ids and groups, and the shelves that hold their numbers."""

import threading
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ..._base.errors import attempt
from ...judging import Embedder
from ...judging.embedder import Vectors
from ...languages import Language
from .profiles import Profiler, Profiles
from .shelf import Shelf


class Store:
    """Writers take `lock`. Readers need none: the lists only grow, and a shelf names a position once they have it."""

    def __init__(self, profiler: Profiler, embedder: Embedder | None) -> None:
        self.profiler, self.embedder, self.lock = profiler, embedder, threading.Lock()
        self.texts: list[str] = []  # by position; empty where one was removed or skipped
        self.ids: list[Any] = []
        self.groups: list[int] = []
        self.group_numbers: dict[Hashable, int] = {None: 0}
        self.shelves: dict[Language, Shelf] = {}
        self.embedded: dict[str, int] = {}  # where each text is, if there is an embedder
        self.count = 0

    def embeddings(self, texts: Sequence[str], languages: Sequence[Any]) -> dict[str, Vectors]:
        """Return those of the texts that have a Language. No text that is stored is embedded again."""
        found: dict[str, Vectors] = {}
        if self.embedder is None:
            return found
        new = defaultdict(list)
        for text, language in zip(texts, languages, strict=True):
            if isinstance(language, Language):
                if (position := self.embedded.get(text)) is None:
                    new[language].append(text)
                else:
                    shelf = self.shelves[self.profiler.home(language)]
                    found[text] = shelf.embeddings[shelf.rows_of([position])[0]]
        for language, own in new.items():
            found.update(zip(own, self.embedder.vectors(own, language), strict=True))
        return found

    def read(self, texts: Sequence[Any]) -> tuple[list[Language | ValueError], dict[Language, Profiles]]:
        """Return each text's language, or why it cannot be used; and the profiles of the usable ones, by shelf."""
        languages = [attempt(self.profiler.judge.language, text) for text in texts]
        return languages, self.profiler.profiles(texts, languages)

    def add(
        self,
        texts: Sequence[str],
        ids: Sequence[Any] | None,
        groups: Sequence[Hashable],
        read: tuple[list[Language | ValueError], dict[Language, Profiles]],
        embeddings: Mapping[str, Vectors],
    ) -> list[int]:
        languages, profiles = read
        with self.lock:
            first = len(self.texts)
            positions = list(range(first, first + len(texts)))
            self.texts += [
                str(text) if isinstance(own, Language) else "" for text, own in zip(texts, languages, strict=True)
            ]
            self.ids += positions if ids is None else ids
            self.groups += [self.group_numbers.setdefault(group, len(self.group_numbers)) for group in groups]
            for home, places in self.profiler.by_shelf(languages).items():
                own = np.array([embeddings[texts[at]] for at in places]) if self.embedder else None
                numbers = [self.groups[first + at] for at in places]
                self.shelves.setdefault(home, Shelf()).add(first + np.array(places), numbers, profiles[home], own)
                self.embedded.update((texts[at], first + at) for at in places if self.embedder)
                self.count += len(places)
        return positions

    def remove(self, positions: Iterable[int]) -> None:
        with self.lock:
            gone = [position for position in set(positions) if self.texts[position]]
            texts = [self.texts[position] for position in gone]
            languages, profiles = self.read(texts)
            for home, places in self.profiler.by_shelf(languages).items():
                self.shelves[home].remove([gone[at] for at in places], profiles[home])
            for position, text in zip(gone, texts, strict=True):
                self.texts[position], self.ids[position], self.groups[position] = "", None, 0
                self.embedded.pop(text, None)
            self.count -= len(gone)
