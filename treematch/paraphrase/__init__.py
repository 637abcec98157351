"""Whether two texts say the same thing, and where they differ."""

from typing import TYPE_CHECKING, Any

from .calls import compare, compare_pairs, score_pairs
from .checks import Check, check, check_many
from .comparison import Comparison
from .differences import Difference
from .document_comparison import DocumentComparison, compare_documents
from .frames import to_dataframe

if TYPE_CHECKING:
    from .classifier import ParaphraseClassifier

__all__ = [
    "Check",
    "Comparison",
    "Difference",
    "DocumentComparison",
    "ParaphraseClassifier",
    "check",
    "check_many",
    "compare",
    "compare_documents",
    "compare_pairs",
    "score_pairs",
    "to_dataframe",
]


def __getattr__(name: str) -> Any:
    if name != "ParaphraseClassifier":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .classifier import ParaphraseClassifier  # only now, since scikit-learn is slow to import

    return ParaphraseClassifier
