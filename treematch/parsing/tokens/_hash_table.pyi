import numpy as np
from numpy.typing import NDArray

class HashTable:
    size: int
    def __init__(self, keys: NDArray[np.uint32]) -> None: ...
