"""The twin of alignment/_shortening.pyx: equal values become one word, and equal markers and courtesies go."""

from dataclasses import replace
from itertools import product

from plain_agreement import SAME, Form, agreement, meaning_of
from plain_analysis import SUBJECTS, analyze_afresh
from plain_differences import lineage


class Shortened:
    """One text. `places` has, for each given word, the word that stands for it, or None."""

    def __init__(self, given):
        self.given, self.words = given, [replace(word) for word in given]
        for word in self.words:
            word.head = word.head and self.words[word.head.at]
        self.places, self.has_changed = dict(zip(given, self.words, strict=True)), False

    def kept(self):
        return [word for word in self.words if self.places[self.given[word.at]] is word]

    def own_words(self, fact):
        return [word for word in self.words[fact.first : fact.last + 1] if word.at != fact.counted]

    def merge(self, fact, model):
        if not (words := self.own_words(fact)):
            return
        top = min(words, key=lambda word: len(lineage(word)))
        for word in words:
            if word is not top:
                self._remove(word, None)
                self.places[self.given[word.at]] = top
        vars(top).update(vars(replace(model, at=top.at, head=top.head, relation=top.relation)))
        self.has_changed = True

    def drop(self, fact):
        for word in self.own_words(fact) if fact.is_whole and not fact.is_weak else ():
            self._remove(word, self.words[fact.target])

    def _remove(self, word, heir):
        self.places[self.given[word.at]], self.has_changed = None, True
        below = [other for other in self.kept() if other.head is word]
        if heir not in below:
            heir = None if word.head else max(below, key=lambda other: other.weight, default=None)
        is_passive = any(other.head is heir and other.relation == "aux:pass" for other in self.words)
        for other in below:
            other.head = heir if heir and other is not heir else word.head
            if other is heir:
                other.relation = word.relation
            elif heir and other.relation in SUBJECTS:
                other.relation = "nsubj:pass" if is_passive else "nsubj"
            elif heir and other.relation == "aux:pass":
                other.relation = "aux"

    def finish(self, analyzer):
        text = self.kept()
        self.sources = {word: self.given[word.at] for word in text}
        for number, word in enumerate(text):
            pieces = [piece.at for piece in text[number : number + word.piece_count]]
            if pieces != list(range(word.at, word.at + word.piece_count)):
                word.tail, word.piece_count = word.form, 1
        self.text = analyze_afresh(text, analyzer)


def are_worded_alike(texts, facts, by_concept):
    ones, others = (text[fact.first : fact.last + 1] for text, fact in zip(texts, facts, strict=True))
    return len(ones) == len(others) and all(
        one.form == other.form or (by_concept and one.concept == other.concept)
        for one, other in zip(ones, others, strict=True)
    )


def telling_word(texts, facts):
    words = [
        word
        for text, fact in zip(texts, facts, strict=True)
        for word in text[fact.first : fact.last + 1]
        if word.at != fact.counted
    ]
    return next((word for flag in ("NUMBER", "CONTENT") for word in words if word.has(flag)), texts[0][facts[0].first])


def settle(sides, texts, pair):
    """Take two equal facts that are worded differently out of the model's sight. Tell whether that could be done."""
    one, other = pair
    if not (one.is_whole and other.is_whole) or (one.is_weak and other.is_weak):
        return False
    is_marker = meaning_of(one).form == Form.MARKER
    has_one_target = texts[0][one.target].concept == texts[1][other.target].concept
    if not is_marker and (one.is_weak or other.is_weak) and not has_one_target:
        return False
    for side, fact in zip(sides, pair, strict=True):
        if is_marker:
            side.drop(fact)
        else:
            side.merge(fact, telling_word(texts, pair))
    return True


def shorten(texts, facts, analyzer):
    sides, paired = list(map(Shortened, texts)), set()
    equal = [pair for pair in product(*facts) if agreement(*pair) == SAME]
    for pair in equal:
        if paired.isdisjoint(pair) and are_worded_alike(texts, pair, meaning_of(pair[0]).form == Form.MARKER):
            paired.update(pair)
    for pair in equal:
        if paired.isdisjoint(pair) and settle(sides, texts, pair):
            paired.update(pair)
    for side, own in zip(sides, facts, strict=True):
        for fact in own:
            if meaning_of(fact).is_courtesy and fact not in paired:
                side.drop(fact)
    say_something = all(any(word.has("CONTENT", "NOMINAL") for word in side.kept()) for side in sides)
    if not (say_something and any(side.has_changed for side in sides)):
        sides = list(map(Shortened, texts))
    for side in sides:
        side.finish(analyzer)
    return sides
