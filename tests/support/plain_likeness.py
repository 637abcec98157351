"""The twin of alignment/_likeness.pyx: how far each word of one text can stand for each word of the other."""

from dataclasses import dataclass
from itertools import product

from plain_analysis import both, either
from plain_lexicon import plain_lexicon
from plain_numbers import exceeds, single, unit
from plain_sounds import is_transcription

OPTIONAL_MARKS = ".'\"-"


@dataclass
class WordPair:
    cosine: float
    relation: str = "UNRELATED"
    sameness: float = 0.0

    def rate(self, relation, sameness):
        self.relation, self.sameness = relation, single(sameness)


def shared_start(one, other):
    return sum(one[:size] == other[:size] for size in range(1, min(len(one), len(other)) + 1))


def one_edit_apart(one, other):
    shared = shared_start(one, other)
    one, other = one[shared:], other[shared:]
    return one[1:] in (other, other[1:]) or one == other[1:] or one == other[:2][::-1] + other[2:]


class Spelling:
    def __init__(self, language):
        self.optional = language.spelling.optional_letters + OPTIONAL_MARKS
        self.prefixes = language.spelling.prefix_letters
        self.early_vowels = language.spelling.early_vowel_letters
        self.without_finals = str.maketrans(dict(language.conventions.final_forms))

    def needed(self, letters):
        return "".join(letter for letter in letters if letter not in self.optional)

    def same_skeleton(self, one, other):
        return one[:1] == other[:1] and self.needed(one[1:]) == self.needed(other[1:])

    def holds_letters(self, brief, whole):
        needed, rest = self.needed(brief).translate(self.without_finals), iter(whole.translate(self.without_finals))
        return len(needed) >= (2 if brief.endswith(".") else 3) and all(letter in rest for letter in needed)

    def is_clipping(self, brief, whole):
        return brief[-1] == "." != whole[-1] and brief[0] == whole[0] and self.holds_letters(brief, whole)

    def is_defective(self, brief, full):
        lacks_vowel = len(brief.form) >= 4 and any(
            full.form == brief.form[0] + vowel + brief.form[1:] for vowel in self.early_vowels
        )
        tagged_alike = brief.tag == full.tag or {brief.tag, full.tag} == {"NOUN", "PROPN"}
        return lacks_vowel and tagged_alike and brief.form_vector.rarity > full.form_vector.rarity

    def has_prefix(self, whole, stem):
        return whole[0] in self.prefixes and whole[1:] == stem

    def sameness(self, one, other, cosine, scale):
        forms = one.form, other.form
        shorter, rare = min(map(len, forms)), not (one.form_vector.known and other.form_vector.known)
        stem = max(3, shorter - 1 if shorter < 7 else shorter - 3)
        if shorter < 3:
            return 0
        respelled = self.same_skeleton(*forms) or self.same_skeleton(one.lemma, other.lemma)
        if respelled and (rare or exceeds(cosine, scale.respelled_cosine)):
            return scale.respelled
        if self.is_defective(one, other) or self.is_defective(other, one):
            return scale.respelled
        if rare and shorter >= 5 and one_edit_apart(*forms):
            return scale.typo
        if shared_start(*forms) >= stem and exceeds(cosine, scale.stem_cosine):
            return scale.stem
        if self.is_clipping(*forms) or self.is_clipping(*forms[::-1]):
            return scale.clipping
        if either("NAME", one, other) and (self.has_prefix(*forms) or self.has_prefix(*forms[::-1])):
            return scale.prefixed_name
        one_root = self.holds_letters(one.lemma, other.form) or self.holds_letters(other.lemma, one.form)
        if one.is_abjad and other.is_abjad and one_root and exceeds(cosine, scale.loose_root_cosine):
            return scale.root if exceeds(cosine, scale.root_cosine) else scale.loose_root
        return 0


def first_likeness(one, other, cosine, spelling, scale):
    by_vectors = min(scale.most_by_vectors, max(0, scale.cosine_slope * (cosine - scale.cosine_floor)))
    shared_class = one.word_class if one.word_class == other.word_class else None
    if one.concept == other.concept:
        return "EQUAL", 1
    if both("NUMBER", one, other):
        return "RIVAL", 0
    if shared_class in ("PRONOUN", "DATE", "UNIT", "QUESTION"):
        return "RIVAL", min(by_vectors, scale.most_for_rivals)
    if shared_class == "AND":
        return "ANTONYM", 0
    if one.form == other.form or one.lemma == other.lemma:
        return "EQUAL", 1
    if both("CONTENT", one, other) and (spelled := spelling.sameness(one, other, cosine, scale)):
        return "RESPELLED", spelled
    return "UNRELATED", by_vectors * (scale.name_discount if both("NAME", one, other) else 1)


