"""The one normal form under which words are looked up."""

import re
import unicodedata

NUMBER_KEY = "<number>"

_NUMBER = re.compile(r"[+-]?[.,]?\d+(?:[.,:/-]\d+)*")
_SAME_MARK = {
    **dict.fromkeys("‘’‚‛′‵ʼʹ`´׳‹›", "'"),
    **dict.fromkeys("“”„‟″‶ʺ״«»", '"'),
    **dict.fromkeys("‐‑‒–—―−־", "-"),
}


def is_invisible(char: str) -> bool:
    """Tell whether a character is a direction mark, joiner, variation selector or Hebrew point."""
    category = unicodedata.category(char)
    if category == "Mn":
        return "\u0591" <= char <= "\u05c7" or "\ufe00" <= char <= "\ufe0f" or char in "\u034f\ufb1e"
    return category == "Cf"


class _Replacements(dict[int, str]):
    """A `str.translate` table that fills itself, since few of Unicode's characters ever turn up."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        parts = _SAME_MARK.get(char) or unicodedata.normalize("NFKD", char)
        self[code] = "".join(_SAME_MARK.get(part, part) for part in parts if not is_invisible(part))
        return self[code]


_REPLACEMENTS = _Replacements()


def normal_form(word: str, *, lowercase: bool = True, fold_numbers: bool = False) -> str:
    """Return the key that all spellings of `word` share.

    Unicode forms, quotes and dashes are unified; Hebrew vowel points and invisible marks are dropped.
    With `fold_numbers`, every number becomes `NUMBER_KEY`.
    """
    key = word.replace("`", "'") if word.isascii() else unicodedata.normalize("NFC", word.translate(_REPLACEMENTS))
    key = key.replace("''", '"')
    if fold_numbers and _NUMBER.fullmatch(key):
        return NUMBER_KEY
    return key.lower() if lowercase else key
