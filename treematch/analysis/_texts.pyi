from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..parsing.batch import ParsedBatch
from ._grammar import Rules
from ._lexicon import Entries
from .facts import RuleSet

class AnalyzedWord(NamedTuple):
    word_class: int
    flags: int
    concept: int
    value: float
    weight: float
    slots: tuple[tuple[int, int], tuple[int, int]]
    phrase: int
    cluster: int
    marker: int
    target: int

class AnalyzedFact(NamedTuple):
    meaning: int
    first: int
    last: int
    counted: int
    target: int
    is_weak: bool
    is_whole: bool
    fields: list[float]

class AnalyzedTexts:
    def __len__(self) -> int: ...
    def vectors(self) -> NDArray[np.float32]: ...
    def word_vectors(self, text: int) -> NDArray[np.float32]: ...
    def terms(self) -> tuple[list[int], NDArray[np.uint64], NDArray[np.float32], NDArray[np.uint8]]: ...
    def words(self, text: int) -> list[AnalyzedWord]: ...
    def facts(self, text: int) -> list[AnalyzedFact]: ...

def join(parts: list[AnalyzedTexts], order: list[int] | None = None) -> AnalyzedTexts: ...
def analyze(
    batch: ParsedBatch,
    vectors: Any,
    lexicon: Entries,
    rules: Rules,
    fact_rules: RuleSet,
    digit_value: Callable[[str], float],
    most_words: int,
) -> AnalyzedTexts: ...
