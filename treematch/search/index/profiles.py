"""What an index knows of a text without parsing it again: its sentence vector and its terms."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._base.texts import text_chunks
from ...analysis import AnalyzedBatch
from ...judging.embedder import Vectors
from ...languages import Language, default_language
from ...paraphrase.judge import Judge
from ._terms import terms_of
from .postings import Terms


class Profiles(NamedTuple):
    """A sentence vector and some terms for each of a run of texts."""

    vectors: Vectors
    sizes: NDArray[np.int64]
    terms: Terms

    @classmethod
    def of(cls, batch: AnalyzedBatch) -> "Profiles":
        starts, terms = terms_of(batch.texts)
        return cls(batch.texts.vectors(), starts[1:] - starts[:-1], terms)

    @classmethod
    def join(cls, parts: Sequence["Profiles"]) -> "Profiles":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def only(self, is_kept: NDArray[np.bool_]) -> "Profiles":
        return Profiles(self.vectors[is_kept], self.sizes[is_kept], self.terms[np.repeat(is_kept, self.sizes)])


class Profiler(NamedTuple):
    """Sorts texts onto shelves, each of which goes by a language, and makes their profiles."""

    judge: Judge
    across_languages: bool

    def home(self, language: Language) -> Language:
        return default_language() if self.across_languages and language.has_translation_model else language

    def by_shelf(self, languages: Sequence[Any]) -> dict[Language, list[int]]:
        """Return the places of those that are Languages."""
        places = defaultdict(list)
        for at, language in enumerate(languages):
            if isinstance(language, Language):
                places[self.home(language)].append(at)
        return places

    def profiles(self, texts: Sequence[str], languages: list[Any]) -> dict[Language, Profiles]:
        """Return them by shelf. In `languages`, that of a text which cannot be used is replaced by its ValueError."""
        parts = defaultdict(list)
        for home, places in self.by_shelf(languages).items():
            for language, run in groupby(places, languages.__getitem__):
                for chunk in text_chunks(run, lambda at: len(texts[at])):
                    batch = self.judge.analyze([texts[at] for at in chunk], language)
                    is_usable = np.ones(len(chunk), bool)
                    for at, error in batch.errors.items():
                        languages[chunk[at]], is_usable[at] = error, False
                    parts[home].append(Profiles.of(batch).only(is_usable))
        return {home: Profiles.join(own) for home, own in parts.items()}
