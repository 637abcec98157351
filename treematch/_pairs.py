"""The ways in which callers hand over pairs."""

from collections.abc import Iterable, Mapping, Set
from typing import Any


def pair_rows(pairs: Any) -> Iterable[Any]:
    """Return what iterates over the rows of a list, generator, array, Series or DataFrame, by position."""
    if hasattr(pairs, "columns"):
        if len(pairs.columns) != 2:
            raise ValueError(f"a table of pairs must have two columns, got {list(pairs.columns)}")
        return pairs.to_numpy()
    if isinstance(pairs, str | bytes | Mapping) or not isinstance(pairs, Iterable):
        raise ValueError(f"pairs must be an iterable of two-item sequences, got {type(pairs).__name__}")
    return pairs


def as_pair(row: Any) -> tuple[Any, Any]:
    if isinstance(row, str | bytes | Mapping | Set) or not isinstance(row, Iterable):
        raise ValueError(f"expected a sequence of two items, got {type(row).__name__}")
    items = tuple(row)
    if len(items) != 2:
        raise ValueError(f"expected two items, got {len(items)}")
    return items
