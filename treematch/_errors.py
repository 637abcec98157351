"""The `errors` option of batch functions."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def check_errors(errors: str) -> None:
    if errors not in ("raise", "skip"):
        raise ValueError(f"errors must be 'raise' or 'skip', got {errors!r}")


def attempt(function: Callable[[Item], Result], item: Item) -> Result | ValueError:
    try:
        return function(item)
    except ValueError as error:
        return error


def settled(chunks: Iterable[list[Result | ValueError]], errors: str, unit: str) -> Iterator[Result | None]:
    """Flatten results. A ValueError among them is raised with its position, or becomes None and is counted."""
    position = skipped = 0
    first = ""
    for chunk in chunks:
        for result in chunk:
            if not isinstance(result, ValueError):
                yield result
            elif errors == "raise":
                raise ValueError(f"{unit} {position}: {result}") from None
            else:
                first = first or f"{unit} {position}: {result}"
                skipped += 1
                yield None
            position += 1
    if skipped:
        warnings.warn(f"skipped {skipped:,} of {position:,} {unit}s; the first was {first}", stacklevel=2)
