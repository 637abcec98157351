import numpy as np
from numpy.typing import NDArray

from ..trees._outline import Packed

def compose(tree: Packed, weights: NDArray[np.float32], vectors: NDArray[np.float32]) -> None: ...
