"""The twin of analysis/facts/_items.pyx: a text as runs of letters, runs of digits and symbols."""

import math
from dataclasses import dataclass, field

from plain_analysis import CAPITALS, Word

EXACT_DIGITS = 15


@dataclass(eq=False)
class Item:
    letters: str  # of the first piece that it covers
    category: str
    word: Word
    first: int  # the pieces that it covers
    last: int
    literal: str | None = None  # None once a rule has joined several words
    tag: str | None = None
    capitals: int = 0
    touches: bool = False
    continues: bool = False
    is_asked: bool = False
    values: dict = field(default_factory=dict)
    counted: int = -1
    made_in: str | None = None


def category_of(letter):
    return "word" if letter.isalpha() else "digits" if letter.isdecimal() else "symbol"


def is_raised(letter):
    return letter == "⁻" or (letter.isdigit() and not letter.isdecimal())


def runs_of(form, raised):
    """Yield the start and end of each. A raised digit starts a new one."""
    start = 0
    for end in range(1, len(form) + 1):
        category = category_of(form[start])
        goes_on = end < len(form) and category == category_of(form[end]) != "symbol"
        if not goes_on or (end in raised and end - 1 not in raised):
            yield start, end
            start = end


def split_word(word, original, prefix_letters, pieces):
    def add(letters, category):
        pieces.append(Item(letters, category, word, len(pieces), len(pieces), letters, word.tag))
        return pieces[-1]

    written = original[word.start : word.end]
    is_parallel = word.shape != "lower" and len(written) == len(word.form)
    raised = {at - word.start for at, letter in enumerate(original) if is_parallel and is_raised(letter)}
    for start, end in runs_of(word.form, raised):
        letters, touches = word.form[start:end], start > 0 or bool(word.before and word.before.touches_next)
        if touches and start in raised and start - 1 not in raised and pieces[-1].category == "digits":
            add("^", "symbol")
        previous, item = pieces[-1], add(letters, category_of(letters[0]))
        item.touches = touches
        if item.category == "digits":
            item.values = {"value": float(letters) if len(letters) <= EXACT_DIGITS else math.nan}
        if item.category == previous.category == "word" and (word.is_abjad or letters == word.form):
            follows_prefix = previous.word is not word and word.before.form in tuple(prefix_letters)
            item.continues = touches or follows_prefix
        if is_parallel:
            item.capitals = sum(letter.isupper() << at for at, letter in enumerate(written[start:end][:32]))
        elif item.category == "word" and word.shape in CAPITALS:
            item.capitals = 1


def split(text, original, language):
    pieces = [Item("", "start", text[0], 0, 0)]
    for word in text:
        split_word(word, original, language.spelling.prefix_letters, pieces)
    pieces.append(Item("", "end", text[-1], len(pieces), len(pieces)))
    is_asked = False
    for piece, following in zip(reversed(pieces), reversed([*pieces[1:], pieces[-1]]), strict=True):
        if piece.word.form == "?" or (piece.word.form == "." and not following.touches):
            is_asked = piece.word.form == "?"
        piece.is_asked = is_asked
    return pieces
