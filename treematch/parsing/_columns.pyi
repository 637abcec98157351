import numpy as np
from numpy.typing import NDArray

from ..trees.tree import Offsets
from .batch import ParsedBatch

_Column = tuple[str, ...]

def spell(text: str, offsets: NDArray[np.int32]) -> tuple[_Column, Offsets]: ...
def name_columns(batch: ParsedBatch, start: int, words: _Column) -> tuple[_Column, _Column, _Column]: ...
