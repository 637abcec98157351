"""Vectors for words that are not in a vocabulary.

Saved models depend on these exact hashes and proportions: changing them needs a new format version.
"""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from . import _spelling
from .keys import code_points

# Against a unit random part that is the word's own, which keeps different unknown words apart.
_NGRAM_PART = 1.25


def ngram_rows(key: str, buckets: int) -> list[int]:
    """Return the rows of a spelling table that `key` adds up: one per character 3-, 4- and 5-gram."""
    return [code % buckets for code in _spelling.ngram_hashes(code_points(key))] if key else []


def spelled_vectors(keys: Sequence[str], table: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return a unit vector per key. With a `table` of no rows, each n-gram gets random signs."""
    vectors = np.zeros((len(keys), table.shape[1]), dtype=np.float32)
    ends = np.fromiter(accumulate(map(len, keys)), np.int64, len(keys))
    if keys:
        _spelling.spell(code_points("".join(keys) + " "), ends, table, _NGRAM_PART, vectors)
    return vectors
