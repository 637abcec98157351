"""The public ways to compare texts."""

from collections.abc import Callable, Iterable, Iterator, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.errors import check_errors, settled, unwrapped
from .._base.parallel import counted
from .._base.texts import text_chunks
from ..execution import Runner, on_threads, running
from ..inputs import is_plain_row, pair_rows
from .comparison import Comparison
from .judge import Judge
from .two_texts import warn_if_foreign


def _length(row: Any) -> int:
    return sum([len(side) if isinstance(side, str) else 100 for side in row]) if is_plain_row(row) else 200


def _watched(rows: Iterable[Any], judge: Judge) -> Iterator[Any]:
    foreign = judge.foreign_texts("pair")
    for row in rows:
        if is_plain_row(row):
            foreign.note(row)
        yield row
    foreign.warn()


def results(
    run: Runner,
    judge: Judge,
    method: Callable[[Judge, list[Any]], list[Any]],
    pairs: Any,
    progress: bool,
    errors: str,
    is_shared: bool = True,
) -> Iterator[Any]:
    """Apply one of a Judge's methods to pairs, lazily and in order."""
    check_errors(errors)
    rows = pair_rows(pairs)
    chunks = run(method, text_chunks(_watched(rows, judge), _length, is_shared))
    return settled(counted(chunks, progress, len(rows) if isinstance(rows, Sized) else None, "pairs"), errors, "pair")


def compare(a: Any, b: Any, *, lang: str | None = None, model: Any = None, embedder: Any = None) -> Comparison:
    """Tell whether two texts say the same thing, and where they differ.

    `a` and `b` are texts, Trees, spaCy docs or NLTK trees; missing heads and tags come from the bundled
    parser. `model` is a fitted ParaphraseClassifier or its file, in place of the bundled model. `embedder` is a
    function from a list of texts to an array with a row for each. It sharpens the similarity, and changes nothing else.
    """
    judge = Judge(model, lang, embedder=embedder)
    comparison = unwrapped(judge.comparisons([(a, b)])[0])
    warn_if_foreign(judge, comparison.texts)
    return comparison


def compare_pairs(
    pairs: Any,
    *,
    lang: str | None = None,
    model: Any = None,
    embedder: Any = None,
    workers: int = 1,
    progress: bool = False,
    errors: str = "raise",
) -> Iterator[Comparison | None]:
    """Yield `compare` of each pair, lazily and in order. With `errors="skip"`, a bad pair gives None."""
    judge = Judge(model, lang, embedder=embedder)
    return results(on_threads(judge, workers), judge, Judge.comparisons, pairs, progress, errors, workers != 1)


def score_pairs(
    pairs: Any,
    *,
    measure: str = "paraphrase",
    lang: str | None = None,
    model: Any = None,
    embedder: Any = None,
    workers: int = 1,
    client: Any = None,
    progress: bool = False,
    errors: str = "raise",
) -> NDArray[np.float64]:
    """Return each pair's probability of being a paraphrase. With `errors="skip"`, a bad pair gives NaN.

    `measure="support"` gives the probability that the first text supports the second instead, and `"similarity"` how
    near they are. The work is done on `workers` threads (-1 for every core), or else by the cluster of a Dask `client`.
    """
    judge = Judge(model, lang, measure, embedder)
    with running(judge, workers, client) as run:
        values = results(run, judge, Judge.measurements, pairs, progress, errors, workers != 1 or client is not None)
        return np.fromiter((np.nan if value is None else value for value in values), dtype=np.float64)
