"""Small edits of open sentences, such as people make. Most may or may not change the meaning; a teacher says which."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, groupby, pairwise
from typing import NamedTuple

import numpy as np

import treematch

from ..common.teachers import Matrix

_PREPOSITIONS = "in on at for with from to by of after before during under over near against without into through about"
_UNDOING = {"and": ["instead of", "rather than", "but not"], "with": ["without"], "in": ["outside", "out of"]}
_DROPPED = ("obl", "nmod", "amod", "advmod", "advcl", "acl", "acl:relcl", "appos", "conj", "compound")
_NEIGHBOURS = 40
_LEAST_COUNT = 2  # of a word that may replace another


class Edit(NamedTuple):
    text: str
    kind: str


class _Word(NamedTuple):
    form: str
    lemma: str
    tag: str
    relation: str
    head: int
    start: int
    end: int

    @property
    def inflection(self) -> tuple[str, str]:
        """Words that share this can stand in one place."""
        form = self.form.lower()
        return self.tag, "" if form == self.lemma.lower() else form[-1] if form[-1] in "sg" else "other"


Splice = tuple[int, int, str]  # a span of the text, and what takes its place


def _words(tree: treematch.Tree) -> list[_Word]:
    columns = zip(tree.words, tree.lemmas, tree.tags, tree.relations, tree.heads, tree.offsets, strict=True)
    return [_Word(form, lemma, tag, relation, head - 1, *span) for form, lemma, tag, relation, head, span in columns]


def _is_under(words: Sequence[_Word], at: int, top: int) -> bool:
    while at not in (top, -1):
        at = words[at].head
    return at == top


class Editor:
    """Takes its words from the texts that it is made with. `embed` tells which are near in meaning."""

    def __init__(self, texts: Sequence[str], embed: Callable[[list[str]], Matrix]) -> None:
        self._chooser = random.Random(0)
        counts = Counter(
            (word.inflection, word.form.lower(), word.lemma.lower())
            for tree in treematch.parse_many(texts, lang="en")
            for word in _words(tree)
            if word.form.isalpha() and word.form.isascii()
        )
        self._lemmas = {form: lemma for _, form, lemma in counts}
        alike = defaultdict(set)
        for (inflection, form, _), count in counts.items():
            if count >= _LEAST_COUNT:
                alike[inflection].add(form)
        self._forms = {inflection: sorted(forms) for inflection, forms in alike.items()}
        every = sorted(set().union(*alike.values()))
        self._vector = dict(zip(every, embed(every), strict=True))
        self._matrices = {key: np.array([self._vector[form] for form in forms]) for key, forms in self._forms.items()}

    def _neighbour(self, word: _Word, nearness: float) -> Iterator[Splice]:
        """The higher `nearness`, the more often the very nearest words are taken."""
        form = word.form.lower()
        if form in self._vector and word.inflection in self._forms:
            nearest = np.argsort(-self._matrices[word.inflection] @ self._vector[form])[:_NEIGHBOURS]
            others = [self._forms[word.inflection][row] for row in nearest]
            if others := [new for new in others if self._lemmas[new] != self._lemmas[form] and new[:4] != form[:4]]:
                new = others[int(len(others) * self._chooser.random() ** nearness)]
                yield word.start, word.end, new.capitalize() if word.form[0].isupper() else new

    def _splices(self, kind: str, words: Sequence[_Word], at: int) -> Iterator[Splice]:
        word = words[at]
        if kind in ("verb", "noun", "modifier"):
            if word.tag in {"verb": ("VERB",), "noun": ("NOUN",), "modifier": ("ADJ", "ADV")}[kind]:
                yield from self._neighbour(word, nearness=3)
        elif kind == "name" and word.tag == "PROPN" and word.form.istitle():
            if self._chooser.random() < 0.5:
                yield from self._neighbour(word, nearness=1)
            elif names := self._forms.get(word.inflection):
                yield word.start, word.end, self._chooser.choice(names).capitalize()
        elif kind == "preposition" and word.relation == "case" and word.form in _PREPOSITIONS.split():
            yield word.start, word.end, self._chooser.choice(_PREPOSITIONS.split())
        elif kind == "number" and re.fullmatch("[0-9]+", word.form):
            yield word.start, word.end, str(int(word.form) + self._chooser.randint(1, 9))
        elif kind == "negation" and word.form == "not":
            yield word.start, word.end, ""
        elif kind == "negation" and word.tag == "AUX" and word.form.isalpha() and words[word.head].head < 0:
            if all(other.form not in ("not", "n't") for other in words) and word.form not in ("be", "been", "being"):
                yield word.end, word.end, " not"
        elif kind == "connective" and word.form in _UNDOING and words[word.head].tag in ("NOUN", "PROPN"):
            yield word.start, word.end, self._chooser.choice(_UNDOING[word.form])
        elif kind == "dropped" and word.relation in _DROPPED and word.lemma != "not":
            under = [words[other] for other in range(len(words)) if _is_under(words, other, at)]
            if 2 * len(under) < len(words):
                yield under[0].start, under[-1].end, ""

    def edits(self, texts: Sequence[str], odds: dict[str, float]) -> dict[str, Edit]:
        """Return an edit of nearly every text, of a kind drawn by `odds`."""
        found = {}
        for text, tree in zip(texts, treematch.parse_many(texts, lang="en"), strict=True):
            # A change in the other texts must not send this one to the teacher again.
            self._chooser.seed(f"{text} {odds}")
            words = _words(tree)
            places = self._chooser.sample(range(len(words)), len(words))
            kinds = self._chooser.choices(list(odds), list(odds.values()), k=6)
            options = ((kind, splice) for kind in kinds for at in places for splice in self._splices(kind, words, at))
            for kind, (start, end, new) in options:
                edited = re.sub(r" +(?=[ ,.?!])|^[ ,]+", "", text[:start] + new + text[end:])
                if edited != text:
                    found[text] = Edit(edited[0].upper() + edited[1:] if text[0].isupper() else edited, kind)
                    break
        return found


def _runs(words: Sequence[_Word]) -> Iterator[tuple[tuple[str, str], range]]:
    """Yield whole names, and single nouns, adjectives and numbers, each with what another must share with it."""
    for tag, run in groupby(range(len(words)), lambda at: words[at].tag):
        places = list(run)
        if tag == "PROPN":
            yield (tag, ""), range(places[0], places[-1] + 1)
        elif tag in ("NOUN", "ADJ", "NUM"):
            yield from ((words[at].inflection, range(at, at + 1)) for at in places if at)


def exchanges(texts: Sequence[str]) -> dict[str, Edit]:
    """Let two words of a kind change places. That is harmless only where they are joined by "and" or "or"."""
    found = {}
    for text, tree in zip(texts, treematch.parse_many(texts, lang="en"), strict=True):
        words = _words(tree)
        pairs = [(one, other) for (kind, one), (its, other) in combinations(_runs(words), 2) if kind == its]
        if pairs:
            one, other = random.Random(text).choices(pairs, [1 / (other[0] - one[-1]) for one, other in pairs])[0]
            cuts = 0, words[one[0]].start, words[one[-1]].end, words[other[0]].start, words[other[-1]].end, len(text)
            before, first, between, second, after = (text[start:end] for start, end in pairwise(cuts))
            is_listed = between.strip() == "," and any(words[at].relation == "conj" for at in other)
            is_harmless = is_listed or between.strip(", ").removesuffix(" the") in ("and", "or")
            if first != second:
                found[text] = Edit(before + second + between + first + after, "order" if is_harmless else "roles")
    return found
