from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ..parsing.batch import ParsedBatch
from ._lexicon import Entries

class Texts:
    def __len__(self) -> int: ...
    def vectors(self, out: NDArray[np.float32]) -> None: ...
    def bags(self, left: NDArray[np.intp], right: NDArray[np.intp]) -> tuple[NDArray[np.uint64], NDArray[np.intp]]: ...
    def numbers(self, text: int) -> list[float]: ...

def join(parts: list[Texts]) -> Texts: ...
def read(
    batch: ParsedBatch,
    rows: NDArray[np.intp],
    known: NDArray[np.float32],
    unknown: NDArray[np.float32],
    rarities: NDArray[np.float32],
    typical_length: float,
    lexicon: Entries,
    digit_value: Callable[[str], float],
    most_words: int,
) -> Texts: ...
