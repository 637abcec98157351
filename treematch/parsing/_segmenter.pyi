from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ._lexicon import Lexicon
from ._linear import Weights
from ._words import Stage, Words

def cuts_of(pieces: Sequence[str]) -> int: ...

class Segmenter(Stage):
    def __init__(self, weights: Weights, lexicon: Lexicon) -> None: ...
    def learn(self, batch: Words, sentences: Iterable[int], gold: NDArray[np.uint64]) -> None: ...
