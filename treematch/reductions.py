"""NP-complete problems as tree matching, for building instances with known answers."""

from .matching.reductions import exact_cover, subset_sum

__all__ = ["exact_cover", "subset_sum"]
