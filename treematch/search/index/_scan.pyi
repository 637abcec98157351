import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]

BLOCK: int

def add_cosines(
    blocks: NDArray[np.int8], scales: _Floats, biases: _Floats, query: NDArray[np.uint8], factor: float, scores: _Floats
) -> None: ...
def add_postings(
    terms: NDArray[np.uint32],
    starts: NDArray[np.int64],
    rows: NDArray[np.uint32],
    query: NDArray[np.uint32],
    weights: _Floats,
    scores: _Floats,
) -> None: ...
def highest(scores: _Floats, groups: NDArray[np.int32], group: int, count: int) -> list[int]: ...
