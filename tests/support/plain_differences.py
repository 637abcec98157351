"""The twin of alignment/_differences.pyx: what was negated, swapped, replaced, added and removed.

The steps take the left text first, and each sees what the earlier ones decided.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, product

from plain_analysis import both, either, only_one
from plain_links import are_linked, carries_meaning, link, linked_or_absent, unlink
from plain_numbers import exceeds, single
from plain_swaps import Swaps

CONNECTIVES = {"ADP", "SCONJ", "CCONJ"}
CORE_ROLES = {"AGENT", "PATIENT"}
SIGNS_OF_A_SWAP = [{"SWAPPED", "INVERTED"}, {"TRADED", "MIRRORED"}, {"DISPLACES"}, {"RECAST"}]  # the strongest first


@dataclass(eq=False)
class Change:
    kind: str
    likely: bool
    sure: bool = False


def can_contrast(word):
    return word.word_class in ("PRONOUN", "MODAL", "QUANTIFIER", "QUESTION") or word.tag in CONNECTIVES


def opens_clause(word):
    if word.relation == "conj":
        return word.tag == "VERB" or word.has("HAS_SUBJECT")
    return word.relation in ("advcl", "acl", "acl:relcl", "parataxis")


def depends_in_clause(word, head):
    return word.head is head and not opens_clause(word)


def lineage(word):
    return [word, *lineage(word.head)] if word else []


def is_mutual_argument(word):
    return word.slot.governor is not None and word.slot.governor.word_class == "MUTUAL"


def replacement_kind(one, other):
    if both("NUMBER", one, other):
        return "number"
    return "name" if both("NOMINAL", one, other) and either("NAME", one, other) else "replaced"


class Differences:
    def __init__(self, likeness, links, thresholds):
        self.likeness, self.left, self.right = likeness, likeness.left, likeness.right
        self.thresholds = thresholds._replace(
            same=single(thresholds.same), sure=single(thresholds.sure), alike=single(thresholds.alike)
        )
        self.partners = dict(links)  # what stands in a word's place, equal in meaning or not
        self.coverage = {}  # how surely the other text says it too
        self.detached = set()  # the words of clauses that the other text lacks
        self.changes, self.owners = [], {}
        self.unanswered_negators, self.cancelled_negators = [], []

        for word in likeness.words:
            self._find_coverage(word)
        self._find_detached()
        self._align_leftovers()
        covered = set(filter(self.is_covered, likeness.words))
        self.swaps = Swaps(self.left, self.right, self.partners, covered, thresholds)
        self._note_negations()
        self._note_roles()
        self._note_replacements()
        for text in self.left, self.right, self.left[::-1], self.right[::-1]:
            self._extend_replacements(text)
        self._note_additions(self.left, "removed")
        self._note_additions(self.right, "added")

    def is_covered(self, word):
        return self.coverage[word] >= self.thresholds.alike

    def is_missing(self, word):
        return word not in self.partners and not self.is_covered(word)

    def aligned(self):
        """Each left word that has a partner, with that partner and their sameness in context."""
        pairs = [(word, self.partners[word]) for word in self.left if word in self.partners]
        return [(one, other, max(self.coverage[one], self.coverage[other])) for one, other in pairs]

    def _is_loose(self, word):
        return self.is_missing(word) and word not in self.detached

    def _add(self, kind, likely):
        self.changes.append(Change(kind, likely))
        return self.changes[-1]

    def _give(self, change, *words):
        self.owners |= dict.fromkeys(words, change)

    def _find_coverage(self, word):
        partner, nearest = self.partners.get(word), self.likeness.nearest[word]
        self.coverage[word] = self.likeness[word, partner].sameness if partner else 0
        unlike = partner and (only_one("CONTENT", word, partner) or only_one("NEGATOR", word, partner))
        if unlike and not both("NOMINAL", word, partner) and not self.is_covered(word):
            unlink(self.partners, word)
        relation = self.likeness[word, nearest].relation
        one_of_several = word.has("CONTINUES") or word.phrase or nearest.phrase
        if relation == "RESPELLED" or (relation in ("SYNONYM", "DERIVED", "EQUAL") and one_of_several):
            self.coverage[word] = self.likeness.best[word]

    def _find_detached(self):
        novelty = Counter()
        for word in self.likeness.words:
            if word.has("CONTENT"):
                novelty.update(dict.fromkeys(lineage(word), -3 if self.is_covered(word) else 1))
        clauses = {word for word in novelty if novelty[word] >= 2 and opens_clause(word) and not self.is_covered(word)}
        self.detached = {word for word in self.likeness.words if clauses.intersection(lineage(word))}
        for word in self.detached:
            if not self.is_covered(word):
                unlink(self.partners, word)

    def _closeness(self, one, other):
        """Count the signs that two words stand in the same place."""
        pair, same_head = self.likeness[one, other], linked_or_absent(self.partners, one.head, other.head)
        same_tag, same_role = one.tag == other.tag, one.slot.role == other.slot.role
        if not both("CONTENT", one, other):
            contrast = can_contrast(one) and can_contrast(other) and (same_tag or pair.relation == "ANTONYM")
            return 2 * same_head + (pair.relation in ("ANTONYM", "RIVAL")) if contrast else 0
        if only_one("NUMBER", one, other):
            return 0
        strong = [same_head and (same_role or same_tag), both("NUMBER", one, other), pair.relation == "ANTONYM"]
        weak = [
            both("NAME", one, other),
            same_tag and same_role,
            pair.relation == "RIVAL" or pair.sameness > self.thresholds.near,
            pair.sameness > self.thresholds.close,
            linked_or_absent(self.partners, one.before, other.before),
            are_linked(self.partners, one.after, other.after),
        ]
        return 2 * sum(strong) + sum(weak)

    def _align_leftovers(self):
        for least, one, other in product((4, 3, 2), self.left, self.right):
            if self._is_loose(one) and self._is_loose(other) and self._closeness(one, other) >= least:
                link(self.partners, one, other)
                self.coverage[one] = self.coverage[other] = self.likeness[one, other].sameness

    def _is_answered(self, negator):
        ours = self.partners.get(negator.target)
        return any(
            ours in (None, theirs)
            or theirs not in self.partners
            or depends_in_clause(ours, theirs)
            or depends_in_clause(theirs, ours)
            for theirs in [word.target for word in self.likeness.across[negator] if word.has("NEGATOR")]
        )

    def _faces_its_opposite(self, word):
        partner = self.partners.get(word)
        return partner and (
            self.likeness[word, partner].relation == "ANTONYM"
            or (partner.word_class == "REFUSAL" and not self.is_covered(word))
        )

    def _note_negations(self):
        unanswered = None
        for negator in self.likeness.words:
            if not negator.has("NEGATOR") or negator.target in self.detached:
                continue
            denied = [word for word in self.likeness.words if negator.target in (word, word.head)]
            if self._is_answered(negator):
                self.coverage[negator] = 1
            elif antonym := next(filter(self._faces_its_opposite, denied), None):
                self.cancelled_negators.append(negator)
                self._give(self._add("negation", likely=False), negator, antonym, self.partners[antonym])
                self.coverage[antonym] = self.coverage[self.partners[antonym]] = self.thresholds.sure
            else:
                self.unanswered_negators.append(negator)
                unanswered = unanswered or self._add("negation", likely=True)
                self._give(unanswered, negator)

    def _note_roles(self):
        shifts = self.swaps.shifts
        for signs in SIGNS_OF_A_SWAP:
            words = [word for word in self.likeness.words if shifts[word] & signs and word not in self.owners]
            if "RECAST" in signs:
                words = [word for word in words if word.has("NOMINAL") and word.slot.role in CORE_ROLES]
            if words:
                change = self._add("roles", likely="SWAPPED" in signs and not is_mutual_argument(words[0]))
                for word in words:
                    if word not in self.owners:
                        named = [word, word.slot.governor] if "INVERTED" in shifts[word] else [word]
                        self._give(change, *named, *map(self.partners.get, named))
                return

    def _note_replacements(self):
        for one, other, sameness in self.aligned():
            tells = either("CONTENT", one, other) or (can_contrast(one) and can_contrast(other))
            if one in self.owners or other in self.owners or sameness >= self.thresholds.same or not tells:
                continue
            kind, relation = replacement_kind(one, other), self.likeness[one, other].relation
            previous = are_linked(self.partners, one.before, other.before) and self.owners.get(one.before)
            change = previous if previous and previous.kind == kind else self._add(kind, likely=False)
            differs = sameness < self.thresholds.alike and (both("CONTENT", one, other) or relation == "RIVAL")
            change.likely |= differs or relation == "ANTONYM"
            self._give(change, one, other)

    def _extend_replacements(self, words):
        """The rest of a changed name, number or phrase belongs to the change."""
        for neighbour, word in pairwise(words):
            change = self.owners.get(neighbour)
            is_replaced = change and change.kind in ("number", "name", "replaced")
            goes_on = word.flags & neighbour.flags & {"NAME", "NUMBER"} or word.phrase == neighbour.phrase is not None
            if is_replaced and goes_on and word not in self.owners and self._is_loose(word):
                self._give(change, word)

    def _unanswered_runs(self, text):
        """Function words do not end a run, but those with partners are left out of it, as is punctuation."""
        runs = [[]]
        for word in text:
            goes_on = word in self.detached or self.is_missing(word) or (runs[-1] and not carries_meaning(word))
            if word in self.owners or not goes_on:
                runs.append([])
            elif word.tag != "PUNCT" and (word in self.detached or word not in self.partners):
                runs[-1].append(word)
        return runs

    def _note_additions(self, text, kind):
        def can_end(word):
            return word.has("CONTENT", "NOMINAL", "NEGATOR") or not word.head or word.head.at < word.at

        for run in self._unanswered_runs(text):
            if any(word.has("CONTENT") or word.word_class in ("MODAL", "QUANTIFIER", "ONLY") for word in run):
                weight = sum(word.weight for word in run if not word.has("LEAD_IN"))
                last = next(filter(can_end, reversed(run)), run[0])
                self._give(self._add(kind, exceeds(weight, self.thresholds.weighty)), *text[run[0].at : last.at + 1])
