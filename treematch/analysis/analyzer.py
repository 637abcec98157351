"""Turns parses into what the alignment compares."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cwembed.vectors import Vectors, row_of, vectors_from_spelling

from ..encoding.weighted import frequency_weights
from ..inputs import Side, parsed_sides, text_of
from ..languages import Language, default_language, likeliest_language, word_vectors
from ..matching.search import MOST_LEAVES
from ..parsing.batch import ParsedBatch
from . import _texts
from ._grammar import Rules
from ._lexicon import Vocabulary
from .batch import AnalyzedBatch, MixedBatch
from .digits import Digits
from .facts import rule_set
from .lexicon import Lexicon

_OPTIONAL_MARKS = ".'\"-"  # come and go between spellings, in any language
_LARGEST_NUMBER = 1e15  # so that squares fit float32


class Weighting(NamedTuple):
    """How much each kind of word counts. A model holds these."""

    least_importance: float = 0.3  # the bounds on a vector's length against a typical one's
    most_importance: float = 2.0
    rare: float = 0.9  # a word whose rarity is above this is a content word
    number: float = 0.8
    content: float = 0.15
    content_by_rarity: float = 0.85
    reporting: float = 0.4  # a factor, for verbs of saying
    negator_or_pronoun: float = 0.2
    function_word: float = 0.04
    longest_lead_in: int = 5  # words before a headline's colon


class KeyVectors(NamedTuple):
    """Where keys get their vectors."""

    vocabulary: Vocabulary  # has the rows of `known` and `rarities`
    known: NDArray[np.float32]
    rarities: NDArray[np.float32]
    typical_length: float
    row_of: Callable[[str], int]  # for a key that is not listed as it is spelled; -1 if it is unknown
    spelled: Callable[[list[str]], NDArray[np.float32]]  # for those that are


class Analyzer:
    """A language's rules, with a model's word vectors and lexicon. Threads may share one."""

    def __init__(
        self, language: Language, vectors: Vectors, lexicon: Lexicon, weighting: Weighting = Weighting()
    ) -> None:
        if max(vectors.matrix.max(initial=0), -vectors.matrix.min(initial=0)) > _LARGEST_NUMBER:
            raise ValueError(f"the word vectors hold numbers over the limit of {_LARGEST_NUMBER:g}")
        self.language, self.vectors, self.lexicon, self.weighting = language, vectors, lexicon, weighting
        self._rules = Rules(language, _OPTIONAL_MARKS, weighting._asdict())
        self._digits = Digits(language.numbers)
        shares = vectors.frequencies
        lengths = np.sort(np.linalg.norm(vectors.matrix[:10_000], axis=1))  # np.median is slow to import
        middle = lengths[(len(lengths) - 1) // 2 : len(lengths) // 2 + 1]
        typical_length = float(middle.mean() or 1) if len(middle) else 1.0
        self._key_vectors = KeyVectors(
            Vocabulary(list(vectors.words)),
            vectors.matrix,
            np.ones(len(vectors), np.float32) if shares is None else frequency_weights(shares),
            typical_length,
            partial(row_of, vectors),
            partial(vectors_from_spelling, vectors),
        )

    def analyze_parses(self, batch: ParsedBatch) -> AnalyzedBatch:
        """Texts that are blank, or too long to match, come out empty."""
        vectors = self._key_vectors
        texts = _texts.analyze(
            batch, vectors, self.lexicon.entries, self._rules, rule_set(self.language), self._digits.value, MOST_LEAVES
        )
        return AnalyzedBatch(texts, [batch], self.language)

    def analyze(self, sides: Sequence[Side]) -> AnalyzedBatch:
        return self.analyze_parses(parsed_sides(sides, self.language))


class TranslationAnalyzer(Analyzer):
    """Reads each text in the language or in the default, whose vectors share a space. The lexicon is of both."""

    def __init__(
        self, language: Language, vectors: Vectors, lexicon: Lexicon, weighting: Weighting = Weighting()
    ) -> None:
        super().__init__(language, vectors, lexicon, weighting)
        self._default = Analyzer(default_language(), word_vectors(default_language()), lexicon, weighting)
        if self._default.vectors.matrix.shape[1] != vectors.matrix.shape[1]:
            raise ValueError(f"the word vectors of {language.name} are not in the default language's space")

    def analyze(self, sides: Sequence[Side]) -> AnalyzedBatch:
        are_own = [likeliest_language([text_of(side)]) is self.language for side in sides]
        own = super().analyze(list(compress(sides, are_own)))
        other = self._default.analyze([side for side, is_own in zip(sides, are_own, strict=True) if not is_own])
        return MixedBatch(own, other, are_own)
