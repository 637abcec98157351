import numpy as np
from numpy.typing import NDArray

def binarize(heads: NDArray[np.int32]) -> tuple[NDArray[np.int32], int]: ...
