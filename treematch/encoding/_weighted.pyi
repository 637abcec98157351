import numpy as np
from numpy.typing import NDArray

from ..trees import Packed

def compose(
    tree: Packed, leaves: NDArray[np.float32], weights: NDArray[np.float64], vectors: NDArray[np.float32]
) -> None: ...
