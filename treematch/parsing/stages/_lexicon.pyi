import numpy as np
from numpy.typing import NDArray

from ..tokens import Stage

class Lexicon(Stage):
    def __init__(self, forms: NDArray[np.uint32], entries: NDArray[np.uint8]) -> None: ...
