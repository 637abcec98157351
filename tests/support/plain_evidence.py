"""The twins of judging/learned/_evidence.pyx, and of how _kernel.pyx weighs the changes."""

import numpy as np
from plain_analysis import CAPITALS, both, only_one
from plain_differences import lineage
from plain_numbers import exceeds, unit_sum

from treematch.analysis import KINDS, Relation, WordClass
from treematch.judging.learned import TableRow
from treematch.parsing.labels import RELATIONS, UPOS

FLAGS = ["CONTENT", "NUMBER", "NAME", "NOMINAL", "NEGATOR", "NEGATED", "PASSIVE", "LEAD_IN"]
SHIFTS = ["STAYED", "RECAST", "MOVED", "INVERTED", "DISPLACES", "SWAPPED", "MIRRORED", "TRADED"]
ROLES = [None, "AGENT", "PATIENT", "RECIPIENT", "OWNER", "MODIFIER", "CLAUSE"]
WORD_RELATIONS = [*Relation.__members__, "EQUAL", "RESPELLED"]
LEAST_WEIGHT = 0.02


def as_bytes(shares):
    return np.rint(127 * np.clip(np.array(shares, dtype=float), 0, 1))


class PlainEvidence:
    def __init__(self, aligner, rows):
        self._likeness, self._found = aligner.judged.likeness, aligner.judged.differences
        self._findings, self._sources = aligner.findings(), aligner.sides[0].sources | aligner.sides[1].sources
        self._rows, every = rows, self._likeness.words
        self._counterparts = {word: self._found.partners.get(word) or self._likest(word) for word in every}
        self.words, self.ids, self.contrasts = (
            np.array(list(map(describe, every))) for describe in (self._own, self._ids, self._contrast)
        )
        near = [(word.before, word.after, word.head, self._counterparts[word]) for word in every]
        self.neighbours = np.array([[every.index(word) if word else -1 for word in row] for row in near])

    def _likest(self, word):
        def score(other):
            return self._likeness[word, other].sameness + 0.25 * self._likeness[word, other].cosine

        best = max(self._likeness.across[word], key=score)
        for other in self._likeness.across[word]:
            if (other.form, other.lemma) != (best.form, best.lemma):
                exceeds(score(best), score(other))  # gives up where rounding would decide
        return best

    def _meant(self, word, other):
        is_misspelt = self._likeness[word, other].relation == "RESPELLED" and not word.form_vector.known
        is_plain = other.form_vector.known and not (word.has("NAME") or word.is_abjad or other.is_abjad)
        return other if is_misspelt and is_plain else word

    def _own(self, word):
        vector = self._meant(word, self._counterparts[word]).form_vector
        traits = [*map(word.has, FLAGS), word.shape in CAPITALS, word.is_abjad, vector.known, word.phrase is not None]
        traits += [word.has("HAS_SUBJECT"), vector.rarity, vector.importance / 2, word.weight / 2]
        return np.r_[np.clip(np.rint(64 + 192 * vector.direction), 0, 127), as_bytes(traits)]

    def _ids(self, word):
        change, role = self._findings[self._sources[word]].owner, word.slot.role
        return [
            TableRow.FIRST_WORD + 1 + self._rows.get(word.form, self._rows.get(word.lemma, -1)),
            TableRow.FIRST_TAG + UPOS.index(word.tag),
            TableRow.FIRST_ARC + RELATIONS.index(word.relation),
            TableRow.FIRST_CLASS + WordClass[word.word_class],
            TableRow.FIRST_ROLE + (ROLES.index(role) if role in ROLES else len(ROLES)),
            TableRow.FIRST_RELATION + WORD_RELATIONS.index(self._likeness[word, self._counterparts[word]].relation),
            TableRow.FIRST_CHANGE + (1 + KINDS.index(change.kind.replace("added", "removed")) if change else 0),
        ]

    def _phrase(self, word):
        """Return its vector, and how much of it the other side says."""
        under = [other for other in self._likeness.words if word in lineage(other)]
        weights = [other.weight + LEAST_WEIGHT for other in under]
        covered = np.average([self._found.coverage[other] for other in under], weights=weights)
        return unit_sum(weights, [self._likeness.meanings[other] for other in under]), covered

    def _correspond(self, own, theirs):
        return self._found.partners.get(own) is theirs if own and theirs else own is theirs

    def _contrast(self, word):
        other, link = self._counterparts[word], self._findings[self._sources[word]]
        pair, across, (vector, covered) = self._likeness[word, other], self._likeness.across, self._phrase(word)
        places = (word.at + 0.5) / len(across[other]), (other.at + 0.5) / len(across[word])
        same_form = self._meant(word, other).form == self._meant(other, word).form
        cosine = 1 if same_form and word.form != other.form else pair.cosine
        likeness = [bool(self._found.partners.get(word)), pair.sameness, cosine, link.coverage, link.best]
        standing = [self._found.coverage[other], link.is_detached, link.is_answered]
        equal = [same_form, word.tag == other.tag, word.relation == other.relation]
        around = [(one.head, one.slot.governor, one.before, one.after) for one in (word, other)]
        contrasts = [only_one("NEGATED", word, other), only_one("PASSIVE", word, other)]
        contrasts.append(both("NUMBER", word, other) and word.value > other.value)
        change = [bool(link.owner and link.owner.likely), bool(link.owner and link.owner.sure)]
        phrase = [abs(places[0] - places[1]), vector @ self._phrase(other)[0], covered]
        placed = [word.slot.role == other.slot.role, *map(self._correspond, *around)]
        shifts = [shift in link.shifts for shift in SHIFTS]
        return as_bytes(likeness + standing + equal + placed + contrasts + change + phrase + shifts)


def open_changes(aligner, losses, telling):
    """Return the findings with a change for each costly word that had none. `losses` are by shortened word."""
    found = aligner.findings()
    for side, kind in zip(aligner.sides, ("removed", "added"), strict=True):
        for word, place in side.places.items():
            link = found[word]
            if not place or link.owner or link.is_answered or link.coverage >= 1 or word.tag == "PUNCT":
                continue
            if losses[place] < telling:
                continue
            if link.partner:
                own_kind = "roles" if link.coverage >= found.thresholds.same else "replaced"
                found.claim(found[link.partner].owner or found.add(own_kind, False), word, link.partner)
            else:
                before = word.before and not found[word.before].partner and found[word.before].owner
                found.claim(before if before and before.kind == kind else found.add(kind, False), word)
    return found
