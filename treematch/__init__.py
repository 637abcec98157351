"""Tells whether two sentences say the same thing, and shows why."""

from typing import TYPE_CHECKING, Any

from . import paraphrase, reductions
from ._base.version import VERSION
from .api import best_match, best_matches
from .encoding import RecursiveAutoencoder, encode
from .matching import Match, find_match, match_score
from .paraphrase import (
    Check,
    Comparison,
    Difference,
    DocumentComparison,
    check,
    check_many,
    compare,
    compare_documents,
    compare_pairs,
    score_pairs,
    to_dataframe,
)
from .parsing import Parser, parse, parse_many, train_parser
from .search import Hit, Index, cluster, mine
from .trees import Tree, read_brackets, read_conllu

if TYPE_CHECKING:
    from .paraphrase import ParaphraseClassifier

__version__ = VERSION

__all__ = [
    "Check",
    "Comparison",
    "Difference",
    "DocumentComparison",
    "Hit",
    "Index",
    "Match",
    "ParaphraseClassifier",
    "Parser",
    "RecursiveAutoencoder",
    "Tree",
    "best_match",
    "best_matches",
    "check",
    "check_many",
    "cluster",
    "compare",
    "compare_documents",
    "compare_pairs",
    "encode",
    "find_match",
    "match_score",
    "mine",
    "parse",
    "parse_many",
    "read_brackets",
    "read_conllu",
    "reductions",
    "score_pairs",
    "to_dataframe",
    "train_parser",
]


def __getattr__(name: str) -> Any:
    if name == "ParaphraseClassifier":
        return paraphrase.ParaphraseClassifier
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
