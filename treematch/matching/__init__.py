"""Matches of encoded trees: the search, the verifier and the reductions."""

from .decision import find_match
from .match import Match, Pair
from .scoring import match_score

__all__ = ["Match", "Pair", "find_match", "match_score"]
