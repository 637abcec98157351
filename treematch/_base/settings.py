"""Thresholds and weights that a model holds: named tuples of numbers, whose defaults are those of format 1."""

from collections.abc import Mapping
from typing import Any, TypeVar

from cwembed.storage import TooNewError

Record = TypeVar("Record", bound=Any)

_LARGEST = {float: 100, int: 1_000_000}


def restored(defaults: Record, saved: Mapping[str, Any]) -> Record:
    """Return `defaults` with the values that a file holds. What it does not name was added after it was written."""
    if unknown := dict(saved).keys() - set(defaults._fields):
        raise TooNewError(f"it has the setting {min(unknown)}")
    values = {}
    for name, value in saved.items():
        kind = type(getattr(defaults, name))
        if not 0 <= value <= _LARGEST[kind]:
            raise ValueError(f"its setting {name} is out of range")
        values[name] = kind(value)
    return defaults._replace(**values)
