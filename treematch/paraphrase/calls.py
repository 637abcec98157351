"""The public ways to compare texts."""

from collections.abc import Callable, Iterator, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import check_errors, settled
from .._pairs import pair_rows
from .._parallel import counted, ordered_map
from ..parsing.texts import text_chunks
from .comparison import Comparison
from .judge import Judge


def _length(row: Any) -> int:
    is_pair = isinstance(row, tuple | list | np.ndarray) and getattr(row, "ndim", 1) == 1
    return sum(len(side) if isinstance(side, str) else 100 for side in row) if is_pair else 200


def results(
    work: Callable[[list[Any]], list[Any]], pairs: Any, workers: int, progress: bool, errors: str
) -> Iterator[Any]:
    """Apply one of a Judge's methods to pairs, lazily and in order."""
    check_errors(errors)
    rows = pair_rows(pairs)
    chunks = ordered_map(work, text_chunks(rows, _length), workers)
    return settled(counted(chunks, progress, len(rows) if isinstance(rows, Sized) else None, "pairs"), errors, "pair")


def compare(a: Any, b: Any, *, lang: str | None = None, model: Any = None) -> Comparison:
    """Tell whether two texts say the same thing, and where they differ.

    `a` and `b` are texts, Trees, spaCy docs or NLTK trees; missing heads and tags come from the bundled
    parser. `model` is a fitted ParaphraseClassifier or its file, in place of the bundled model.
    """
    (result,) = Judge(model, lang).comparisons([(a, b)])
    if isinstance(result, ValueError):
        raise result
    return result


def compare_pairs(
    pairs: Any,
    *,
    lang: str | None = None,
    model: Any = None,
    workers: int = 1,
    progress: bool = False,
    errors: str = "raise",
) -> Iterator[Comparison | None]:
    """Yield `compare` of each pair, lazily and in order. With `errors="skip"`, a bad pair gives None."""
    return results(Judge(model, lang).comparisons, pairs, workers, progress, errors)


def score_pairs(
    pairs: Any,
    *,
    lang: str | None = None,
    model: Any = None,
    workers: int = 1,
    progress: bool = False,
    errors: str = "raise",
) -> NDArray[np.float64]:
    """Return each pair's probability of being a paraphrase. With `errors="skip"`, a bad pair gives NaN."""
    rows = results(Judge(model, lang).distributions, pairs, workers, progress, errors)
    return np.fromiter((np.nan if row is None else row[2] for row in rows), dtype=np.float64)
