"""Guesses each Hebrew word's prefixes and lemma from which of its relatives occur, and how often.

בית is a stem since הבית and בבית are common; בישראל is not, since הבישראל is never written. A ranker
learns such signs from the treebank. Words are in plain letters (see `paradigms.plain`).
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from cwembed import normal_form
from treematch.languages import language_of
from treematch.parsing.training import treebank
from treematch.trees.conllu import Sentence

from .paradigms import VERB_PATTERNS, paradigms, plain, with_final_letter

FOLDS = 5
PREFIX_PROBES = ["ה", "ב", "ל", "ו", "ש", "מ", "כ", "וה", "שה", "מה", "כש", "וב"]
SUFFIX_PROBES = ["ימ", "ות", "ה", "ו", "י", "ת", "נו", "יו", "מ"]
_CONVENTIONS = language_of("he").conventions
_PREFIXES = {run.replace("|", ""): number for number, run in enumerate(["", *_CONVENTIONS.prefixes])}
_SUFFIXES = {plain(suffix): number for number, suffix in enumerate(["", *_CONVENTIONS.suffixes])}

# Each of a word's possible answers, with its features.
Candidates = Callable[[str], Iterable[tuple[Hashable, Sequence[float]]]]


class Evidence:
    """Frequencies of written tokens, on a log scale that starts at 0 for one never seen."""

    def __init__(self, shares: Mapping[str, float]) -> None:
        self.levels = defaultdict(float, {word: math.log1p(share * 2e8) for word, share in shares.items()})
        self.relatives = cache(self._relatives)

    def level(self, word: str) -> float:
        return self.levels.get(word, 0.0)

    def _relatives(self, word: str) -> list[float]:
        """Return a word's level, and how much higher that of each probe on it is."""
        level = self.levels.get
        own, stem = level(word, 0.0), word[:-1] if word.endswith(("ה", "ת")) else word
        probes = [
            *(prefix + word for prefix in PREFIX_PROBES),
            *(word + suffix for suffix in SUFFIX_PROBES),
            *(stem + suffix for suffix in ("ה", "ות", "ימ")),
            *(prefix + word[1:] for prefix in ("", "י", "ת", "ל", "מ", "ה", "ב")),
            "ל" + word[:-1] + "ו" + word[-1:],
        ]
        return [own, *[level(probe, 0.0) - own for probe in probes]]


def _ranked(
    words: Sequence[str], candidates: Candidates, answers: Mapping[str, Counter], categories: list[int], trees: int
) -> Iterator[Counter]:
    """Yield each word's answers with their probabilities. A word with known `answers` is ranked by a model
    that has not seen it."""
    options, table = [], []
    for word in words:
        found = list(candidates(word))
        options.append([answer for answer, _ in found])
        table.append(np.array([features for _, features in found], dtype=np.float32))
    features = np.concatenate([rows for rows in table if len(rows)])
    sizes = [len(rows) for rows in options]
    folds = np.repeat([at % FOLDS if word in answers else -1 for at, word in enumerate(words)], sizes)
    right = np.array(
        [
            word in answers and answers[word][answer] >= 0.3 * answers[word].total()
            for word, rows in zip(words, options, strict=True)
            for answer in rows
        ]
    )
    chances = np.zeros(len(features))
    for fold in range(-1, FOLDS):
        known = (folds >= 0) & (folds != fold)
        if not known.any() or fold not in folds:  # as with a small treebank
            continue
        model = HistGradientBoostingClassifier(
            max_iter=trees, max_features=0.3, l2_regularization=3, categorical_features=categories, early_stopping=False
        )
        model.set_params(random_state=0).fit(features[known], right[known])
        chances[folds == fold] = model.predict_proba(features[folds == fold])[:, 1]
    for rows, shares in zip(options, np.split(chances, np.cumsum(sizes)[:-1]), strict=True):
        ranked: Counter = Counter()
        for answer, share in zip(rows, shares.tolist(), strict=True):
            ranked[answer] = max(ranked[answer], share)
        yield ranked


