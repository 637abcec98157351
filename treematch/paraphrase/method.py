"""What ParaphraseClassifier asks of each of its methods."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from cwembed.storage import Arrays, Settings

from ..encoding import Encoder
from ..languages import Language
from ..trees import Tree

TreePairs = Sequence[tuple[Tree, Tree]]

_MOST_GROWTH = 5  # of a training set, by repeating pairs


class Setup(NamedTuple):
    """The classifier's checked parameters."""

    language: Language
    encoder: Encoder | None = None  # None for the bundled vectors of `language`
    random_state: int = 0
    workers: int = 1
    options: Mapping[str, Any] = {}  # the constructor's other arguments, by name


def repeated(weights: NDArray[np.float64]) -> NDArray[np.intp]:
    """Return the positions of pairs, each about as often as it weighs, for a method that takes no weights."""
    counts = np.ceil(weights / max(weights.min(), weights.mean() / _MOST_GROWTH) - 0.5).clip(min=1)
    return np.repeat(np.arange(len(weights)), counts.astype(np.intp))


class Method(Protocol):
    """A way to tell paraphrases. Its trees have words and fit the search; any vectors on them are ignored."""

    def __init__(self, setup: Setup) -> None: ...

    def fit(self, pairs: TreePairs, classes: NDArray[np.intp]) -> None:
        """Learn classes 0 and 1, or 0, 1 and 2. All occur, and a higher one is nearer to a paraphrase."""

    def predict_proba(self, pairs: TreePairs) -> NDArray[np.float64]:
        """Return a row per pair and a column per class, the same if the sides are swapped.

        Threads may call it at once, and a row does not depend on the other pairs.
        """

    def to_arrays(self) -> tuple[Arrays, Settings]:
        """Return all that was learned, with the word vectors and what identifies the features."""

    def restore(self, arrays: Arrays, settings: Settings) -> None:
        """Take what `to_arrays` returned, in place of `fit`. `setup.encoder` is None."""
