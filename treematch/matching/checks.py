"""What every function on two encoded trees asks of its arguments."""

import math
import numbers
from typing import Any

from ..trees.tree import Tree, packed


def as_float(name: str, number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        raise ValueError(f"{name} is too large for a float") from None


def checked_gap(gap: float | None) -> float:
    """Return the price of an unmatched leaf, which is infinite where none is allowed."""
    if gap is None:
        return math.inf
    if not isinstance(gap, numbers.Real) or not gap >= 0:
        raise ValueError(f"gap must be None or a number that is not negative, got {gap!r}")
    return as_float("gap", gap)


def check_encoded(left: Tree, right: Tree) -> None:
    for side, tree in (("first", left), ("second", right)):
        if not isinstance(tree, Tree):
            raise ValueError(f"the {side} argument must be a Tree, got {type(tree).__name__}")
        if tree.vectors is None:
            raise ValueError(f"the {side} tree has no vectors; encode it first")
    dimensions = packed(left).dim, packed(right).dim
    if dimensions[0] != dimensions[1]:
        raise ValueError("the trees' vectors have unequal dimensions: {} and {}".format(*dimensions))
