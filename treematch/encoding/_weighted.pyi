import numpy as np
from numpy.typing import NDArray

from ..trees import Packed

def compose(tree: Packed, leaves: NDArray[np.float32], weights: NDArray[np.float64]) -> NDArray[np.float32]: ...
def compose_rows(
    tree: Packed,
    rows: NDArray[np.intp],
    matrix: NDArray[np.float32],
    frequencies: NDArray[np.float32] | None,
    half_weight: float,
    unknown: NDArray[np.float32] | None,
) -> NDArray[np.float32]: ...
