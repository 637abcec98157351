"""Jiang and Conrath's word distance, and antonyms, from NLTK's WordNet."""

import math
import threading
from functools import lru_cache
from typing import Any, NamedTuple

from ..._base.once import made_once

_CORPORA = "wordnet wordnet_ic omw-1.4"
# Adding one to every count keeps each concept's information content finite.
_COUNTS = "ic-bnc-add1.dat"
_PARTS_OF_SPEECH = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
# The distance, in nats, from which two words count as unrelated.
_UNRELATED = 12.0


class Entry(NamedTuple):
    """What WordNet says of a word in one part of speech."""

    climbs: dict[tuple[str, int], float]  # per concept at or above a sense, the least information lost to reach it
    antonyms: frozenset[str]


UNLISTED = Entry({}, frozenset())


def distance(first: Entry, second: Entry) -> float:
    """Return IC(a) + IC(b) - 2 IC(their lowest common concept) for the closest senses a and b."""
    common = first.climbs.keys() & second.climbs.keys()
    return min((first.climbs[concept] + second.climbs[concept] for concept in common), default=math.inf)


def similarity(first: Entry, second: Entry) -> float:
    """From 1 for synonyms to 0 for distant words, and for those with no common concept, as a noun and a verb."""
    return max(0.0, 1 - distance(first, second) / _UNRELATED)


class WordNet:
    def __init__(self) -> None:
        try:
            from nltk.corpus import wordnet, wordnet_ic
        except ImportError as error:
            raise ImportError(
                "the backprop method needs NLTK and its WordNet: run pip install 'treematch[nltk]', "
                f"then python -m nltk.downloader {_CORPORA}"
            ) from error
        try:
            wordnet.ensure_loaded()
            self._counts = wordnet_ic.ic(_COUNTS)
        except LookupError:
            raise ValueError(
                f"the backprop method needs WordNet: run python -m nltk.downloader {_CORPORA}, "
                "or set NLTK_DATA to a folder that has them"
            ) from None
        self._corpus = wordnet
        self._lock = threading.Lock()  # NLTK's reader seeks in shared files
        self.entry = lru_cache(maxsize=1 << 16)(self._entry)

    def _information(self, synset: Any) -> float:
        counts = self._counts[synset.pos()]
        return -math.log(max(counts[synset.offset()], 1) / counts[0])

    def _entry(self, word: str, tag: str) -> Entry:
        """Look up a word, in any inflection, with its universal part-of-speech tag."""
        if (part := _PARTS_OF_SPEECH.get(tag)) is None:
            return UNLISTED
        with self._lock:
            senses = self._corpus.synsets(word, part)
            forms = {word, self._corpus.morphy(word, part)}
            lemmas = [lemma for sense in senses for lemma in sense.lemmas() if lemma.name().lower() in forms]
            antonyms = frozenset(opposite.name().lower() for lemma in lemmas for opposite in lemma.antonyms())
            climbs: dict[tuple[str, int], float] = {}
            # Only nouns and verbs have a taxonomy; for the others, sharing a sense is all that counts.
            for sense in senses:
                for concept in _concepts(sense) if part in "nv" else [sense]:
                    lost = self._information(sense) - self._information(concept) if part in "nv" else 0.0
                    key = part, concept.offset()
                    climbs[key] = min(max(lost, 0.0), climbs.get(key, math.inf))
        return Entry(climbs, antonyms)


def _concepts(sense: Any) -> set[Any]:
    found, waiting = {sense}, [sense]
    while waiting:
        concept = waiting.pop()
        above = {*concept.hypernyms(), *concept.instance_hypernyms()} - found
        found |= above
        waiting += above
    return found


@made_once
def load_wordnet() -> WordNet:
    return WordNet()
