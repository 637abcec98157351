"""An embedder that needs no model: a sum of a random vector for each word."""

import re
import zlib

import numpy as np


class ToyEmbedder:
    """`synonyms` maps words to others, and `offset` crowds the vectors near one direction, as e5's are."""

    def __init__(self, synonyms=(), offset=0.0, width=50):
        self.synonyms, self.offset, self.width, self.seen = dict(synonyms), offset, width, []

    def _vector(self, text):
        words = [self.synonyms.get(word, word) for word in re.findall(r"\w+", text.lower())]
        total = sum(np.random.default_rng(zlib.crc32(word.encode())).normal(size=self.width) for word in [*words, ""])
        return total / np.linalg.norm(total) + self.offset

    def encode(self, texts):
        self.seen += texts
        return np.array([self._vector(text) for text in texts])
