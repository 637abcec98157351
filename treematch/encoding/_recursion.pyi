from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..trees import Packed

class Gradient(NamedTuple):
    error: float
    decoded: int
    weights: NDArray[np.float32]

def merges(tree: Packed) -> NDArray[np.int32]: ...

class Kernel:
    def __init__(self, weights: NDArray[np.float32], dim: int) -> None: ...
    def encode(self, tree: Packed, words: NDArray[np.float32]) -> NDArray[np.float32]: ...
    def gradient(self, words: NDArray[np.float32], children: NDArray[np.int32], unfolding: bool) -> Gradient: ...
