"""What the words of each sentence stand for. Only the sentences that are asked for get parsed."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._base.parallel import ordered_map
from .._base.texts import text_chunks
from ..analysis import AnalyzedBatch, AnalyzedTexts, Analyzer
from ..analysis.facts.meanings import meanings
from .sentences import Sentences

_LONGEST_GREETING = 8  # words between spaces
_NAMES_IN_A_GREETING = 2


class Terms(NamedTuple):
    """Of one sentence, without its punctuation."""

    concepts: NDArray[np.uint64]  # equal for the forms of a word, and for equal numbers
    weights: NDArray[np.float32]
    vector: NDArray[np.float32]  # of unit length
    is_greeting: bool
    analysed: AnalyzedTexts
    position: int  # there

    def word_vectors(self) -> NDArray[np.float32]:
        return self.analysed.word_vectors(self.position)


def _is_greeting(batch: AnalyzedBatch, text: int, weights: NDArray[np.float32], are_names: NDArray[np.uint8]) -> bool:
    is_left = weights > 0
    courtesies = [fact for fact in batch.texts.facts(text) if meanings().all[fact.meaning].is_courtesy]
    for fact in courtesies:
        is_left[fact.first : fact.last + 1] = False
    return bool(courtesies) and are_names[is_left].sum() == is_left.sum() <= _NAMES_IN_A_GREETING


def _terms(analyzer: Analyzer, texts: list[str]) -> list[Terms]:
    batch, found = analyzer.analyze(texts), []
    starts, concepts, weights, are_names = batch.texts.terms()
    for at, vector in enumerate(batch.texts.vectors()):
        own = slice(starts[at], starts[at + 1])
        is_short, is_word = texts[at].count(" ") < _LONGEST_GREETING, weights[own] > 0
        is_greeting = is_short and _is_greeting(batch, at, weights[own], are_names[own])
        found.append(Terms(concepts[own][is_word], weights[own][is_word], vector, is_greeting, batch.texts, at))
    return found


def _terms_by_key(analyzer: Analyzer, keys: Iterable[str], workers: int) -> dict[str, Terms]:
    chunks = list(text_chunks(dict.fromkeys(keys)))
    parsed = ordered_map(lambda chunk: _terms(analyzer, chunk), chunks, workers)
    return {
        key: terms for chunk, found in zip(chunks, parsed, strict=True) for key, terms in zip(chunk, found, strict=True)
    }


class Reading:
    """A text's sentences, and their terms by position. For one thread."""

    def __init__(self, sentences: Sentences, analyzer: Analyzer, workers: int = 1, crosses: bool = False) -> None:
        self.sentences, self.analyzer, self._workers = sentences, analyzer, workers
        self.crosses = crosses  # the other text is in another language
        self._known: dict[str, Terms] = {}

    def __len__(self) -> int:
        return len(self.sentences.keys)

    def terms(self, positions: Iterable[int]) -> list[Terms]:
        keys = [self.sentences.keys[at] for at in positions]
        if unread := [key for key in keys if key not in self._known]:
            self._known |= _terms_by_key(self.analyzer, unread, self._workers)
        return [self._known[key] for key in keys]

    def may_greet(self, positions: Iterable[int]) -> list[int]:
        if len(self) == 1:
            return []
        return [at for at in positions if self.sentences.keys[at].count(" ") < _LONGEST_GREETING]

    def greetings(self, positions: Iterable[int]) -> set[int]:
        """Return those that only greet or thank, unless the text does nothing else."""
        short = self.may_greet(positions)
        found = {at for at, terms in zip(short, self.terms(short), strict=True) if terms.is_greeting}
        return found if len(found) < len(self) else set()


def read_together(wanted: Iterable[tuple[Reading, Iterable[int]]]) -> None:
    """Parse these sentences of many short texts in one go, which is far quicker than text by text."""
    by_analyzer: defaultdict[Analyzer, list[tuple[Reading, str]]] = defaultdict(list)
    for reading, positions in wanted:
        by_analyzer[reading.analyzer] += [(reading, reading.sentences.keys[at]) for at in positions]
    for analyzer, asked in by_analyzer.items():
        found = _terms_by_key(analyzer, [key for _, key in asked], workers=1)
        for reading, key in asked:
            reading._known[key] = found[key]
