import numpy as np
from numpy.typing import NDArray

from .copies import Indices, Reach
from .rounding import Rounded

class NearestLists:
    def __init__(self, rounded: Rounded, reach: Reach, queries: Indices, depth: int, floor: float) -> None: ...
    def offer(self, slots: Indices, targets: Indices) -> None: ...
    def hits(self) -> tuple[Indices, Indices, NDArray[np.float32]]: ...
