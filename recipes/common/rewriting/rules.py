"""What a rule is, and what it has to work with."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import NamedTuple

from .thesaurus import Thesaurus
from .words import Word

PARAPHRASE, PARTIAL, DIFFERENT = "paraphrase", "partial", "different"


def listed(text: str) -> frozenset[str]:
    return frozenset(entry.strip() for entry in text.split(","))


@dataclass(frozen=True)
class RewritingProfile:
    """What the shared rules need to know of a language, and the rules that are its own."""

    rule_modules: Sequence[ModuleType]
    spell: Callable[[list[Word]], str]
    # The form of another lemma that can stand in a word's place, if there is one.
    inflect: Callable[[Word, str], str | None]
    # Mends a clause after its subject has changed.
    agree: Callable[[Word], None]
    number_value: Callable[[str], int | None]
    number_spellings: Callable[[int], list[str]]
    negations: frozenset[str]
    symmetric: frozenset[str]  # predicates whose two sides can be exchanged
    circumstances: frozenset[str]  # prepositions of time, place and cause
    conjunctions: frozenset[str]  # those whose sides can be exchanged
    movable_adverb_endings: tuple[str, ...] = ()
    unmovable_adverbs: frozenset[str] = frozenset()  # their place decides what they apply to
    light_verbs: frozenset[str] = frozenset()  # without an object they mean something else
    irreplaceable_verbs: frozenset[str] = frozenset()


class Kit:
    def __init__(
        self, profile: RewritingProfile, sentences: list[Word], thesaurus: Thesaurus, chooser: random.Random
    ) -> None:
        self.profile, self.sentences, self.thesaurus, self.random = profile, sentences, thesaurus, chooser
        self.uses = Counter[str]()
        self.by_lemma: defaultdict[str, list[Word]] = defaultdict(list)
        self.by_role: defaultdict[tuple[str, str], list[Word]] = defaultdict(list)
        for sentence in self.sentences:
            for word in sentence.phrase():
                self.by_lemma[word.lemma].append(sentence)
                self.by_role[word.tag, word.relation].append(word)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *options: str) -> str:
        return self.random.choice(options)

    def is_fresh(self, key: str, patience: int = 12) -> bool:
        """Refuse ever more often what has been used often, so that common words do not crowd out the rest."""
        fresh = self.chance(patience**2 / (patience**2 + self.uses[key] ** 2))
        self.uses[key] += fresh
        return fresh

    def text(self, sentence: Word) -> str:
        return sentence.form if not sentence.left else self.profile.spell(sentence.phrase())

    def is_negative(self, word: Word) -> bool:
        return not self.profile.negations.isdisjoint(word.lemmas())


Edit = Callable[[Word, Kit], object]


class Rule(NamedTuple):
    """`edit` is tried on words with one of `tags`. It returns something false only if it has changed nothing."""

    label: str
    kind: str
    weight: float
    tags: tuple[str, ...]
    edit: Edit

    def apply(self, sentence: Word, kit: Kit) -> bool:
        if self.tags == ("TEXT",):
            return bool(self.edit(sentence, kit))
        places = [word for word in sentence.phrase() if word.tag in self.tags and sentence.left]
        kit.random.shuffle(places)
        return any(self.edit(word, kit) for word in places)


def rule(label: str, kind: str, weight: float, *tags: str) -> Callable[[Edit], Rule]:
    return lambda edit: Rule(label, kind, weight, tags, edit)


def text_rule(label: str, kind: str, weight: float) -> Callable[[Callable[[str, Kit], str]], Rule]:
    """Make a rule of a function on text. It leaves a bare TOP with the text as its form."""

    def decorate(rewrite: Callable[[str, Kit], str]) -> Rule:
        def edit(sentence: Word, kit: Kit) -> bool:
            before = kit.text(sentence)
            if (after := rewrite(before, kit)) == before:
                return False
            sentence.left = []
            return sentence.become(after)

        return Rule(label, kind, weight, ("TEXT",), edit)

    return decorate


def substitution_rule(label: str, kind: str, weight: float, table: Iterable[tuple[str, str]]) -> Rule:
    """Make a rule that applies one of the (pattern, replacement) rows. Replacements list options with `|`."""
    rows = [(re.compile(pattern), replacement.split("|")) for pattern, replacement in table]

    @text_rule(label, kind, weight)
    def substitute(text: str, kit: Kit) -> str:
        for pattern, options in rows:
            if pattern.search(text) and kit.is_fresh(pattern.pattern, 40):
                return pattern.sub(kit.pick(*options), text, count=1)
        return text

    return substitute


def phrase_rule(kind: str, weight: float, groups: list[list[str]], before: str = "") -> Rule:
    """Make a rule that exchanges equivalent phrases. `before` is a pattern for what may be prefixed to one."""
    others = {phrase: [other for other in group if other != phrase] for group in groups for phrase in group}
    phrases = "|".join(map(re.escape, sorted(others, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![^ ]){before}({phrases})(?=[ ,.?!:]|$)")

    @text_rule(PARAPHRASE, kind, weight)
    def exchange_phrase(text: str, kit: Kit) -> str:
        for match in pattern.finditer(text):
            if kit.is_fresh(match[1], 30):
                return text[: match.start(1)] + kit.pick(*others[match[1]]) + text[match.end(1) :]
        return text

    return exchange_phrase
