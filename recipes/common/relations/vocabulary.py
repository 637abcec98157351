"""What the bundled vectors know about words and phrases."""

import numpy as np
from numpy.typing import NDArray

from treematch.languages import language_of, word_vectors


class Vocabulary:
    def __init__(self, lang: str, most_words: int | None = None) -> None:
        self.vectors = word_vectors(language_of(lang))
        self.words = self.vectors.words[:most_words]
        self._units: dict[str, NDArray[np.float32]] = {}

    def __contains__(self, phrase: str) -> bool:
        words = phrase.split(" ")
        return len(words) <= 3 and all(word in self.vectors for word in words) and self.rank(phrase) < len(self.words)

    def rank(self, phrase: str) -> int:
        """Return the place of the phrase's rarest word in order of frequency."""
        return int(self.vectors.rows(phrase.split(" ")).max())

    def unit(self, phrase: str) -> NDArray[np.float32]:
        if phrase not in self._units:
            total = self.vectors.lookup(phrase.split(" ")).sum(axis=0)
            self._units[phrase] = total / np.linalg.norm(total)
        return self._units[phrase]

    def closeness(self, first: str, second: str) -> float:
        """Return the cosine, stretched so that chance is 0 and a typical pair of synonyms is near 1."""
        return min(max((float(self.unit(first) @ self.unit(second)) - 0.1) / 0.55, 0.0), 1.0)
