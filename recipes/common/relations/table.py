"""Gathers the relations from every source and settles their conflicts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, product

from cwembed import normal_form

from . import synsets
from .synsets import Row, Senses
from .vocabulary import Vocabulary
from .word_lists import WordLists

MOST_ROWS = 450_000
WEAKEST = {"synonym": 0.12, "derived": 0.25, "broader": 0.25, "antonym": 0.2, "rival": 0.3}


def _listed(word_lists: WordLists, vocabulary: Vocabulary) -> Iterator[Row]:
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for group in word_lists.groups("synonyms"):
        for first, second in combinations(group, 2):
            yield first, second, "synonym", 0.75 + 0.25 * vocabulary.closeness(first, second)
        for word in group:
            alike[word] += group
    for first, second in word_lists.groups("antonyms"):
        yield first, second, "antonym", 1.0
        for one, other in product([first, *alike[first]], [second, *alike[second]]):
            yield one, other, "antonym", 0.5 + 0.3 * vocabulary.closeness(one, other)
    for group in word_lists.groups("rivals"):
        for first, second in combinations(group, 2):
            yield first, second, "rival", 0.7 + 0.3 * vocabulary.closeness(first, second)
    for group in word_lists.groups("derived"):
        for first, second in combinations(group, 2):
            yield first, second, "derived", 0.9


def candidates(word_lists: WordLists, senses: Senses, vocabulary: Vocabulary) -> Iterator[Row]:
    yield from _listed(word_lists, vocabulary)
    for relation in (synsets.synonyms, synsets.derived, synsets.broader, synsets.antonyms, synsets.rivals):
        yield from relation(senses, vocabulary)


def _settled(strengths: dict[str, float]) -> dict[str, float]:
    """Keep the stronger side of a pair that is said to be both alike and opposed."""
    alike = max(strengths.get("synonym", 0), strengths.get("derived", 0), 0.8 * strengths.get("broader", 0))
    # WordNet's sisters are often near-synonyms, so any fair sign of likeness outweighs them.
    opposed = max(strengths.get("antonym", 0), strengths.get("rival", 0) ** 3 * 0.8)
    kept = ("antonym", "rival") if opposed > alike else ("synonym", "derived", "broader")
    return {relation: strengths[relation] for relation in kept if relation in strengths}


def settled_rows(proposed: Iterable[Row], vocabulary: Vocabulary) -> list[Row]:
    """Return (key, key, relation, strength from 0 to 1) for unordered pairs of lemmas or short phrases."""
    pairs: defaultdict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for first, second, relation, strength in proposed:
        if strength >= WEAKEST[relation] and (first := normal_form(first)) != (second := normal_form(second)):
            strengths = pairs[min(first, second), max(first, second)]
            strengths[relation] = max(strengths.get(relation, 0), round(strength, 2))
    rows = [
        (first, second, relation, strength)
        for (first, second), strengths in sorted(pairs.items())
        if first in vocabulary and second in vocabulary
        for relation, strength in _settled(strengths).items()
    ]
    rows.sort(key=lambda row: max(map(vocabulary.rank, row[:2])) / row[3] ** 2)  # rare and weak ones go first
    return sorted(rows[:MOST_ROWS])
