"""Arrays for the kernels: of users' numbers, and of memory laid out for vector code."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .columns import plain_values

_LINE = 16  # floats in a cache line


def aligned_zeros(rows: int, columns: int) -> NDArray[np.float32]:
    """Return zeros whose rows are padded to whole cache lines, and start on one."""
    width = -(-columns // _LINE) * _LINE
    memory = np.zeros(rows * width + _LINE, dtype=np.float32)
    start = -memory.ctypes.data // memory.itemsize % _LINE
    return memory[start : start + rows * width].reshape(rows, width)


def as_floats(name: str, values: ArrayLike, dtype: DTypeLike) -> NDArray[Any]:
    """Return a copy, in which a float too large for `dtype` is infinite."""
    try:
        with np.errstate(over="ignore"):
            return np.array(plain_values(values), dtype=dtype, order="C")
    except (OverflowError, TypeError) as error:
        raise ValueError(f"{name} must hold ordinary numbers ({error})") from None
