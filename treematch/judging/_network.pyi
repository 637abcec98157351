import numpy as np
from numpy.typing import NDArray

def predict(
    features: NDArray[np.float32],
    centres: NDArray[np.float32],
    scales: NDArray[np.float32],
    farthest: float,
    hidden: NDArray[np.float32],
    output: NDArray[np.float32],
    results: NDArray[np.float64],
) -> None: ...
