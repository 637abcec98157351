from collections.abc import Sequence
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

TABLE_SIZE: int

class Field(IntEnum):
    VALUE = 0

class Form(IntEnum):
    MARKER = 0

class Agreement(IntEnum):
    SEPARATE = 0
    CLASH = 1
    DIFFER = 2
    ALIKE = 3
    SAME = 4

class MeaningTable:
    def __init__(
        self, meanings: Sequence[dict[str, Any]], agreements: NDArray[np.uint8], complements: NDArray[np.uint8]
    ) -> None: ...
