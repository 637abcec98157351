from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Numbers = NDArray[np.float64]

def scores(
    logits: Floats, is_identical: Floats, only_added: Numbers, mixing: Mapping[str, object]
) -> tuple[Numbers, Numbers, Numbers, Numbers]: ...
def held_shares(
    features: Floats,
    additions: Sequence[int],
    contradictions: Sequence[int],
    loss: int,
    uncovered: int,
    most_loss: float,
) -> Numbers: ...
def veto(
    sure_kinds: NDArray[np.uint16],
    probabilities: Numbers,
    support: Numbers | None,
    contradictions: Numbers | None,
    left: float,
    most_support: tuple[float, float],
) -> None: ...
