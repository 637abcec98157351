"""A pair with whatever is known about it, and the labels of the open sets in those terms."""

import random
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from math import nan
from typing import NamedTuple, TypeVar

from scipy.special import expit

from ..common.rewriting.pairs import Pair
from ..common.written import Family

Item = TypeVar("Item")


class Targets(NamedTuple):
    """Probabilities, or NaN where the source does not say."""

    forward: float = nan  # the first text supports the second
    backward: float = nan
    contradiction: float = nan
    same: float = nan
    partial: float = nan  # if they are not the same
    similarity: float = nan


class Example(NamedTuple):
    first: str
    second: str
    targets: Targets


Sources = dict[str, list[Example]]

SAME = Targets(1, 1, 0, 1)
CHANGED = Targets(0, 0, nan, 0, 0)
CONTRADICTED = Targets(0, 0, 1, 0, 0)
BOTH_ADD = Targets(0, 0, 0, 0, 1)
BY_MARK = {
    "=": SAME,
    "e": SAME,
    "-": Targets(1, 0, 0, 0, 1),
    "+": Targets(0, 1, 0, 0, 1),
    "~": Targets(0.2, 0.2, 0, 0, 1),
    "!": CONTRADICTED,
    "?": Targets(0, 0, nan, 0, 0),
}
BY_ENTAILMENT = {
    "entailment": Targets(1, nan, 0, nan, 1),
    "neutral": Targets(0, nan, 0, 0),
    "contradiction": Targets(0, nan, 1, 0, 0),
}
_BY_RULE = {
    "removed": BY_MARK["-"],
    "added": BY_MARK["+"],
    "both-added": BOTH_ADD,
    **dict.fromkeys(["negation", "antonym", "number"], CONTRADICTED),
}


def probably_same(probability: float) -> Targets:
    return Targets(probability**0.5, probability**0.5, 0, probability)


def graded(score: float) -> Targets:
    """On the STS scale, 4 differs in unimportant details, and 3 is roughly the same with something missing."""
    return Targets(same=expit(2.5 * (score - 4.1)), partial=expit(1.5 * (score - 2.6)), similarity=score / 5)


def labelled(pairs: Iterable[Sequence[str]], targets: Targets) -> list[Example]:
    return [Example(pair[0], pair[1], targets) for pair in pairs]


def from_rules(pairs: Iterable[Pair]) -> list[Example]:
    def targets(pair: Pair) -> Targets:
        if pair.label == "paraphrase":
            return SAME
        return _BY_RULE.get(pair.kind, CHANGED if pair.label == "different" else Targets(nan, nan, 0, 0, 1))

    return [Example(pair.text1, pair.text2, targets(pair)) for pair in pairs]


def from_families(families: Iterable[Family]) -> Iterator[Example]:
    for family in families:
        yield from labelled(combinations(family["="], 2), SAME)
        for mark in "-+~!?":
            yield from labelled(product(family["="], family[mark]), BY_MARK[mark])


def by_hash(items: Iterable[Item], most: int) -> list[Item]:
    """Sample so that a few more or fewer items change little, and the teachers' cache still serves."""
    return sorted(items, key=lambda item: zlib.crc32(repr(item).encode()))[:most]


def padded(examples: Sequence[Example], contexts: Sequence[Sequence[str]], chooser: random.Random) -> list[Example]:
    """Add the same to both texts, in equal words or in `contexts`' two wordings. Shared text must not hide a change."""
    longer = []
    for first, second, targets in examples:
        sides = [[first], [second]]
        for _ in range(chooser.choice([1, 1, 2, 3])):
            context, place = chooser.choice(contexts), chooser.randint(0, len(sides[0]))
            sides[0].insert(place, context[0])
            sides[1].insert(place, context[chooser.random() < 0.15])
        joint = chooser.choice([". ", ". ", "; ", ", "])
        first, second = (joint.join([*(text.rstrip(".") for text in side[:-1]), side[-1]]) for side in sides)
        longer.append(Example(first, second, targets._replace(similarity=nan)))
    return longer
