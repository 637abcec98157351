from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._reading import Texts

class Examiner:
    def __init__(self, texts: Texts, blend: Mapping[str, float]) -> None: ...
    def measure(
        self, left: NDArray[np.intp], right: NDArray[np.intp], with_changes: bool
    ) -> tuple[NDArray[np.float32], list[list[Any]]]: ...
    def explain(
        self, left: int, right: int
    ) -> tuple[
        NDArray[np.float32],
        list[Any],
        list[tuple[int, int]],
        list[NDArray[np.float32]],
        tuple[float, float, int, bytes],
    ]: ...
