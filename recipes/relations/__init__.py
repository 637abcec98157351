"""Relations between words that their vectors cannot tell: synonym, derived, broader, antonym and rival."""

from .table import word_relations

__all__ = ["word_relations"]
