from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..tokens import Words

MAX_ENDING: int

class Scope(IntEnum):
    WORD_AND_FINE_TAG = 0
    WORD_AND_TAG = 1
    ENDING_AND_FINE_TAG = 2

def rule_key(scope: Scope, form: int, tag: int) -> int: ...

class Lemmatized(NamedTuple):
    keys: list[str]
    key_ids: NDArray[np.int32]
    lemma_ids: NDArray[np.int32]
    rare: list[int]

class Lemmatizer:
    def __init__(
        self,
        keys: NDArray[np.uint32],
        cuts: NDArray[np.uint8],
        added: NDArray[np.int32],
        additions: str,
        final_forms: Iterable[str],
    ) -> None: ...
    def lemmatize(self, batch: Words) -> Lemmatized: ...
