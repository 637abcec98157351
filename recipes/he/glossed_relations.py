"""What the glossary tells: how Hebrew words relate to English ones, and through those to each other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, product

from cwembed import normal_form

from ..common import written
from ..common.relations.synsets import Row
from ..common.relations.vocabulary import Vocabulary
from .paradigms import plain

_BY_PLACE = (1.0, 0.85, 0.7)  # how sure a first, second and later translation is
_MOST_TRANSLATED = 5  # Hebrew words that stand for one English word
_STRONG_ENOUGH = 0.55  # of an English relation, to be carried over
_CARRIED = 0.75  # what is left of its strength


@cache
def translations() -> dict[str, dict[str, float]]:
    """Return each Hebrew entry's English keys, with how sure each is."""
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for word, glosses in written.glossary("he").items():
        for place, gloss in enumerate(glosses):
            key = normal_form(gloss).replace("-", " ").removeprefix("be ").removeprefix("the ")
            found[normal_form(word)].setdefault(key, _BY_PLACE[min(place, len(_BY_PLACE) - 1)])
    return dict(found)


def _by_english(vocabulary: Vocabulary, least: float) -> dict[str, list[tuple[str, float]]]:
    found = defaultdict(list)
    for word in sorted(filter(vocabulary.__contains__, translations()), key=vocabulary.rank):
        for key, strength in translations()[word].items():
            if strength >= least and len(found[key]) < _MOST_TRANSLATED:
                found[key].append((word, strength))
    return found


def _strong(english: Iterable[Row]) -> Iterator[Row]:
    return (row for row in english if row[3] >= _STRONG_ENOUGH)


def among_hebrew(english: Iterable[Row], vocabulary: Vocabulary) -> Iterator[Row]:
    """An English word has several senses, so the vectors have a say in each link."""
    for words in _by_english(vocabulary, least=0).values():
        for (one, sure), (other, as_sure) in combinations(words, 2):
            yield one, other, "synonym", 0.85 * sure * as_sure * vocabulary.closeness(one, other)
    first = _by_english(vocabulary, least=1)
    for left, right, relation, strength in _strong(english):
        for (one, _), (other, _) in product(first.get(left, ())[:3], first.get(right, ())[:3]):
            if relation not in ("antonym", "rival") or translations()[one].keys().isdisjoint(translations()[other]):
                yield one, other, relation, _CARRIED * strength * vocabulary.closeness(one, other)


def with_english(english: Iterable[Row]) -> Iterator[Row]:
    """Yield (Hebrew entry, English key, relation, strength). A translation outweighs any other relation."""
    related = defaultdict(list)
    for left, right, relation, strength in _strong(english):
        related[left].append((right, relation, strength))
        related[right].append((left, relation, strength))
    for word, keys in translations().items():
        best = {key: (1 + sure, "synonym") for key, sure in keys.items()}
        # A feminine has the masculine for its lemma, and must not become its own translation's opposite.
        feminine = {key for ending in ("ה", "ת", "ית") for key in translations().get(plain(word) + ending, ())}
        for key, sure in keys.items():
            for other, relation, strength in related[key]:
                is_opposed = sure == 1 and relation in ("antonym", "rival") and other not in feminine
                if relation in ("synonym", "derived") or is_opposed:
                    best[other] = max(best.get(other, (0, "")), (_CARRIED * sure * strength, relation))
        yield from ((word, key, kind, rank - 1 if rank > 1 else rank) for key, (rank, kind) in best.items())
