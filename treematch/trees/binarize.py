"""The thesis's two binarisations. Both number the words first, and each other node after its children."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _binarize


class HeadError(ValueError):
    """A bad head; `word` counts from 1, so that a reader can name the line."""

    def __init__(self, message: str, word: int = 1) -> None:
        super().__init__(message)
        self.word = word


def binarize_heads(heads: Sequence[int]) -> NDArray[np.int32]:
    """Return parents in which a head's phrase is (left dependents, (head, right dependents))."""
    if not heads:
        raise ValueError("a tree needs at least one word")
    if min(heads) < 0 or max(heads) > len(heads):
        word, head = next(item for item in enumerate(heads, 1) if not 0 <= item[1] <= len(heads))
        raise HeadError(f"the head of word {word} is {head}, out of the range 0 to {len(heads)}", word)
    parents, in_cycle = _binarize.binarize(np.array(heads, dtype=np.int32))
    if in_cycle:
        raise HeadError(f"the heads form a cycle through word {in_cycle}", in_cycle)
    return parents


def balanced(words: int) -> NDArray[np.int32]:
    """Return the parents of a balanced binary tree."""
    return binarize_heads([0] * words)


def binarize_phrases(parents: ArrayLike, words: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Drop unary nodes and balance wide ones, in a tree numbered as our results are.

    Returns the new parents, and for each old node the new one over the same words.
    """
    return _binarize.binarize_phrases(np.asarray(parents, dtype=np.int32), words)
