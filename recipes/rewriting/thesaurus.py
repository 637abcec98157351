"""The words that may replace a lemma, by relation and part of speech."""

from collections import Counter, defaultdict
from itertools import permutations
from pathlib import Path

from ..relations import word_lists, word_relations
from .words import Word

WEAKEST = {"synonym": 0.66, "antonym": 0.66, "rival": 0.45}
DOUBT = {"en": 0.0, "he": 0.15}  # the unlisted Hebrew relations rest on less
LISTED_WEIGHT = 3
PARTICLES = ("up", "down", "out", "off", "away", "back", "in", "on", "over")


class Thesaurus:
    def __init__(self, lang: str, data: Path, sentences: list[Word]) -> None:
        self._options: defaultdict[tuple[str, str, str], list[str]] = defaultdict(list)
        self.alike: set[tuple[str, str]] = set()
        # Counting only uninflected Hebrew words keeps out the lemmatiser's inventions.
        words = (word for sentence in sentences for word in sentence.phrase())
        seen = Counter((word.lemma, word.tag) for word in words if word.form == word.lemma or lang == "en")
        usual = {lemma.lower(): (lemma, tag) for (lemma, tag), _ in reversed(seen.most_common())}
        # A listed pair holds only for the part of speech that it is listed under.
        lists = (word_lists.groups(name, lang) for name in ("synonyms", "antonyms", "rivals", "derived"))
        listed = {pair for groups in lists for group in groups for pair in permutations(group, 2)}
        for first, second, relation, strength in word_relations(lang, data):
            if relation in ("synonym", "derived", "broader"):
                self.alike |= {(first, second), (second, first)}
            if strength < WEAKEST.get(relation, 2) + DOUBT[lang] or (first, second) in listed:
                continue
            for one, other in ((first, second), (second, first)):
                start, *particle = other.split(" ", 1)
                if one in usual and start in usual and usual[one][1] == usual[start][1]:
                    lemma, tag = usual[one]
                    if not particle or (tag == "VERB" and relation == "synonym" and particle[0] in PARTICLES):
                        self._options[relation, tag, lemma].append(" ".join([usual[start][0], *particle]))
        for relation in WEAKEST:
            for tag, groups in word_lists.sections(relation + "s", lang).items():
                for one, other in (pair for group in groups for pair in permutations(group, 2)):
                    self._options[relation, tag, one] += [other] * LISTED_WEIGHT

    def options(self, relation: str, tag: str, lemma: str) -> list[str]:
        return self._options.get((relation, tag, lemma), [])
