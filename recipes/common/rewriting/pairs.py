"""Composes the rules into labelled pairs."""

from collections.abc import Iterator
from typing import NamedTuple

from . import clauses, lexical, order
from .rules import DIFFERENT, PARAPHRASE, PARTIAL, Kit, Rule
from .words import Word

SHARES = {PARAPHRASE: 0.45, PARTIAL: 0.2, DIFFERENT: 0.35}
# The odds of 0, 1, 2 and 3 further rewordings. A paraphrase already has one.
FURTHER_ODDS = {PARAPHRASE: (45, 35, 15, 5), PARTIAL: (30, 38, 22, 10), DIFFERENT: (32, 38, 21, 9)}
SHARED_CHANGES = ("negation", "antonym", "number", "name", "added")
MOST_REUSES = 5
SPARE = 1.15  # for the rules that find too few sentences


class Pair(NamedTuple):
    text1: str
    text2: str
    label: str
    kind: str
    source: str


class Composer:
    def __init__(self, kit: Kit) -> None:
        self.kit = kit
        modules = (lexical, order, clauses, *kit.profile.rule_modules)
        self.rules = [rule for module in modules for rule in vars(module).values() if isinstance(rule, Rule)]
        self.rewordings = [rule for rule in self.rules if rule.label == PARAPHRASE]
        self.of_voice = [rule for rule in self.rewordings if rule.kind in ("passive", "active", "dative")]
        self.shared = [rule for rule in self.rules if rule.kind in SHARED_CHANGES and rule.tags != ("TEXT",)]
        self._lengths = [len(sentence.phrase()) for sentence in kit.sentences]
        self._scratch = [sentence.copy() for sentence in kit.sentences]

    def _drawn(self, rules: list[Rule], count: int) -> list[Rule]:
        return self.kit.random.choices(rules, [rule.weight for rule in rules], k=count)

    def _edited(self, rule: Rule) -> Iterator[tuple[Word, Word]]:
        """Yield the sentences that a rule applies to, with the results; rare ones come round again."""
        # Long sentences suit more rules, and would crowd out the short ones if they had an equal turn.
        turns = [self.kit.random.random() * max(length, 9) ** 2.5 for length in self._lengths]
        places = sorted(range(len(turns)), key=turns.__getitem__)
        for _ in range(MOST_REUSES):
            fitting = []
            for place in places:
                edited, source = self._scratch[place], self.kit.sentences[place]
                if rule.apply(edited, self.kit):
                    self._scratch[place] = source.copy()
                    fitting.append(place)
                    yield source, edited
            places = fitting

    def _reword(self, sides: list[Word], count: int, used: list[str]) -> None:
        """Apply up to `count` rewordings of new kinds, each to one side."""
        wanted = len(used) + count
        for rule in self._drawn(self.rewordings, 8 * count):
            is_new = rule.kind not in used or rule.kind == "synonym"
            if len(used) < wanted and is_new and rule.apply(self.kit.random.choice(sides), self.kit):
                used.append(rule.kind)

    def _pair(self, rule: Rule, source: Word, edited: Word) -> Pair:
        kit, kinds = self.kit, [rule.kind]
        sides = [source.copy(), edited]
        # A change made to both sides keeps negations, odd words and borrowed clauses from marking a label.
        if kit.chance(0.2):
            varied = source.copy()
            if any(change.apply(varied, kit) for change in self._drawn(self.shared, 3)):
                again = varied.copy()
                if rule.apply(again, kit):
                    sides = [varied, again]
        is_two_sided = rule is clauses.remove_clause and kit.chance(0.4) and clauses.add_clause.apply(sides[1], kit)
        if rule.kind == "roles" and kit.chance(0.35):
            side = kit.random.choice(sides)
            for voice in self.of_voice:
                if voice.apply(side, kit):
                    kinds.append(voice.kind)
                    break
        self._reword(sides, kit.random.choices(range(4), FURTHER_ODDS[rule.label])[0], kinds)
        texts = [kit.text(side) for side in sides]
        kind = "+".join(dict.fromkeys(kinds)) if rule.label == PARAPHRASE else rule.kind
        if kit.chance(0.5):
            texts.reverse()
            kind = {"added": "removed", "removed": "added"}.get(kind, kind)
        return Pair(texts[0], texts[1], rule.label, "both-added" if is_two_sided else kind, kit.text(source))

    def pairs(self, rule: Rule, count: float) -> list[Pair]:
        found: dict[frozenset[str], Pair] = {}
        for source, edited in self._edited(rule):
            pair = self._pair(rule, source, edited)
            if pair.text1 != pair.text2:
                found[frozenset(pair[:2])] = pair
            if len(found) >= count:
                break
        return list(found.values())


def composed_pairs(kit: Kit, count: int) -> list[Pair]:
    """Return up to `count` shuffled pairs. Split them by `source`, since a sentence may serve several."""
    composer = Composer(kit)
    shuffle = kit.random.shuffle
    pairs = []
    for label, share in SHARES.items():
        rules = [rule for rule in composer.rules if rule.label == label]
        per_weight = SPARE * share * count / sum(rule.weight for rule in rules)
        made = [pair for rule in rules for pair in composer.pairs(rule, rule.weight * per_weight)]
        shuffle(made)
        pairs += made[: round(share * count)]
    shuffle(pairs)
    return pairs
