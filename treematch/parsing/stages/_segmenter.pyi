from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ..tokens import Stage, Tokenizer, Words
from ._lexicon import Lexicon
from ._linear import Weights

def cuts_of(pieces: Sequence[str]) -> int: ...

class Segmenter(Stage):
    def __init__(self, weights: Weights, lexicon: Lexicon, tokenizer: Tokenizer) -> None: ...
    def learn(self, batch: Words, sentences: Iterable[int], gold: NDArray[np.uint64]) -> None: ...
