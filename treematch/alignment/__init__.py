"""Two sentences: how alike their words are, the role-aware match, and what differs."""

from ._aligner import Aligner
from .records import Alignment, Change, WordMatcher
from .settings import AlignmentSettings, Blend, Sameness, Thresholds

__all__ = [
    "Aligner",
    "Alignment",
    "AlignmentSettings",
    "Blend",
    "Change",
    "Sameness",
    "Thresholds",
    "WordMatcher",
]
