"""Memory laid out for vector code."""

import numpy as np
from numpy.typing import NDArray

_LINE = 16  # floats in a cache line


def aligned_zeros(rows: int, columns: int) -> NDArray[np.float32]:
    """Return zeros whose rows are padded to whole cache lines, and start on one."""
    width = -(-columns // _LINE) * _LINE
    memory = np.zeros(rows * width + _LINE, dtype=np.float32)
    start = -memory.ctypes.data // memory.itemsize % _LINE
    return memory[start : start + rows * width].reshape(rows, width)
