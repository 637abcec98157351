import numpy as np
from numpy.typing import NDArray

def ngram_hashes(word: NDArray[np.uint32]) -> list[int]: ...
def spell(
    letters: NDArray[np.uint32],
    ends: NDArray[np.int64],
    table: NDArray[np.float32],
    learned_length: float,
    out: NDArray[np.float32],
) -> None: ...
