"""The twin of alignment/_swaps.pyx: how the places of shared words differ. _swaps.pxd explains the shifts."""

from itertools import combinations, permutations, product

from plain_analysis import either, only_one
from plain_links import carries_meaning


def landmark(word, direction):
    """The nearest word `before` or `after` this one, past articles and its own phrase."""

    def is_passed(other):
        is_part = other.relation in ("compound", "flat", "amod") or word.relation in ("compound", "flat")
        return other.tag == "DET" or (other.has("CONTENT") and is_part and (other.head is word or word.head is other))

    found = getattr(word, direction)
    while found and is_passed(found):
        found = getattr(found, direction)
    return found


def same_landmark(one, other, direction):
    marks = landmark(one, direction), landmark(other, direction)
    if all(marks):
        return marks[0].concept == marks[1].concept
    return all(mark.tag == "PUNCT" for mark in marks if mark)


def names_a_thing(predicate):
    return predicate is not None and predicate.tag in ("NOUN", "PROPN", "NUM", "PRON") and not predicate.marker


class Swaps:
    """`shifts` has a set of names for each word, and `around` the heaviest exchange around each kind of word."""

    def __init__(self, left, right, partners, covered, thresholds):
        self._partners, self._thresholds = partners, thresholds
        self._shared = [word for word in left + right if carries_meaning(word) and word in partners and word in covered]
        self.shifts = {word: self._own_shifts(word) if word in self._shared else set() for word in left + right}
        self.around = dict.fromkeys(["verb", "passive", "preposition", "conjunction"], 0)
        for text in left, right:
            self._find_displaced(text)
        shared_left = [word for word in left if word in self._shared]
        for pivot in left:
            self._find_mirror(pivot, shared_left)
        for words in combinations(shared_left, 2):
            if self._traded_neighbours(*words):
                self._note("TRADED", words)
            if self._exchanged_markers(*words):
                self._note("SWAPPED", words)

    def _note(self, shift, words):
        for word in words:
            self.shifts[word].add(shift)

    def _is_nominal(self, word):
        return either("NOMINAL", word, self._partners[word])

    def _could_change_places(self, one, other):
        return one.cluster is not other.cluster and self._is_nominal(one) == self._is_nominal(other)

    def _corresponds(self, one, other):
        linked = [(self._partners[a], b) for a, b in ((one, other), (other, one)) if a in self._partners]
        return any(a.cluster is b.cluster for a, b in linked) if linked else one.tag == other.tag

    def _roles_under_one_governor(self, one, other):
        return [
            (ours.role, theirs.role)
            for ours, theirs in product((one.slot, one.relative_slot), (other.slot, other.relative_slot))
            if ours.governor and theirs.governor and self._corresponds(ours.governor, theirs.governor)
        ]

    def _same_slot(self, one, other):
        return any(ours == theirs for ours, theirs in self._roles_under_one_governor(one, other))

    def _own_shifts(self, word):
        partner, governor = self._partners[word], word.slot.governor
        if self._same_slot(word, partner) or not (governor or partner.slot.governor):
            return {"STAYED"}
        shifts = {"RECAST" if self._roles_under_one_governor(word, partner) else "MOVED"}
        if governor in self._shared:
            turned = self._partners[governor].slot
            is_equated = word.relation == "nsubj" and names_a_thing(word.head)
            if turned.role == word.slot.role and self._corresponds(word, turned.governor) and not is_equated:
                shifts.add("INVERTED")
        return shifts

    def _find_displaced(self, text):
        for word, rival in permutations([word for word in text if self.shifts[word] & {"RECAST", "MOVED"}], 2):
            if self._could_change_places(word, rival) and self._same_slot(rival, self._partners[word]):
                self.shifts[word].add("DISPLACES")
                if self._same_slot(word, self._partners[rival]):
                    self.shifts[word].add("SWAPPED")

    def _find_mirror(self, pivot, shared):
        partners, reach = self._partners, self._thresholds.farthest_swap
        can_pivot = pivot.tag in ("VERB", "AUX", "ADP", "CCONJ", "SCONJ") or pivot.relation in ("case", "root")
        if not can_pivot or pivot not in partners:
            return
        near = [word for word in shared if self._is_nominal(word) and -reach <= word.at - pivot.at < reach]
        went_right = [word for word in near if word.at < pivot.at and partners[word].at > partners[pivot].at]
        went_left = [word for word in near if word.at > pivot.at and partners[word].at < partners[pivot].at]
        if not (went_right and went_left) or (pivot.relation == "cop" and names_a_thing(pivot.head)):
            return
        words = went_right[-1], went_left[0]
        verb = pivot.head if pivot.tag == "AUX" and pivot.head else pivot
        if pivot.word_class in ("AND", "MUTUAL") or pivot.tag == "CCONJ":
            kind = "conjunction"
        elif verb in partners and only_one("PASSIVE", verb, partners[verb]):
            kind = "passive"
        else:
            kind = "verb" if pivot.tag in ("VERB", "AUX") else "preposition"
            self._note("MIRRORED", words)
        self.around[kind] = max(self.around[kind], min(word.weight for word in words) + self._thresholds.least_swap)

    def _traded_neighbours(self, first, second):
        places = (first, self._partners[second]), (second, self._partners[first])
        return (
            2 <= second.at - first.at < self._thresholds.farthest_swap
            and self._partners[second].at < self._partners[first].at
            and self._could_change_places(first, second)
            and sum(same_landmark(*words, direction) for words in places for direction in ("before", "after")) >= 3
        )

    def _exchanged_markers(self, first, second):
        ours = [word.marker and word.marker.concept for word in (first, second)]
        theirs = [word.marker and word.marker.concept for word in (self._partners[second], self._partners[first])]
        return all(ours) and ours[0] != ours[1] and ours == theirs
