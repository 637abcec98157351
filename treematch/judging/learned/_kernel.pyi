from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...alignment import Change
from ...analysis import AnalyzedTexts
from .._features import FeatureKernel
from ._evidence import WordRows
from ._network import Weights

class Judged(NamedTuple):
    features: NDArray[np.float32]
    logits: NDArray[np.float32]
    sure_kinds: NDArray[np.uint16]
    changes: list[list[Change]]

class JudgeKernel:
    def __init__(self, measurer: FeatureKernel, listed: WordRows, weights: Weights, telling_loss: float) -> None: ...
    def turn_to(self, texts: AnalyzedTexts) -> bool: ...
    def rest(self) -> bool: ...
    def judge(self, left: NDArray[np.intp], right: NDArray[np.intp], with_changes: bool = False) -> Judged: ...
