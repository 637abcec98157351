"""What each Unicode character is to the tokeniser."""

import unicodedata

from cwembed.keys import is_invisible, normal_form

from ._words import Kind

LONGEST_FOLD = 3

_LINE_BREAKS = "\n\v\f\x85\u2028\u2029"


def _is_hebrew(char: str) -> bool:
    return "א" <= char <= "ײ"


def _kind(char: str) -> Kind:
    category = unicodedata.category(char)
    if char in _LINE_BREAKS:
        return Kind.LINE_BREAK
    if char.isspace() or category == "Cc":
        return Kind.SPACE
    if "\U000e0020" <= char <= "\U000e007f":  # these spell out a flag
        return Kind.POINT
    if is_invisible(char):
        return Kind.INVISIBLE if category == "Cf" else Kind.POINT
    if category[0] == "M" or "\U0001f3fb" <= char <= "\U0001f3ff":  # skin tones
        return Kind.ACCENT
    if category[0] == "L":
        return Kind.HEBREW if _is_hebrew(char) else Kind.LETTER
    return {"Nd": Kind.DIGIT, "So": Kind.EMOJI}.get(category, Kind.SYMBOL)


def describe(code: int) -> tuple[Kind, str, bool, bool]:
    """Return a character's kind, the letters that it folds to, whether it is a capital, and whether
    those letters fall short of its normal form."""
    char = chr(code)
    kind = _kind(char)
    if kind < Kind.SYMBOL:
        return kind, char, False, True
    key = normal_form(char)
    folded = "".join(part for part in unicodedata.normalize("NFD", key) if _kind(part) != Kind.ACCENT)
    # Ligatures and the ellipsis are spelled out; a symbol such as ™ would only stick to its neighbour.
    longest = LONGEST_FOLD if unicodedata.category(char)[0] in "LP" else 1
    kinds = {_kind(part) for part in folded}
    if len(folded) > longest or len(kinds) != 1 or min(kinds) < Kind.SYMBOL:
        return kind, char, False, True
    plain = folded == key and all(part.isascii() or _is_hebrew(part) for part in folded)
    return kinds.pop(), folded, char != char.lower(), not plain
