"""The twin of alignment/_contrasts.pyx: which facts of two texts contradict each other, or are missed."""

from dataclasses import dataclass
from itertools import product

from plain_agreement import (
    ALIKE,
    CLASH,
    DIFFER,
    SAME,
    SEPARATE,
    Form,
    agreement,
    are_complements,
    is_end_of,
    listed_agreement,
    meaning_of,
)
from plain_analysis import Word
from plain_differences import lineage
from plain_facts import Fact

from treematch.analysis import KINDS

SAME_TARGET = 2
FARTHEST_VALUE = 8
EXPLAINED = "explained"


@dataclass(eq=False)
class Standing:
    """A fact in its text."""

    fact: Fact
    words: list
    target: Word
    before: Word | None
    after: Word | None
    value: "Standing | None" = None  # that it bounds
    partner: "Standing | None" = None
    place: int = 0
    agreement: int = SEPARATE
    negation: "Standing | str | None" = None  # the other text's that answers its own

    def __post_init__(self):
        self.meaning, self.is_weak = meaning_of(self.fact), self.fact.is_weak
        self.is_marker = self.meaning.form == Form.MARKER

    @property
    def is_unanswered_negation(self):
        return self.meaning.negates and self.negation is None


def distance(bound, value):
    return 2 * (value.first - bound.last) if value.first >= bound.last else 2 * (bound.first - value.last) + 1


def locate(text, facts):
    def content(words):
        return next((word for word in words if word.has("CONTENT", "NOMINAL")), None)

    standings = []
    for fact in facts:
        neighbours = content(reversed(text[: fact.first])), content(text[fact.last + 1 :])
        standings.append(Standing(fact, text[fact.first : fact.last + 1], text[fact.target], *neighbours))
    values = [one for one in standings if not one.is_marker and not one.is_weak]
    for one in standings:
        near = [value for value in values if distance(one.fact, value.fact) < 2 * FARTHEST_VALUE]
        if one.meaning.is_about_value and near:
            one.value = min(near, key=lambda value: distance(one.fact, value.fact))
            one.target = one.value.words[0]
    return standings


def clause_of(word):
    def opens_clause(word):
        if word.relation in ("ccomp", "xcomp"):
            return word.head.word_class == "REPORTING"
        return word.relation in ("advcl", "acl", "acl:relcl", "parataxis", "conj")

    return next(above for above in lineage(word) if not above.head or opens_clause(above))


def differ_by_a_negator(one, other):
    concepts, negators = zip(
        *(
            ({word.concept for word in own.words}, any(word.has("NEGATOR") for word in own.words))
            for own in (one, other)
        ),
        strict=True,
    )
    return concepts[0] & concepts[1] and negators[0] != negators[1]


