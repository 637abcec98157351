"""One sentence: what its words mean and do. Numbers, names, negation, and roles that ignore the voice."""

from ._lexicon import Relation, WordClass
from ._texts import AnalyzedTexts
from .analyzer import Analyzer, Weighting
from .batch import AnalyzedBatch
from .lexicon import Lexicon

__all__ = ["AnalyzedBatch", "AnalyzedTexts", "Analyzer", "Lexicon", "Relation", "Weighting", "WordClass"]
