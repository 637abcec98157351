"""The learned stages of a parse, and the linear model that they share."""

from ._bracketer import MAX_LABELS, MAX_WRAPPINGS, Action, Bracketed, Bracketer
from ._easy_first import EasyFirst
from ._labeler import Labeler
from ._lemmatizer import MAX_ENDING, Lemmatizer, Scope, rule_key
from ._lexicon import Lexicon
from ._linear import Learner, Weights
from ._segmenter import Segmenter, cuts_of
from ._tagger import MAX_FINE_TAGS, Tagger

__all__ = [
    "MAX_ENDING",
    "MAX_FINE_TAGS",
    "MAX_LABELS",
    "MAX_WRAPPINGS",
    "Action",
    "Bracketed",
    "Bracketer",
    "EasyFirst",
    "Labeler",
    "Learner",
    "Lemmatizer",
    "Lexicon",
    "Scope",
    "Segmenter",
    "Tagger",
    "Weights",
    "cuts_of",
    "rule_key",
]
