from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

class Stage(IntEnum):
    WORD = 0
    CONTEXT = 1
    COMPARISON = 2
    PHRASE = 3
    LOSS = 4
    TOTALS = 5
    SIDE = 6
    ANSWER = 7
    BOTH = 8
    VERDICT = 9

class Weights:
    def __init__(
        self,
        layers: list[tuple[NDArray[Any], ...]],
        table: NDArray[np.float32],
        means: NDArray[np.float32],
        scales: NDArray[np.float32],
    ) -> None: ...
