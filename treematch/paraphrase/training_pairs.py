"""Checks the pairs that a classifier is to learn from, all before the learning starts."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

from .._base.errors import attempt
from ..inputs import CheckedPair, Side, as_trees, check_words, checked_pair
from ..languages import Language, main_language
from ..matching.search import MOST_LEAVES

# Stray rows in a second language teach a model nothing of it. It takes this many, or else this share and two or more.
_PAIRS_THAT_TEACH = 50
_SHARE_THAT_TEACHES = 0.2


class TrainingPairs(NamedTuple):
    pairs: list[tuple[Side, Side] | ValueError]  # a ValueError is why that pair cannot be used
    votes: list[Language]  # of the pairs that have one


def _short_enough(pair: CheckedPair, language: Language) -> tuple[Side, Side]:
    """Only a text that might have too many words is parsed now. It stays a text, for the method to parse."""
    for side in pair.sides:
        if isinstance(side, str) and len(side) > MOST_LEAVES:
            check_words(*as_trees([side], language))
    return pair.sides


def training_pairs(rows: Iterable[Any], language: Language | None, own_encoder: bool) -> TrainingPairs:
    checked = [attempt(lambda row: checked_pair(row, language, own_encoder), row) for row in rows]
    votes = [pair.language for pair in checked if isinstance(pair, CheckedPair)]
    if not votes:
        return TrainingPairs([pair for pair in checked if isinstance(pair, ValueError)], votes)
    short_enough = partial(_short_enough, language=main_language(votes))
    return TrainingPairs(
        [pair if isinstance(pair, ValueError) else attempt(short_enough, pair) for pair in checked], votes
    )


def taught_languages(votes: list[Language]) -> list[str]:
    """Return the codes of the languages whose pairs the model may judge."""
    least = min(_PAIRS_THAT_TEACH, max(2, _SHARE_THAT_TEACHES * len(votes)))
    taught = {language for language, count in Counter(votes).items() if count >= least} | {main_language(votes)}
    return sorted(language.code for language in taught)
