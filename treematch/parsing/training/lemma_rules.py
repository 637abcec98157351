"""Compiles known lemmas into rules for word endings, and the exceptions to them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from cwembed.storage import Arrays

from ..stages import MAX_ENDING, Scope, rule_key
from ..tokens import Tokenizer

Edit = tuple[int, str]  # how many letters to cut from the end, and what to add
_NO_EDIT = (0, "")
_FEWEST_FOR_A_RULE = 3


def _edit(word: str, lemma: str) -> Edit:
    shared = next((at for at, letter in enumerate(word) if lemma[at : at + 1] != letter), len(word))
    return len(word) - shared, lemma[shared:]


def _is_plain(word: str, lemma: str) -> bool:
    """Tell whether the kernel's letters are this word's characters, and the edit fits the format."""
    return len(word) < 256 and "\n" not in lemma and not any(map(str.isdigit, word))


def _endings(word: str) -> list[str]:
    """Return the endings that rules are filed under, longest first."""
    return [word[-length:] for length in range(min(len(word) - 2, MAX_ENDING), 0, -1)]


def _by_ending(word: str, fine_tag: int, rules: Mapping[tuple[str, int], Edit]) -> Edit:
    return next((rules[ending, fine_tag] for ending in _endings(word) if (ending, fine_tag) in rules), _NO_EDIT)


def _ending_rules(edits: Mapping[tuple[str, int], Edit]) -> dict[tuple[str, int], Edit]:
    votes: defaultdict[tuple[str, int], Counter[Edit]] = defaultdict(Counter)
    for (word, fine_tag), edit in edits.items():
        for ending in _endings(word):
            votes[ending, fine_tag][edit if edit[0] <= len(ending) else _NO_EDIT] += 1
    return {key: counts.most_common(1)[0][0] for key, counts in votes.items() if counts.total() >= _FEWEST_FOR_A_RULE}


def compile_rules(
    seen: Iterable[tuple[str, int, str]],
    tag_of: Sequence[int],
    dictionary: Mapping[tuple[str, int], str],
    tokenizer: Tokenizer,
) -> Arrays:
    """`seen` has (word, fine tag, lemma) from a treebank; `dictionary` maps (word, tag) to a lemma."""
    by_fine_tag, by_tag = (
        {},
        {key: _edit(key[0], lemma) for key, lemma in dictionary.items() if _is_plain(key[0], lemma)},
    )
    for (word, fine_tag, lemma), _ in reversed(Counter(seen).most_common()):
        if _is_plain(word, lemma):
            by_fine_tag[word, fine_tag] = by_tag[word, tag_of[fine_tag]] = _edit(word, lemma)
    by_ending = _ending_rules(by_fine_tag)
    kin = {tag: [fine for fine, other in enumerate(tag_of) if other == tag] for tag in tag_of}
    rules = [
        *((Scope.ENDING_AND_FINE_TAG, *key, edit) for key, edit in by_ending.items()),
        *(
            (Scope.WORD_AND_TAG, word, tag, edit)
            for (word, tag), edit in by_tag.items()
            if any(_by_ending(word, fine_tag, by_ending) != edit for fine_tag in kin.get(tag, ()))
        ),
        *(
            (Scope.WORD_AND_FINE_TAG, word, fine_tag, edit)
            for (word, fine_tag), edit in by_fine_tag.items()
            if by_tag[word, tag_of[fine_tag]] != edit
        ),
    ]
    forms = tokenizer.hashes([rule[1] for rule in rules]).tolist()
    keys = [rule_key(scope, form, tag) for (scope, _, tag, _), form in zip(rules, forms, strict=True)]
    additions: dict[str, int] = {}
    added = [additions.setdefault(edit[1], len(additions)) for *_, edit in rules]
    return {
        "keys": np.array(keys, dtype=np.uint32),
        "cuts": np.array([edit[0] for *_, edit in rules], dtype=np.uint8),
        "added": np.array(added, dtype=np.int32),
        "additions": np.frombuffer("".join(text + "\n" for text in additions).encode(), dtype=np.uint8),
    }
