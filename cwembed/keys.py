"""The one normal form under which words are looked up."""

import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

NUMBER_KEY = "<number>"

_LONGEST_PART = 1000
_NUMBER = re.compile(r"[+-]?[.,]?\d+(?:[.,:/-]\d+)*")
_MARKS = json.loads(Path(__file__).with_name("marks.json").read_bytes())
_SAME_MARK = {variant: mark for mark, variants in _MARKS["same"].items() for variant in variants}


def is_invisible(char: str) -> bool:
    """Tell whether a character is a direction mark, joiner, variation selector or optional vowel point."""
    category = unicodedata.category(char)
    if category == "Mn":
        return any(first <= char <= last for first, last in _MARKS["invisible"].values())
    return category == "Cf"


class _Replacements(dict[int, str]):
    """A `str.translate` table that fills itself, since few of Unicode's characters ever turn up."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        parts = _SAME_MARK.get(char) or unicodedata.normalize("NFKD", char)
        self[code] = "".join(_SAME_MARK.get(part, part) for part in parts if not is_invisible(part))
        return self[code]


_REPLACEMENTS = _Replacements()


def _composed(word: str) -> str:
    """Marks are sorted in quadratic time, so what is far too long for a word is taken in parts."""
    if len(word) <= _LONGEST_PART:
        return unicodedata.normalize("NFC", word)
    return "".join(_composed(word[start : start + _LONGEST_PART]) for start in range(0, len(word), _LONGEST_PART))


def normal_form(word: str, *, lowercase: bool = True, fold_numbers: bool = False) -> str:
    """Return the key that all spellings of `word` share.

    Unicode forms, quotes and dashes are unified; optional vowel points and invisible marks are dropped.
    With `fold_numbers`, every number becomes `NUMBER_KEY`.
    """
    key = word.replace("`", "'") if word.isascii() else _composed(word.translate(_REPLACEMENTS))
    key = key.replace("''", '"')
    if fold_numbers and _NUMBER.fullmatch(key):
        return NUMBER_KEY
    return key.lower() if lowercase else key


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)


def are_keys(words: Sequence[str], key: Callable[[str], str]) -> bool:
    """Tell quickly whether each word is its own `key`, a `normal_form`. It may say no though they are."""
    joined = "\n".join(words)
    is_composed = "''" not in joined and unicodedata.is_normalized("NFC", joined)
    counts = np.bincount(code_points(joined))  # quicker than a set
    return is_composed and all(key(char) == char for char in map(chr, counts.nonzero()[0].tolist()))
