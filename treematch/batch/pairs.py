"""The public `score_pairs`, which can also work on a cluster."""

from collections.abc import Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import paraphrase
from .._errors import check_errors, settled
from .._pairs import pair_rows
from .._parallel import chunked, counted
from ..paraphrase.judge import LABELS, Judge
from .runners import running

_PAIRS_A_TASK = 512


def score_pairs(
    pairs: Any,
    *,
    lang: str | None = None,
    model: Any = None,
    workers: int = 1,
    client: Any = None,
    progress: bool = False,
    errors: str = "raise",
) -> NDArray[np.float64]:
    """Return each pair's probability of being a paraphrase. With `errors="skip"`, a bad pair gives NaN.

    The work is done on `workers` threads (-1 for every core), or else by the cluster of a Dask `client`.
    """
    if client is None:
        return paraphrase.score_pairs(pairs, lang=lang, model=model, workers=workers, progress=progress, errors=errors)
    check_errors(errors)
    rows, column = pair_rows(pairs), LABELS.index("paraphrase")
    with running(Judge(model, lang), workers, client) as run:
        chunks = run(Judge.distributions, chunked(rows, _PAIRS_A_TASK))
        shown = counted(chunks, progress, len(rows) if isinstance(rows, Sized) else None, "pairs")
        found = settled(shown, errors, "pair")
        return np.fromiter((np.nan if row is None else row[column] for row in found), dtype=np.float64)
