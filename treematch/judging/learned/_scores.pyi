from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ..judgements import Numbers

def scores(
    logits: NDArray[np.float32], is_identical: NDArray[np.bool_], only_added: Numbers, mixing: Mapping[str, object]
) -> tuple[Numbers, Numbers, Numbers, Numbers]: ...
