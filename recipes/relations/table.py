"""Gathers the relations from every source and settles their conflicts."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain, combinations, product
from pathlib import Path

from cwembed import normal_form

from . import english, hebrew, synsets, word_lists
from .synsets import Row
from .vocabulary import Vocabulary

MOST_ROWS = 450_000
WEAKEST = {"synonym": 0.12, "derived": 0.25, "broader": 0.25, "antonym": 0.2, "rival": 0.3}


def _listed(lang: str, vocabulary: Vocabulary) -> Iterator[Row]:
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for group in word_lists.groups("synonyms", lang):
        for first, second in combinations(group, 2):
            yield first, second, "synonym", 0.75 + 0.25 * vocabulary.closeness(first, second)
        for word in group:
            alike[word] += group
    for first, second in word_lists.groups("antonyms", lang):
        yield first, second, "antonym", 1.0
        for one, other in product([first, *alike[first]], [second, *alike[second]]):
            yield one, other, "antonym", 0.5 + 0.3 * vocabulary.closeness(one, other)
    for group in word_lists.groups("rivals", lang):
        for first, second in combinations(group, 2):
            yield first, second, "rival", 0.7 + 0.3 * vocabulary.closeness(first, second)
    for group in word_lists.groups("derived", lang):
        for first, second in combinations(group, 2):
            yield first, second, "derived", 0.9


def _candidates(lang: str, data: Path, vocabulary: Vocabulary) -> Iterator[Row]:
    if lang == "en":
        lexicon = english.lexicon(vocabulary)
        rows = chain(english.word_links(vocabulary), english.spelling_links(vocabulary))
    else:
        lexicon = hebrew.lexicon(vocabulary, data)
        rows = chain(hebrew.word_links(), hebrew.mined_synonyms(vocabulary, data))
    readers = (synsets.synonyms, synsets.derived, synsets.broader, synsets.antonyms, synsets.rivals)
    rows = chain(rows, _listed(lang, vocabulary), *(read(lexicon, vocabulary) for read in readers))
    return rows if lang == "en" else hebrew.with_forms(rows, vocabulary)


def _settled(strengths: dict[str, float]) -> dict[str, float]:
    """Keep the stronger side of a pair that is said to be both alike and opposed."""
    alike = max(strengths.get("synonym", 0), strengths.get("derived", 0), 0.8 * strengths.get("broader", 0))
    # WordNet's sisters are often near-synonyms, so any fair sign of likeness outweighs them.
    opposed = max(strengths.get("antonym", 0), strengths.get("rival", 0) ** 3 * 0.8)
    kept = ("antonym", "rival") if opposed > alike else ("synonym", "derived", "broader")
    return {relation: strengths[relation] for relation in kept if relation in strengths}


@cache
def word_relations(lang: str, data: Path) -> list[Row]:
    """Return (key, key, relation, strength from 0 to 1) for unordered pairs of lemmas or short phrases."""
    vocabulary = Vocabulary(lang)
    pairs: defaultdict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for first, second, relation, strength in _candidates(lang, data, vocabulary):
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
