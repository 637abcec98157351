"""Tells whether two sentences say the same thing, and shows why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import paraphrase, reductions
from ._base.version import VERSION
from .api import best_match, best_matches
from .encoding import RecursiveAutoencoder, encode
from .matching import Match, find_match, match_score
from .paraphrase import Comparison, Difference, compare, compare_pairs, score_pairs, to_dataframe
from .parsing import Parser, parse, parse_many, train_parser
from .trees import Tree, read_brackets, read_conllu

if TYPE_CHECKING:
    from .paraphrase import Check, DocumentComparison, ParaphraseClassifier, check, check_many, compare_documents
    from .search import Hit, Index, cluster, mine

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
    """The public names that are not yet here take long to import, and a first `compare` does not need them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(paraphrase if name in paraphrase.__all__ else import_module(".search", __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
