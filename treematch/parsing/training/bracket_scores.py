"""Scores labelled brackets as evalb does with Collins's settings, on sentences of any length."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from ...trees.brackets import WRAPPERS, Phrases
from .phrases import bare_label

PENN_PUNCTUATION = frozenset([",", ":", ".", "``", "''"])
_SAME_LABELS = {"PRT": "ADVP"}


class BracketScores(NamedTuple):
    precision: float
    recall: float
    f1: float


def _brackets(tree: Phrases, words_before: Sequence[int]) -> Counter[tuple[str, int, int]]:
    count = len(tree.words)
    starts = [*words_before[:-1], *[count] * (len(tree.parents) - count)]
    ends = [*words_before[1:], *[0] * (len(tree.parents) - count)]
    for node, parent in enumerate(tree.parents[:-1]):
        starts[parent], ends[parent] = min(starts[parent], starts[node]), max(ends[parent], ends[node])
    labels = map(bare_label, tree.labels[count:])
    return Counter(
        (_SAME_LABELS.get(label, label), start, end)
        for label, start, end in zip(labels, starts[count:], ends[count:], strict=True)
        if start < end and label not in WRAPPERS
    )


def bracket_scores(
    gold: Iterable[Phrases], found: Iterable[Phrases], punctuation: Container[str] = PENN_PUNCTUATION
) -> BracketScores:
    """Return percentages. Words whose gold tag is in `punctuation` do not count, and neither do function tags."""
    right = wanted = given = 0
    for truth, guess in zip(gold, found, strict=True):
        if len(truth.words) != len(guess.words):
            raise ValueError(f"a tree of {len(guess.words)} words cannot be scored against one of {len(truth.words)}")
        words_before = [0, *accumulate(tag not in punctuation for tag in truth.labels[: len(truth.words)])]
        true_brackets, guessed_brackets = _brackets(truth, words_before), _brackets(guess, words_before)
        right += (true_brackets & guessed_brackets).total()
        wanted += true_brackets.total()
        given += guessed_brackets.total()
    return BracketScores(100 * right / (given or 1), 100 * right / (wanted or 1), 200 * right / (wanted + given or 1))
