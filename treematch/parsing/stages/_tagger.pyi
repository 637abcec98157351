from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ..tokens import Stage, Words
from ._linear import Weights

MAX_FINE_TAGS: int

class Tagger(Stage):
    def __init__(self, weights: Weights, tags: Sequence[int]) -> None: ...
    def learn(self, batch: Words, sentences: Iterable[int], gold: NDArray[np.uint8]) -> None: ...
