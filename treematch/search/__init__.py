"""Many texts: their copies and neighbours, `Index`, `mine` and `cluster`."""

from .index import Hit, Index
from .mining import cluster, mine

__all__ = ["Hit", "Index", "cluster", "mine"]
