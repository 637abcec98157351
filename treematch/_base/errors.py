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


def unwrapped(result: Result | ValueError) -> Result:
    """Return what a batch function gave for a lone item, or raise what it was refused with."""
    if isinstance(result, ValueError):
        raise result
    return result


class Refusals:
    """Stops at the first bad item, or with `errors="skip"` counts such items for one warning."""

    def __init__(self, errors: str, unit: str, *, for_command: bool = False) -> None:
        check_errors(errors)
        self.count = 0
        self._errors, self._unit, self._first = errors, unit, ""
        self._advice = f" (--errors skip leaves such {unit}s out)" if for_command else ""

    def add(self, place: str, cause: object) -> None:
        self._first = self._first or f"{place}: {cause}"
        if self._errors == "raise":
            raise ValueError(self._first + self._advice) from None
        self.count += 1

    def warn(self, total: int | None = None, stacklevel: int = 1) -> None:
        if self.count:
            among = f"{self._unit}(s)" if total is None else f"of {total:,} {self._unit}s"
            warnings.warn(f"skipped {self.count:,} {among}; the first was {self._first}", stacklevel=stacklevel + 1)


def settled(chunks: Iterable[list[Result | ValueError]], errors: str, unit: str) -> Iterator[Result | None]:
    """Flatten results. A ValueError among them is raised with its position, or becomes None and is counted."""
    refusals, position = Refusals(errors, unit), 0
    for chunk in chunks:
        for result in chunk:
            if isinstance(result, ValueError):
                refusals.add(f"{unit} {position}", result)
                yield None
            else:
                yield result
            position += 1
    refusals.warn(position, stacklevel=2)
