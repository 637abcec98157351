from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

BATCH: int
MAX_WEIGHTS: int

class Gradient(NamedTuple):
    loss: float
    table: NDArray[np.float32]
    dense: NDArray[np.float32]

class Kernel:
    def __init__(
        self,
        table: NDArray[np.float32],
        dense: NDArray[np.float32],
        dim: int,
        ngram: int,
        hidden: int,
        corrupted: int,
    ) -> None: ...
    def score(self, windows: NDArray[np.int32]) -> NDArray[np.float32]: ...
    def gradient(self, windows: NDArray[np.int32]) -> Gradient: ...
    def train(
        self,
        windows: NDArray[np.int32],
        word_squares: NDArray[np.float32],
        dense_squares: NDArray[np.float32],
        word_rate: float,
        dense_rate: float,
    ) -> float: ...
