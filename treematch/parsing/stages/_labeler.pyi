from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ..tokens import Stage, Words
from ._linear import Weights

class Labeler(Stage):
    def __init__(self, weights: Weights) -> None: ...
    def learn(self, batch: Words, sentences: Iterable[int], gold: NDArray[np.uint8]) -> None: ...