def split_column(words: Sequence[str], evidence: Evidence, sentences: Sequence[Sentence], trees: int) -> list[int]:
    """Return the `split` of each word's `Entry`."""

    def candidates(word: str) -> Iterator[tuple[tuple[int, int], list[float]]]:
        whole = evidence.relatives(word)
        letters = [min(abs(ord(letter) - ord("א")), 27) for letter in (word[0], word[1:2] or "-", word[-1])]
        ways = [
            (begin, len(word) - end, word[begin:end])
            for begin in range(min(5, len(word)))
            if word[:begin] in _PREFIXES
            for end in range(max(len(word) - 3, begin + 1), len(word) + 1)
            if word[end:] in _SUFFIXES and (end - begin > 1 or end == len(word))
        ]
        best = max(evidence.level(stem) for _, after, stem in ways if not after)
        for before, after, stem in ways:
            own = evidence.relatives(stem)
            kinds = _PREFIXES[word[:before]], _SUFFIXES[word[len(word) - after :]]
            first = min(abs(ord(stem[0]) - ord("א")), 27)
            numbers = [len(stem), before, after, own[0] - whole[0], own[0] - best, best - whole[0]]
            yield (before, after), [*kinds, first, *letters, *numbers, *own, *whole]

    answers: defaultdict[str, Counter] = defaultdict(Counter)
    for pieces in (pieces for sentence in sentences for pieces in treebank.tokens(sentence, _CONVENTIONS)):
        count = treebank.prefix_count(pieces, _CONVENTIONS)
        answers[plain("".join(pieces))][len("".join(pieces[:count])), len("".join(pieces[count + 1 :]))] += 1
    column = []
    for ranked in _ranked(words, candidates, answers, list(range(6)), trees):
        (before, after), chance = ranked.most_common(1)[0]
        confidence = sum(chance / ranked.total() > step for step in (0.65, 0.9, 0.98))
        column.append(1 + 16 * before + 4 * after + confidence)
    return column


def lemma_guesses(
    words: Sequence[str], tag: str, evidence: Evidence, sentences: Sequence[Sentence], listed: set[str], trees: int
) -> dict[str, str]:
    """Return the lemma of each word as a NOUN, ADJ or VERB. `listed` are a dictionary's lemmas."""
    slots = len(VERB_PATTERNS[0]) if tag == "VERB" else 6
    # A verb's forms follow ש, and a noun's follow ה, which unrelated look-alikes do less.
    probe = "ש" if tag == "VERB" else "ה"

    def candidates(word: str) -> Iterator[tuple[str, list[float]]]:
        found = paradigms(word, tag)
        own = evidence.relatives(word)
        levels = [[evidence.level(form) for form in forms] for _, forms in found]
        probed = [[evidence.level(probe + form) for form in forms] for _, forms in found]
        supports = [
            (sum(plainly) / len(plainly), sum(after) / len(after), min(plainly[:5]), sum(sorted(plainly[:9])[:4]))
            for plainly, after in zip(levels, probed, strict=True)
        ]
        best = [max(column) for column in zip(*supports, strict=True)]
        for (number, forms), plainly, after, support in zip(found, levels, probed, supports, strict=True):
            blanks = [-99.0] * (slots - len(forms))
            yield (
                forms[0],
                [
                    number,
                    forms.index(word),
                    min(abs(ord(word[-1]) - ord("א")), 27),
                    min(abs(ord(word[-2:][0]) - ord("א")), 27),
                    len(forms[0]),
                    forms[0] in listed,
                    word in listed,
                    *support,
                    *(value - most for value, most in zip(support, best, strict=True)),
                    *[level - own[0] for level in plainly + blanks][:9],
                    *[level - evidence.level(probe + word) for level in after + blanks][:9],
                    *own[:13],
                    *evidence.relatives(forms[0])[:13],
                ],
            )

    answers: defaultdict[str, Counter] = defaultdict(Counter)
    for sentence in sentences:
        for word, its_tag, lemma in zip(sentence.words, sentence.tags, sentence.lemmas, strict=True):
            if its_tag == tag:
                answers[plain(normal_form(word))][plain(normal_form(lemma))] += 1
    words = list(dict.fromkeys([*words, *answers]))
    best = (ranked.most_common(1) for ranked in _ranked(words, candidates, answers, [0, 1, 2, 3], trees))
    return {
        with_final_letter(word): with_final_letter(found[0][0] if found and found[0][1] > 0.05 else word)
        for word, found in zip(words, best, strict=True)
    }
