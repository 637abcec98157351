"""The six kinds of feature in Rajkumar and Chitra's section 4.2.

Where a measure has a direction, both are given, the lesser first, so the order of a pair does not matter.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cwembed.keys import normal_form

from ..._base.parallel import abandoned
from ...parsing import parse
from ...parsing.labels import UPOS
from ...trees import Tree
from . import _edits
from .wordnet import WordNet, similarity

WIDTH = 25 + 3 * len(UPOS)
_SKIPS = 4
_LONGEST_NGRAM = 4
_NEGATIONS = frozenset(
    ["not", "n't", "no", "never", "none", "nobody", "nothing", "nowhere", "neither", "nor", "cannot", "without"]
)


class Sentence(NamedTuple):
    words: list[str]
    lemmas: list[str]
    tags: Sequence[str]
    heads: Sequence[int]


def as_sentence(tree: Tree) -> Sentence:
    """Read a tree's dependency parse. One without heads, lemmas or universal tags is parsed anew."""
    words = tree.words or ()
    if not (tree.heads and tree.lemmas and tree.tags and set(tree.tags) <= set(UPOS)):
        tree = parse(["_".join(word.split()) for word in words], "en")
    folded = ([normal_form(word) for word in column or ()] for column in (words, tree.lemmas))
    return Sentence(next(folded), next(folded), tree.tags or (), tree.heads or ())


def substitution_costs(first: Sentence, second: Sentence, wordnet: WordNet) -> NDArray[np.float64]:
    """Return, for each word of one text and each of the other, from 0 for the same lemma to 1 for no relation."""
    costs = np.array([[lemma != other for other in second.lemmas] for lemma in first.lemmas], dtype=np.float64)
    left, right = (
        [(at, entry) for at, entry in enumerate(map(wordnet.entry, side.words, side.tags)) if entry.climbs]
        for side in (first, second)
    )
    for i, entry in left:
        if abandoned():
            raise KeyboardInterrupt
        for j, other in right:
            if costs[i, j]:
                costs[i, j] = 1 - similarity(entry, other)
    return costs


def unrelated_shares(first: Sentence, second: Sentence, costs: NDArray[np.float64]) -> list[float]:
    """The share of each text's words that the other lacks, where a related word left over there counts in part."""
    shares = []
    for side, other, table in (first, second, costs), (second, first, costs.T):
        ours, theirs = set(side.lemmas), set(other.lemmas)
        lacking = [lemma not in theirs and tag != "PUNCT" for lemma, tag in zip(side.lemmas, side.tags, strict=True)]
        left_over = [lemma not in ours for lemma in other.lemmas]
        shares.append(table[np.ix_(lacking, left_over)].min(axis=1, initial=1).sum() / len(side.words))
    return sorted(shares)


def skip_grams(words: Sequence[str]) -> Counter[tuple[str, str]]:
    """4.2.2: the pairs of words in order with at most four words between them."""
    return Counter(pair for step in range(1, _SKIPS + 2) for pair in zip(words, words[step:], strict=False))


def _ngrams(words: Sequence[str], size: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(words[at : at + size]) for at in range(len(words) - size + 1))


def adapted_bleu(first: Sequence[str], second: Sequence[str]) -> list[float]:
    """4.2.3: for N from 1 to 4, the geometric mean up to N of the share of the shorter text's n-grams that
    the other has. Sizes longer than that text are left out."""
    shorter, shares = min(len(first), len(second)), []
    for size in range(1, min(shorter, _LONGEST_NGRAM) + 1):
        shares.append((_ngrams(first, size) & _ngrams(second, size)).total() / (shorter - size + 1))
    return [math.prod(shares[:n]) ** (1 / len(shares[:n])) for n in range(1, _LONGEST_NGRAM + 1)]


