"""One sentence: what its words mean and do. Numbers, names, negation, and roles that ignore the voice."""

from ._lexicon import Relation, WordClass
from ._texts import AnalyzedTexts
from .analyzer import Analyzer, TranslationAnalyzer, Weighting
from .batch import AnalyzedBatch
from .facts import KINDS
from .lexicon import Lexicon

__all__ = [
    "KINDS",
    "AnalyzedBatch",
    "AnalyzedTexts",
    "Analyzer",
    "Lexicon",
    "Relation",
    "TranslationAnalyzer",
    "Weighting",
    "WordClass",
]
