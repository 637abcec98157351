"""Hebrew inflection in unpointed spelling, as patterns in which digits stand for a root's letters.

Final letters are written in their plain forms throughout.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

WORD = re.compile("[א-ת]+(?:['\"][א-ת]+)*'?")
_PLAIN = str.maketrans("ךםןףץ", "כמנפצ")
_FINAL = dict(zip("כמנפצ", "ךםןףץ", strict=True))

# The past (which is the lemma), the past before a consonant, the present, the future after its first
# letter, the same before a vowel, and the infinitive after its ל.
_VERBS = """
    123 123 1ו23 12ו3 123 12ו3
    123 123 1ו23 123 123 12ו3
    123 123 123 123 123 12ו3
    12ה 12י 1ו2ה 12ה 12 12ות
    12 12 12 1ו2 1ו2 1ו2
    12 12 12 1י2 1י2 1י2
    י12 י12 יו12 12 12 12ת
    י12 י12 יו12 י12 י12 12ת
    נ12 נ12 נו12 י1ו2 י12 י1ו2
    נ12 נ12 נו12 י12 י12 נ1ו2
    נ123 נ123 נ123 י123 י123 הי123
    נ12ה נ12י נ12ה י12ה י12 הי12ות
    נו12 נו12 נו12 יוו12 יוו12 היוו12
    ני12 ני12 ני12 ינ12 ינ12 הינ12
    1י23 1י23 מ123 123 123 123
    1י2ה 1י2י מ12ה 12ה 12 12ות
    1234 1234 מ1234 1234 1234 1234
    1ו23 1ו23 מ1ו23 1ו23 1ו23 -
    1ו2ה 1ו2י מ1ו2ה 1ו2ה 1ו2 -
    1ו234 1ו234 מ1ו234 1ו234 1ו234 -
    ה12י3 ה123 מ12י3 12י3 12י3 ה12י3
    ה1י2 ה12 מ1י2 1י2 1י2 ה1י2
    ה12ה ה12י מ12ה 12ה 12 ה12ות
    הו123 הו123 מו123 ו123 ו123 -
    הו12 הו12 מו12 ו12 ו12 -
    הו12ה הו12י מו12ה ו12ה ו12 -
"""
_REFLEXIVE_STARTS = ["ת1", "שת", "סת", "צט", "זד"]
_REFLEXIVE_ENDS = [("23", "23", "23", "23"), ("234", "234", "234", "234"), ("2ה", "2י", "2", "2ות")]

# Endings of the lemma and of its other forms.
_NOUNS = [
    ("", "ים", "י"),
    ("", "ות", "ותי"),
    ("", "יים", "י"),
    ("ה", "ות", "ת", "ותי"),
    ("ה", "ים", "ת", "י"),
    ("ה", "ים", "י"),
    ("ה", "ות"),
    ("ה", "אות", "ת"),
    ("ת", "ות", "ותי"),
    ("ות", "ויות", "ויותי"),
    ("ייה", "יות", "יית"),
    ("י", "ים", "יים"),
    ("", "ות", "ית", "יות"),
]
_ADJECTIVES = [
    ("", "ים", "ה", "ות", "י", "ת"),
    ("י", "יים", "ית", "יות", "ים", "ייה"),
    ("ה", "ים", "ות", "י", "ית"),
]


class Paradigm(NamedTuple):
    number: int
    forms: tuple[str, ...]  # the lemma first; they may repeat


def plain(word: str) -> str:
    return word.translate(_PLAIN)


def with_final_letter(word: str) -> str:
    return word[:-1] + _FINAL.get(word[-1], word[-1])


def _verb_patterns(past: str, closed: str, present: str, future: str, opened: str, infinitive: str) -> list[str]:
    weak = past.endswith("ה")
    past_stem, present_stem = (past[:-1], present[:-1]) if weak else (past, present)
    return [
        past,
        past_stem + ("תה" if weak else "ה"),
        past_stem + "ו",
        present,
        present_stem + "ימ",
        "ל" + infinitive,
        "י" + future,
        "ת" + future,
        "י" + opened + "ו",
        *(closed + ending for ending in ("תי", "נו", "ת", "תמ")),
        closed.removesuffix("נ") + "נו",
        present_stem + "ות",
        present_stem + "ה",
        present_stem + ("ית" if weak else "ת"),
        "נ" + future,
        "א" + future,
        "ת" + opened + "ו",
        "ת" + opened + "י",
    ]


def _verb_stems() -> Iterator[list[str]]:
    yield from (line.split() for line in _VERBS.strip().splitlines())
    for start in _REFLEXIVE_STARTS:
        for end, closed, opened, infinitive in _REFLEXIVE_ENDS:
            stem = start + end
            yield ["ה" + stem, "ה" + start + closed, "מ" + stem, stem, start + opened, "ה" + start + infinitive]


VERB_PATTERNS = [_verb_patterns(*stems) for stems in _verb_stems()]


@cache
def _patterns_by_letters(length: int) -> dict[tuple[int, ...], dict[str, list[tuple[int, str]]]]:
    """Index the verb patterns of one length by where their own letters are, and then by those letters."""
    index: dict = defaultdict(lambda: defaultdict(list))
    for number, patterns in enumerate(VERB_PATTERNS):
        for pattern in dict.fromkeys(patterns):
            if len(pattern) == length:
                places = tuple(at for at, letter in enumerate(pattern) if not letter.isdigit())
                index[places]["".join(pattern[at] for at in places)].append((number, pattern))
    return index


def _verb_paradigms(word: str) -> Iterator[Paradigm]:
    for places, by_letters in _patterns_by_letters(len(word)).items():
        for number, pattern in by_letters.get("".join(word[at] for at in places), ()):
            root = {ord(digit): letter for digit, letter in zip(pattern, word, strict=True) if digit.isdigit()}
            yield Paradigm(number, tuple(" ".join(VERB_PATTERNS[number]).translate(root).split()))


def paradigms(word: str, tag: str) -> list[Paradigm]:
    """Return every paradigm of a NOUN, ADJ or VERB that has a place for `word`, written plainly."""
    if tag == "VERB":
        return list(dict.fromkeys(_verb_paradigms(word)))
    return [
        Paradigm(number, tuple(word[: len(word) - len(ending)] + plain(other) for other in endings))
        for number, endings in enumerate(_NOUNS if tag == "NOUN" else _ADJECTIVES)
        for ending in map(plain, endings)
        if word.endswith(ending) and len(word) - len(ending) >= 2
    ]
