"""Labelled sentence pairs, made by rule from open text."""

from .pairs import Pair, made_pairs

__all__ = ["Pair", "made_pairs"]
