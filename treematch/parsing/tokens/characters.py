"""What each Unicode character is to the tokeniser."""

import unicodedata
from typing import NamedTuple

from cwembed.keys import is_invisible, normal_form

from ...languages import Conventions
from ._words import Kind

LONGEST_FOLD = 3

_LINE_BREAKS = "\n\v\f\x85\u2028\u2029"


class Character(NamedTuple):
    kind: Kind
    letters: str  # what it folds to
    upper: bool = False
    lossy: bool = True  # `letters` fall short of its normal form


def _kind(char: str, segmented: str) -> Kind:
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
        return Kind.SEGMENTED if char in segmented else Kind.LETTER
    return {"Nd": Kind.DIGIT, "So": Kind.EMOJI}.get(category, Kind.SYMBOL)


def describe(char: str, conventions: Conventions) -> Character:
    segmented = conventions.segmented_letters
    kind = _kind(char, segmented)
    if kind < Kind.SYMBOL:
        return Character(kind, char)
    key = normal_form(char)
    folded = "".join(part for part in unicodedata.normalize("NFD", key) if _kind(part, segmented) != Kind.ACCENT)
    # Ligatures and the ellipsis are spelled out; a symbol such as ™ would only stick to its neighbour.
    longest = LONGEST_FOLD if unicodedata.category(char)[0] in "LP" else 1
    kinds = {_kind(part, segmented) for part in folded}
    if len(folded) > longest or len(kinds) != 1 or min(kinds) < Kind.SYMBOL:
        return Character(kind, char)
    plain = folded == key and all(part.isascii() or part in segmented for part in folded)
    return Character(kinds.pop(), folded, char != char.lower(), not plain)


def hashed_as(letter: str, kind: Kind, conventions: Conventions) -> str:
    if kind == Kind.DIGIT:
        return "0"
    return next((ordinary for final, ordinary in map(tuple, conventions.final_forms) if letter == final), letter)
