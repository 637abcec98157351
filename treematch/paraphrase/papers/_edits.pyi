import numpy as np
from numpy.typing import NDArray

def sequence_distance(substitutions: NDArray[np.float64]) -> float: ...
def tree_distance(
    a_labels: NDArray[np.int32],
    a_leftmost: NDArray[np.int32],
    b_labels: NDArray[np.int32],
    b_leftmost: NDArray[np.int32],
) -> int: ...