def apply_link(pair, link, scale):
    match link.relation, pair.relation:
        case (_, "EQUAL" | "ANTONYM") | ("ANTONYM", "SYNONYM"):
            pass
        case "ANTONYM", _:
            pair.rate("ANTONYM", 0)
        case "RIVAL", "UNRELATED":
            pair.rate("RIVAL", min(pair.sameness, scale.most_for_rivals))
        case "SYNONYM" | "DERIVED" | "BROADER", _:
            base, gain = (getattr(scale, link.relation.lower() + ending) for ending in ("", "_gain"))
            sameness = single(base + gain * link.strength)
            if sameness > pair.sameness - scale.link_margin:
                pair.rate(link.relation, max(sameness, pair.sameness))


def entries_of(word):
    return [] if word.has("NUMBER") else list(dict.fromkeys([word.lemma, word.form, word.phrase]))


def initials_of(word):
    """The letters of an acronym; nothing for another word."""
    letters = word.form.replace(".", "").replace('"', "")
    is_marked = word.shape == "upper" or letters != word.form
    fits = len(letters) >= 2 and len(word.form) <= 8 and word.has("CONTENT") and not word.has("NUMBER")
    return letters if is_marked and fits else ""


def expansion(initials, words):
    """The first of `words`, if they spell the initials with only function words between them."""
    missing = initials
    for count, word in enumerate(words[: 2 * len(initials)], 1):
        if len(word.form) > 2 and word.form[0] == missing[0]:
            missing = missing[1:]
        elif count == 1 or word.has("CONTENT"):
            break
        if not missing:
            return words[:count]
    return []


def own_meaning(word):
    form, lemma = word.form_vector, word.lemma_vector
    return unit(form.direction + lemma.direction) if lemma.known else form.direction


class Likeness:
    """`likeness[one, other]` is the WordPair of a word of each text, in either order."""

    def __init__(self, left, right, analyzer, scale):
        self.left, self.right, self.words, self.scale = left, right, left + right, scale
        self.across = dict.fromkeys(left, right) | dict.fromkeys(right, left)
        self._own_meanings, self._pairs = {word: own_meaning(word) for word in self.words}, {}
        spelling = Spelling(analyzer.language)
        for one, other in product(left, right):
            pair = WordPair(float(self._own_meanings[one] @ self._own_meanings[other]))
            pair.rate(*first_likeness(one, other, pair.cosine, spelling, scale))
            self._pairs[one, other] = self._pairs[other, one] = pair
        self._undo_cuts()
        for text in left, right:
            self._consult_lexicon(text, plain_lexicon(analyzer.lexicon))
            self._tie_acronyms(text)
            self._compare_sounds(text, analyzer.language.spelling)
        self.nearest = {word: self._nearest(word) for word in self.words}
        self.best = {word: self[word, self.nearest[word]].sameness for word in self.words}
        self.meanings = {word: self._drawn_to_nearest(word) for word in self.words}

    def __getitem__(self, words):
        return self._pairs[words]

    def _undo_cuts(self):
        for one, other in product(self.left, self.right):
            if one.is_abjad and one.form != other.form and one.tail == other.tail:
                for pieces in product(one.pieces, other.pieces):
                    has_letter = any(len(piece.form) == 1 for piece in pieces)
                    if self[pieces].relation != "EQUAL":
                        self[pieces].rate("RESPELLED", self.scale.recut_letter if has_letter else self.scale.recut)

    def _consult_lexicon(self, text, lexicon):
        for word in text:
            links = [link for entry in entries_of(word) for link in lexicon.links(entry)]
            for other in self.across[word]:
                entries = entries_of(other)
                for link in links:
                    if link.other in entries:
                        apply_link(self[word, other], link, self.scale)

    def _tie_acronyms(self, text):
        scale = self.scale
        for word in filter(initials_of, text):
            for first in self.across[word]:
                for other in expansion(initials_of(word), self.across[word][first.at :]):
                    pair = self[word, other]
                    if pair.sameness < scale.acronym:
                        pair.rate("RESPELLED", scale.acronym if other.has("CONTENT") else scale.acronym_filler)

    def _compare_sounds(self, text, spelling):
        for word in text:
            for other in self.across[word]:
                is_weaker = self[word, other].sameness < self.scale.sounds_alike
                if is_weaker and word.is_abjad and not other.is_abjad and is_transcription(word, other, spelling):
                    self[word, other].rate("RESPELLED", self.scale.sounds_alike)

    def _nearest(self, word):
        return max(self.across[word], key=lambda other: self[word, other].sameness)

    def _drawn_to_nearest(self, word):
        pair, own = self[word, self.nearest[word]], self._own_meanings[word]
        if pair.relation in ("UNRELATED", "ANTONYM", "RIVAL") or exceeds(pair.cosine, self.scale.equal_cosine):
            return own
        return unit(own + pair.sameness**3 * self._own_meanings[self.nearest[word]])
