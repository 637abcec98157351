"""The twin of alignment/_sounds.pxd."""

from functools import cache
from math import inf

LONGEST = 24
SILENT = "-"


def sounds_of(form, spelling):
    table = {letter: set(entry.split("=")[1]) for entry in spelling.sounds for letter in entry.split("=")[0]}
    optional = spelling.optional_letters + ".'\"-"
    return [table.get(letter, {SILENT} if letter in optional else set()) for letter in form]


def shared_consonants(ours, theirs):
    @cache
    def best(i, j):
        ways = [0 if i == j == 0 else -inf]
        if i and j and ours[i - 1] & theirs[j - 1] - {SILENT}:
            ways += [best(i - 1, j - 1) + 1, best(i - 1, j), best(i, j - 1)]
        if i and SILENT in ours[i - 1]:
            ways.append(best(i - 1, j))
        if j and SILENT in theirs[j - 1]:
            ways.append(best(i, j - 1))
        return max(ways)

    return best(len(ours), len(theirs))


def is_transcription(word, other, spelling):
    if other.has("NUMBER") or not (word.has("CONTENT") and other.has("CONTENT")):
        return False
    forms = [word.form]
    if word.form[0] in spelling.prefix_letters:
        forms.append(word.form[1:])
    if word.before and word.before.piece_count > 1 and len(word.before.form) == 1:
        forms.append(word.before.form + word.form)
    most = max(shared_consonants(sounds_of(form, spelling), sounds_of(other.form, spelling)) for form in forms)
    is_name = other.has("NAME") or other.shape == "capitalized"
    return max(len(word.form), len(other.form)) <= LONGEST and most >= (2 if is_name else 4)
