"""Whether two texts say the same thing, and where they differ."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .calls import compare, compare_pairs, score_pairs
from .comparison import Comparison
from .differences import Difference
from .frames import to_dataframe

if TYPE_CHECKING:
    from .checks import Check, check, check_many
    from .classifier import ParaphraseClassifier
    from .document_comparison import DocumentComparison, compare_documents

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

# These are imported when they are asked for, since a first `compare` should not wait for scikit-learn or file readers.
_MODULES = {
    "Check": ".checks",
    "check": ".checks",
    "check_many": ".checks",
    "DocumentComparison": ".document_comparison",
    "compare_documents": ".document_comparison",
    "ParaphraseClassifier": ".classifier",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
