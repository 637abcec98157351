import numpy as np
from numpy.typing import NDArray

from ...analysis import AnalyzedTexts

TERM_COUNT: int

def terms_of(texts: AnalyzedTexts) -> tuple[NDArray[np.int64], NDArray[np.uint32]]: ...