class Contrasts:
    def __init__(self, found, facts):
        self.found, self.word_changes = found, list(found.changes)
        self.left, self.right = map(locate, found.texts, facts)
        self.all = self.left + self.right
        self._pair(markers=False)
        self._link_values()
        self._pair(markers=True)
        self._pair_negations()
        for one in self.left:
            if one.partner:
                self._note_pair(one, one.partner)
        for one in self.all:
            if one.meaning.negates:
                self._note_negation(one)
            elif not one.partner:
                self._note_single(one)
        self._overrule()
        self._widen()

    def _place(self, one, other):
        def are_alike(ours, theirs):
            return self.found[ours].partner is theirs if ours and theirs else ours is theirs

        neighbours = are_alike(one.before, other.before) + are_alike(one.after, other.after)
        return SAME_TARGET * self.found.correspond(one.target, other.target) + neighbours

    def _agreement(self, one, other):
        found = agreement(one.fact, other.fact)
        for whole, single, across in (one, other, self.right), (other, one, self.left):
            ends = [end for end in across if is_end_of(end.fact, whole.fact)]
            if found == CLASH and single in ends and len(ends) > 1:
                return ALIKE
        return found

    def _may_pair(self, one, other, found):
        least = max(one.meaning.least_place, other.meaning.least_place) if found < ALIKE else 0
        if one.is_weak or other.is_weak:
            targets = self.found.left[one.fact.target], self.found.right[other.fact.target]
            if not one.is_marker and not self.found.correspond(*targets):
                return False
            for own, across in (one, self.right), (other, self.left):
                has_equal = not own.is_marker and any(agreement(own.fact, rival.fact) == SAME for rival in across)
                if found < ALIKE and not own.is_weak and self._is_repeated(own) and not has_equal:
                    return False
            least = max(least, one.is_weak + other.is_weak)
        return found != SEPARATE and self._place(one, other) >= least

    def _pair(self, markers):
        pairs = [(one, other, self._agreement(one, other)) for one, other in product(self.left, self.right)]
        pairs = [pair for pair in pairs if pair[0].is_marker == markers and self._may_pair(*pair)]
        pairs.sort(key=lambda pair: -4 * self._place(*pair[:2]) - {SAME: 10, ALIKE: 9}.get(pair[2], 0))
        for one, other, found in pairs:
            if not one.partner and not other.partner:
                for own, partner in (one, other), (other, one):
                    own.partner, own.place, own.agreement = partner, self._place(one, other), found
                    for word in () if own.is_weak else own.words:
                        self.found[word].is_answered = True

    def _link_values(self):
        for one in self.all:
            if one.partner and not one.is_weak:
                link = self.found[one.words[0]]
                if one.agreement == ALIKE and link.owner and link.owner.kind == "number":
                    continue
                link.partner, link.coverage, link.relation = one.partner.words[0], 1, "UNRELATED"

    def _pair_negations(self):
        sides = [[one for one in side if one.meaning.negates] for side in (self.left, self.right)]
        pairs = [pair for pair in product(*sides) if not self._has_moved(*pair)]
        for one, other in sorted(pairs, key=lambda pair: -self._place(*pair)):
            if not one.negation and not other.negation:
                one.negation, other.negation = other, one
        counts = [sum(not one.is_weak or not self.found[one.words[0]].partner for one in side) for side in sides]
        self.surplus_negations = counts[0] - counts[1]

    def _is_anchored(self, one):
        link = self.found[one.target]
        return bool(link.partner) and link.coverage >= self.found.thresholds.close and not link.is_detached

    def _is_repeated(self, one):
        return any(
            (partner := self.found[word].partner) and partner.lemma == word.lemma
            for word in one.words
            if len(one.words) == 1 or word.has("CONTENT")
        )

    def _is_missed(self, one):
        return self._is_anchored(one) and self.found.is_quiet(self.found[one.target].partner)

    def _has_moved(self, one, other):
        if not (self._is_anchored(one) and self._is_anchored(other)) or self._place(one, other) >= SAME_TARGET:
            return False
        rivals = [(one.target, self.found[other.target].partner), (other.target, self.found[one.target].partner)]
        are_articles = one.words[-1].relation == other.words[-1].relation == "det"
        if not are_articles and any(clause_of(target) is clause_of(rival) for target, rival in rivals):
            return False
        return not all(
            rival.relation == "conj" and not rival.has("HAS_SUBJECT") and rival.at > target.at
            for target, rival in rivals
        )

    def _spare_negation(self):
        spare = next((one for one in self.all if one.is_unanswered_negation), None)
        if spare:
            spare.negation = EXPLAINED
        return spare

    def _is_cancelled(self, one, other):
        if not are_complements(one.fact.meaning, other.fact.meaning):
            return False
        if one.meaning.negates != other.meaning.negates:
            if any(isinstance(own.negation, Standing) for own in (one, other)):
                return True
            if abs(self.surplus_negations) != 2:
                return False
            self._spare_negation()
        return self._spare_negation()

    def _claim(self, change, one):
        if one.value:
            self._claim(change, one.value)
        if not (one.value and one.is_weak):
            self.found.claim(change, *one.words)

    def _has_left_subject(self, one):
        if not one.after or one.after.relation != "nsubj":
            return False
        link, other = self.found[one.after], one.partner
        if not link.partner or link.coverage < self.found.thresholds.alike or link.partner.relation != "nsubj":
            return False
        return link.partner not in (other.after, other.target) and link.partner.at < other.fact.first - 1

    def _note_moved_clause(self, *pair):
        change = self.found.add("roles", True)
        for own in pair:
            self.found.claim(
                change, *self.found.text_of[own.target][min(own.fact.first, own.target.at) : own.target.at + 1]
            )

    def _other_thing_counted(self, one):
        """Return the noun that a number has where its partner has a unit."""
        noun, other = one.words[-1].after, one.partner
        are_amounts = one.meaning.form == other.meaning.form == Form.AMOUNT and not one.is_weak
        if are_amounts and "dimension" in other.fact.fields.keys() - one.fact.fields.keys() and noun:
            is_new = noun.tag == "NOUN" and self.found[noun].best < self.found.thresholds.alike
            return noun if is_new and self.found[noun].partner is other.words[-1] else None
        return None

    def _sureness(self, one, other, denies):
        """Tell whether two paired facts surely differ, or return None if they do not differ."""
        if one.agreement >= ALIKE:
            if one.meaning.keeps_subject and (self._has_left_subject(one) or self._has_left_subject(other)):
                return True
            return one.place >= SAME_TARGET and abs(self.surplus_negations) == 1 if denies else None
        if self._is_cancelled(one, other):
            return None
        heads = one.target.head, other.target.head
        have_one_governor = not all(heads) or self.found.correspond(*heads)
        return one.agreement == CLASH or (self._is_missed(one) and self._is_missed(other) and have_one_governor)

    def _note_pair(self, one, other):
        found, kinds = self.found, sorted([one.meaning.kind, other.meaning.kind], key=KINDS.index)
        if (
            one.agreement >= ALIKE
            and one.meaning.keeps_clause
            and other.meaning.keeps_clause
            and self._has_moved(one, other)
        ):
            self._note_moved_clause(one, other)
            return
        if one.agreement >= ALIKE and (noun := self._other_thing_counted(one) or self._other_thing_counted(other)):
            found.claim(found.add("number", True), *one.words, *other.words, noun)
            return
        negations = {one.negation, other.negation}
        denies = one.meaning.negates != other.meaning.negates and None in negations and negations <= {None, EXPLAINED}
        sure = self._sureness(one, other, denies)
        if sure is None:
            return
        excuses = [
            kinds[0] == "replaced" and (found.has_swap() or found[one.words[0]].relation == "SYNONYM"),
            one.place == 0 and (found[one.target].is_detached or found[other.target].is_detached),
            denies and found[one.target].relation == "ANTONYM",
        ]
        kind = kinds[1] if {one.meaning.form, other.meaning.form} & {Form.LABEL, Form.CODE} else kinds[0]
        if denies:
            one.negation = other.negation = EXPLAINED
            if one.meaning.yields_to_negation and differ_by_a_negator(one, other):
                kind = "negation"
        change = found.add(kind, sure and not any(excuses))
        change.likely = change.sure or one.agreement == CLASH or kind == "question"
        self._claim(change, one)
        self._claim(change, other)

    def _may_carry_over(self, one):
        across = self.right if one in self.left else self.left
        earlier = across[: across.index(one.value.partner)] if one.value and one.value.partner else []
        return any(other.meaning == one.meaning for other in earlier)

    def _note_single(self, one):
        with_nothing = listed_agreement(one.fact.meaning, "nothing")
        if one.is_weak or with_nothing not in (CLASH, DIFFER):
            return
        narrows = bool(one.meaning.kind == "scope" and with_nothing == CLASH and self.found[one.words[0]].owner)
        if (self._is_missed(one) or narrows) and not (self._is_repeated(one) or self._may_carry_over(one)):
            change = self.found.add(one.meaning.kind, bool(self._is_missed(one) and with_nothing == CLASH))
            change.likely |= narrows
            self._claim(change, one)
            if one.value and one.value.partner:
                self._claim(change, one.value.partner)

    def _note_negation(self, one):
        link = self.found[one.target]
        is_kept = link.coverage >= self.found.thresholds.alike and link.relation != "ANTONYM"
        if one.negation is None and not one.is_weak and self._is_missed(one) and is_kept:
            self._claim(self.found.add("negation", True), one)

    def _widen(self):
        for one in self.all:
            owners = [owner for word in one.words if (owner := self.found[word].owner)]
            if owners and not one.is_marker and one.fact.counted < 0:
                self.found.claim(owners[0], *one.words)

    def _overrule(self):
        lacks_negation = any(one.is_unanswered_negation for one in self.all)
        for word in self.found.left + self.found.right:
            change = self.found[word].owner
            if change not in self.word_changes:
                continue
            if change.kind == "number" and word.shape != "digit":
                change.kind = "replaced"
            elif change.kind == "negation" and not (lacks_negation and change.likely):
                change.kind, change.likely = "replaced", False
