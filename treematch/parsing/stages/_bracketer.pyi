from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..tokens import Words
from ._linear import Weights

MAX_LABELS: int
MAX_WRAPPINGS: int

class Action(IntEnum):
    CONTINUE = 0
    CLOSE = 1
    OPEN = 2
    WRAP = 3

class Bracketed(NamedTuple):
    starts: NDArray[np.int32]
    parents: NDArray[np.int32]
    labels: NDArray[np.uint8]

class Bracketer:
    def __init__(self, weights: Weights, labels: int, beam: int, lead: float, reads_words: bool) -> None: ...
    def learn(
        self,
        batch: Words,
        treebank_tags: NDArray[np.uint8],
        sentences: Iterable[int],
        actions: NDArray[np.uint8],
        starts: NDArray[np.int32],
    ) -> None: ...
    def parse(self, batch: Words, treebank_tags: NDArray[np.uint8]) -> Bracketed: ...
