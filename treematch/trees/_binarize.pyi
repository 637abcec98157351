from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

class Binarized(NamedTuple):
    parents: NDArray[np.int32]
    word_in_cycle: int

def binarize(heads: NDArray[np.int32]) -> Binarized: ...
def binarize_phrases(old: NDArray[np.int32], words: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]: ...
