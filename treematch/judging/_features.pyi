from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..alignment import Aligner, Change
from ..analysis import AnalyzedTexts
from .lexical_weights import Bags

class Measured(NamedTuple):
    features: NDArray[np.float32]
    sure_kinds: NDArray[np.uint16]  # a bit for each of KINDS
    changes: list[list[Change]]

def groups() -> dict[str, dict[str, float | list[float]]]: ...

class FeatureKernel:
    def __init__(self, aligner: Aligner, wanted: dict[str, bool], columns: NDArray[np.intp]) -> None: ...
    def measure(self, left: NDArray[np.intp], right: NDArray[np.intp], with_changes: bool = False) -> Measured: ...

def lemma_bags(
    texts: AnalyzedTexts, left: NDArray[np.intp], right: NDArray[np.intp], with_bigrams: bool = False
) -> Bags: ...
