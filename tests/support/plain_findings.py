"""The twin of alignment/_findings.pyx: the changes, carried back to the words as they were given."""

from dataclasses import dataclass, field

from plain_analysis import Word
from plain_differences import Change
from plain_numbers import single

SWAPS = {"SWAPPED", "INVERTED", "MIRRORED", "TRADED"}


@dataclass
class Link:
    partner: Word | None = None
    owner: Change | None = None
    coverage: float = 1
    best: float = 1
    relation: str = "UNRELATED"
    shifts: set = field(default_factory=set)
    is_detached: bool = False
    is_answered: bool = False


def can_qualify(word):
    return (
        word.has("CONTENT", "NEGATOR")
        or word.word_class in ("MODAL", "QUANTIFIER", "ONLY")
        or word.tag in ("VERB", "SCONJ")
    )


class Findings:
    """`findings[word]` is the Link of a word of either text."""

    def __init__(self, found, sides):
        self.texts = self.left, self.right = [side.given for side in sides]
        self.text_of = {word: text for text in self.texts for word in text}
        self.thresholds = found.thresholds._replace(
            close=single(found.thresholds.close), near=single(found.thresholds.near)
        )
        copies = {change: Change(change.kind, change.likely) for change in found.changes}
        self.changes, self._links = list(copies.values()), {}
        sources = sides[0].sources | sides[1].sources
        for word, place in (sides[0].places | sides[1].places).items():
            self._links[word] = link = Link()
            if place:
                link.owner, link.coverage = copies.get(found.owners.get(place)), found.coverage[place]
                link.best, link.shifts = found.likeness.best[place], found.swaps.shifts[place]
                link.is_detached = place in found.detached
                if partner := found.partners.get(place):
                    link.partner, link.relation = sources[partner], found.likeness[place, partner].relation

    def __getitem__(self, word):
        return self._links[word]

    def add(self, kind, sure):
        self.changes.append(Change(kind, sure, sure))
        return self.changes[-1]

    def claim(self, change, *words):
        for link in map(self.__getitem__, words):
            if not link.owner or change.sure or not link.owner.sure:
                link.owner = change

    def correspond(self, one, other):
        return any(
            self[a].partner is b and self[a].coverage >= self.thresholds.close for a, b in [(one, other), (other, one)]
        )

    def has_swap(self):
        return any(self[word].shifts & SWAPS for word in self.left)

    def _could_stand_for_a_marker(self, word):
        link = self[word]
        has_partner = link.partner and (link.coverage >= self.thresholds.near or word.has("NOMINAL"))
        return can_qualify(word) and not (link.is_answered or link.coverage >= self.thresholds.alike or has_partner)

    def is_quiet(self, word):
        def is_near(other):
            is_kin = word.head and (word.head in (other, other.head) or word.head.head is other)
            return abs(other.at - word.at) <= 2 or other.head is word or is_kin

        return not any(
            other is not word and is_near(other) and self._could_stand_for_a_marker(other)
            for other in self.text_of[word]
        )

    def words_of(self, change, text):
        return [word for word in text if self[word].owner is change]

    def tidy(self):
        for change in self.changes:
            left, right = (self.words_of(change, text) for text in self.texts)
            if change.sure or change.kind not in ("number", "name", "replaced", "removed", "added"):
                continue
            if bool(left) != bool(right):
                change.kind = "removed" if left else "added"
                for word in () if any(map(can_qualify, left + right)) else left + right:
                    self[word].owner = None
