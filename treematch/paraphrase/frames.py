"""Comparisons as a pandas DataFrame."""

from collections.abc import Iterable
from typing import Any

from .._base.extras import import_extra
from .._base.texts import is_iterable
from .comparison import Comparison

_COLUMNS = ("text1", "text2", "lang", "probability", "label", "differences", "kinds")


def _row(position: int, comparison: Comparison | None) -> tuple[Any, ...]:
    if comparison is None:
        return (None,) * len(_COLUMNS)
    if not isinstance(comparison, Comparison):
        raise ValueError(f"item {position} must be a Comparison or None, got {type(comparison).__name__}")
    differences = "; ".join(map(str, comparison.differences))
    kinds = list(dict.fromkeys(difference.kind for difference in comparison.differences))
    return *comparison.texts, comparison.lang, comparison.probability, comparison.label, differences, kinds


def to_dataframe(comparisons: Iterable[Comparison | None] | Comparison, *, index: Any = None) -> Any:
    """Return a pandas DataFrame with a row for each Comparison, such as those of `compare_pairs`.

    A skipped pair, which is None, gets an empty row. Pass the `index` of the pairs' own frame to join the two.
    """
    pandas = import_extra("pandas", "pandas", "to_dataframe")
    if isinstance(comparisons, Comparison):
        comparisons = [comparisons]
    if not is_iterable(comparisons):
        raise ValueError(f"to_dataframe needs Comparisons, got {type(comparisons).__name__}")
    frame = pandas.DataFrame([_row(*item) for item in enumerate(comparisons)], columns=_COLUMNS)
    frame = frame.astype({"probability": float})
    return frame if index is None else frame.set_axis(index)