def _postorder(
    labels: Sequence[str], heads: Sequence[int], numbers: dict[str, int]
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Return the label numbers and leftmost leaves of the words, under one added root for several real ones."""
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads, 1):
        children[head].append(word)
    found: list[tuple[int, int]] = []
    path = [(0, 0, iter(children[0]))]
    while path:
        word, leftmost, waiting = path[-1]
        if (child := next(waiting, None)) is None:
            found.append((numbers.setdefault(labels[word - 1], len(numbers)) if word else -1, leftmost))
            path.pop()
        else:
            path.append((child, len(found), iter(children[child])))
    label_numbers, leftmost_leaves = np.array(found, dtype=np.int32).T.copy()
    return label_numbers, leftmost_leaves


def tree_edit_distance(first: Sentence, second: Sentence) -> int:
    """4.2.4: the fewest insertions, deletions and substitutions between two dependency trees of lemmas."""
    numbers: dict[str, int] = {}
    left, right = (_postorder(side.lemmas, side.heads, numbers) for side in (first, second))
    return _edits.tree_distance(*left, *right)


def _unmatched_tags(side: Sentence, other: Sentence) -> Counter[str]:
    available = Counter(other.lemmas)
    unmatched: Counter[str] = Counter()
    for lemma, tag in zip(side.lemmas, side.tags, strict=True):
        unmatched[tag] += available[lemma] <= 0
        available[lemma] -= 1
    return unmatched


def position_independent_errors(first: Sentence, second: Sentence) -> list[float]:
    """4.2.5: the error rate, then per part of speech the shares of all words that are matched, that are
    unmatched, and that one text has unmatched beyond the other's."""
    left, right = _unmatched_tags(first, second), _unmatched_tags(second, first)
    matched = Counter([*first.tags, *second.tags]) - left - right
    by_tag = matched, left + right, (left - right) + (right - left)
    sizes = len(first.words), len(second.words)
    rates = _both_ways(max(left.total(), right.total()), sizes)
    return rates + [counts[tag] / sum(sizes) for counts in by_tag for tag in UPOS]


def negations(first: Sentence, second: Sentence, wordnet: WordNet) -> list[float]:
    """4.2.6: whether only one text has a negating word, and how many antonyms stand opposite each other."""
    opposed = set()
    for side, other in (first, second), (second, first):
        only_other = set(other.lemmas) - set(side.lemmas)
        for word, lemma, tag in zip(side.words, side.lemmas, side.tags, strict=True):
            if lemma not in other.lemmas:
                opposed |= {frozenset((lemma, antonym)) for antonym in wordnet.entry(word, tag).antonyms & only_other}
    return [_NEGATIONS.isdisjoint(first.words) != _NEGATIONS.isdisjoint(second.words), len(opposed)]


def _both_ways(amount: float, sizes: Sequence[int]) -> list[float]:
    return sorted(amount / max(size, 1) for size in sizes)


def _ngram_features(first: Sequence[str], second: Sequence[str]) -> list[float]:
    skipped = skip_grams(first), skip_grams(second)
    common = (skipped[0] & skipped[1]).total()
    return [common, *_both_ways(common, [grams.total() for grams in skipped]), *adapted_bleu(first, second)]


def _without_punctuation(sentence: Sentence) -> list[str]:
    tagged = zip(sentence.lemmas, sentence.tags, strict=True)
    return [lemma for lemma, tag in tagged if tag != "PUNCT"] or sentence.lemmas


def features(pair: tuple[Tree, Tree], wordnet: WordNet) -> list[float]:
    first, second = sorted(map(as_sentence, pair))  # so that even rounding is the same in either order
    sizes = len(first.words), len(second.words)
    costs = substitution_costs(first, second, wordnet)
    left, right = _without_punctuation(first), _without_punctuation(second)
    return [
        *_both_ways(_edits.sequence_distance(costs), sizes),  # 4.2.1
        *_ngram_features(first.lemmas, second.lemmas),
        *_ngram_features(left, right)[1:],
        *_both_ways(tree_edit_distance(first, second), sizes),
        *position_independent_errors(first, second),
        *sorted([(Counter(left) - Counter(right)).total(), (Counter(right) - Counter(left)).total()]),
        *unrelated_shares(first, second, costs),
        *negations(first, second, wordnet),
    ]
