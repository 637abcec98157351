"""Turns parses into what the paraphrase kernels compare."""

import math
import re

import numpy as np

from cwembed.spelling import spelled_vectors
from cwembed.vectors import Vectors

from ..encoding.weighted import frequency_weights
from ..matching.search import MOST_LEAVES
from ..parsing.batch import ParsedBatch
from . import _reading
from .lexicon import Lexicon

_DIGITS = re.compile(r"([+-]?(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]*)(?:\.[0-9]+)?)(?::00)?(st|nd|rd|th|k|m|mn|bn)?")
_SUFFIXES = {"k": 1e3, "m": 1e6, "mn": 1e6, "bn": 1e9}
_EXACT_DIGITS = 15
_LARGEST_NUMBER = 1e15  # so that squares fit float32


def digit_value(key: str) -> float:
    """Return the value of 1,200, 3.5m or 2nd. What is no quantity, such as a date or a long code, is NaN."""
    found = _DIGITS.fullmatch(key)
    if not found or not 0 < sum(map(str.isdigit, found[1])) <= _EXACT_DIGITS:
        return math.nan
    return round(float(found[1].replace(",", "")) * _SUFFIXES.get(found[2], 1), _EXACT_DIGITS)


class Reader:
    """Word vectors and a lexicon. Threads may share one."""

    def __init__(self, vectors: Vectors, lexicon: Lexicon) -> None:
        if max(vectors.matrix.max(initial=0), -vectors.matrix.min(initial=0)) > _LARGEST_NUMBER:
            raise ValueError(f"the word vectors hold numbers over the limit of {_LARGEST_NUMBER:g}")
        self.vectors = vectors
        self.lexicon = lexicon
        shares = vectors.frequencies
        self._rarities = np.ones(len(vectors), np.float32) if shares is None else frequency_weights(shares)
        common = vectors.matrix[:10_000]
        self._typical_length = float(np.median(np.linalg.norm(common, axis=1)) or 1) if len(common) else 1.0

    def read(self, batch: ParsedBatch) -> _reading.Texts:
        """Texts that are blank, or too long to match, come out empty."""
        vectors, keys = self.vectors, batch.keys
        rows = vectors.rows(keys)
        unknown = spelled_vectors([keys[at] for at in np.flatnonzero(rows < 0).tolist()], vectors._spelling)
        tables = vectors.matrix, unknown, self._rarities
        return _reading.read(batch, rows, *tables, self._typical_length, self.lexicon.entries, digit_value, MOST_LEAVES)
