"""Many texts: their copies and neighbours, `mine` and `cluster`."""

from .mining import cluster, mine

__all__ = ["cluster", "mine"]
