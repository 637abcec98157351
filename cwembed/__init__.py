"""Word vectors: lookup, storage and training."""

from .keys import normal_form
from .vectors import Vectors, load

__all__ = ["Vectors", "load", "normal_form"]
