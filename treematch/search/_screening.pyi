import numpy as np
from numpy.typing import NDArray

from ..analysis import AnalyzedTexts
from .copies import Indices

def clashes(texts: AnalyzedTexts, left: Indices, right: Indices) -> NDArray[np.bool_]: ...
def weights(texts: AnalyzedTexts, left: Indices, right: Indices) -> NDArray[np.float32]: ...
