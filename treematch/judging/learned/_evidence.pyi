from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._features import FeatureKernel

class TableRow(IntEnum):
    FIRST_TAG = 0
    FIRST_ARC = 32
    FIRST_CLASS = 96
    FIRST_ROLE = 128
    FIRST_RELATION = 136
    FIRST_CHANGE = 144
    FIRST_WORD = 160

class Gathered(NamedTuple):
    features: NDArray[np.float32]
    sure_kinds: NDArray[np.uint16]
    mirrored: NDArray[np.bool_]  # the first side here is the right text
    sizes: NDArray[np.int32]
    words: NDArray[np.uint8]
    ids: NDArray[np.int32]
    neighbours: NDArray[np.int32]
    contrasts: NDArray[np.uint8]

class WordRows:
    def __init__(self, rows: dict[str, int]) -> None: ...

def gathered(kernel: FeatureKernel, listed: WordRows, left: NDArray[np.intp], right: NDArray[np.intp]) -> Gathered: ...
