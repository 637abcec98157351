"""A Lexicon's arrays, read by word."""

from functools import cache
from typing import NamedTuple

from cwembed.storage import unpack_words
from treematch.analysis import Relation, WordClass
from treematch.analysis.lexicon import STRENGTHS


class Entry(NamedTuple):
    word_class: str = "OPEN"
    value: float = 0.0
    group: int | None = None  # of words that mean the same; an open word that leads its group needs none


class Link(NamedTuple):
    other: str
    relation: str
    strength: float


class PlainLexicon:
    def __init__(self, lexicon):
        self._arrays = lexicon.arrays
        self._words = unpack_words(lexicon.arrays["words"])
        self.ids = {word: at for at, word in enumerate(self._words)}

    def __contains__(self, word):
        return word in self.ids

    def __getitem__(self, word):
        if word not in self:
            return Entry()
        at = self.ids[word]
        number, value, group = (self._arrays[name][at].item() for name in ("classes", "values", "groups"))
        word_class = WordClass(number).name
        return Entry(word_class, value, None if word_class == "OPEN" and group == at else group)

    def links(self, word):
        """Each link is listed under one of its two words."""
        if word not in self:
            return []
        span = slice(*self._arrays["starts"][self.ids[word] :][:2])
        return [
            Link(self._words[other], Relation(code // STRENGTHS).name, code % STRENGTHS / (STRENGTHS - 1))
            for other, code in zip(self._arrays["others"][span], self._arrays["codes"][span].tolist(), strict=True)
        ]


plain_lexicon = cache(PlainLexicon)
