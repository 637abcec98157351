from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ._table import Table
from ._words import Words

def split_words(texts: Iterable[Iterable[str]], openers: Table | None = None) -> Words: ...
def hashes(words: Iterable[str]) -> NDArray[np.uint32]: ...

class Tokenizer:
    openers: Table
    def tokenize(self, texts: Iterable[str]) -> Words: ...
