"""Hebrew inflection, agreement, numbers and spelling."""

import re
from itertools import pairwise

from ...common.rewriting.rules import listed
from ...common.rewriting.words import SUBJECT, Word, tidied
from ..forms import commonness, forms

NEGATIONS = listed("לא, אין, אינו, אי, בלי, ללא, מבלי, אף, שום, כלום, מעולם, בלתי, סירב, אל, טרם")
# Places in a verb's forms, for a masculine, a feminine and a plural subject.
TENSES = {"past": (0, 1, 2), "present": (3, 16, 4), "future": (6, 7, 8)}
INFINITIVE = 5
_OTHER_FEMININE_PRESENT, _FEMININE_PLURAL_PRESENT = 15, 14
_IRREGULAR = listed("יש, אין, היה, יכול")
_PREFIXES = listed("ו, ב, ל, כ, מ, ש, ה, כש")
_FEMININE = listed("עיר, ארץ, דרך, אש, רוח, אבן, יד, עין, אם, ישראל, סין, איראן, ספרד, מצרים, יפן, ירדן, מרי, רחל")
_MASCULINE = listed("בית, צוות, לילה, מוות, שירות, משה, מחנה, שדה, מורה, מבנה, חוזה, מקרה, מעשה, מטה")

_FEMININE_UNITS = ("אחת", "שתיים", "שלוש", "ארבע", "חמש", "שש", "שבע", "שמונה", "תשע", "עשר")
_MASCULINE_UNITS = ("אחד", "שניים", "שלושה", "ארבעה", "חמישה", "שישה", "שבעה", "שמונה", "תשעה", "עשרה")
_TENS = ("עשרים", "שלושים", "ארבעים", "חמישים", "שישים", "שבעים", "שמונים", "תשעים")
_THOUSANDS = ("שלושת", "ארבעת", "חמשת", "ששת", "שבעת", "שמונת", "תשעת", "עשרת")


def _number_parts(value: int, units: tuple[str, ...]) -> list[str]:
    if value >= 1000:
        count, rest = divmod(value, 1000)
        few = ("אלף", "אלפיים", *(f"{word} אלפים" for word in _THOUSANDS))
        first = few[count - 1] if count <= 10 else f"{_number_words(count, _MASCULINE_UNITS)} אלף"
    elif value >= 100:
        count, rest = divmod(value, 100)
        first = ("מאה", "מאתיים")[count - 1] if count <= 2 else f"{_FEMININE_UNITS[count - 1]} מאות"
    elif value >= 20:
        first, rest = _TENS[value // 10 - 2], value % 10
    elif value > 10:
        return [f"{units[value - 11].replace('יים', 'ים')} {'עשר' if units is _MASCULINE_UNITS else 'עשרה'}"]
    else:
        return [units[value - 1]]
    return [first, *_number_parts(rest, units)] if rest else [first]


def _number_words(value: int, units: tuple[str, ...]) -> str:
    *others, last = _number_parts(value, units)
    return " ".join([*others, "ו" + last]) if others else last


def number_spellings(value: int) -> list[str]:
    if value == 2:
        return ["שני", "שתי"]
    return [_number_words(value, units) for units in (_MASCULINE_UNITS, _FEMININE_UNITS)]


NUMBER_VALUES = {words: value for value in (*range(1, 101), 200) for words in number_spellings(value)}
NUMBER_VALUES |= {"שניים": 2, "שתיים": 2} | {word: value for value, word in enumerate(_THOUSANDS, 3)}


def place_of(verb: Word) -> int | None:
    """Return which of its lemma's forms a verb has."""
    known = forms(verb.lemma, "VERB")
    return known.index(verb.form) if verb.form in known and len(known) > 1 and verb.lemma not in _IRREGULAR else None


def tense_of(verb: Word) -> str | None:
    """Return the tense of a verb in the third person."""
    place = place_of(verb)
    if place in (_OTHER_FEMININE_PRESENT, _FEMININE_PLURAL_PRESENT):
        return "present"
    return next((tense for tense, places in TENSES.items() if place in places), None)


def verb_form(lemma: str, place: int) -> str | None:
    known = forms(lemma, "VERB")
    places = (_OTHER_FEMININE_PRESENT, 16) if place in (_OTHER_FEMININE_PRESENT, 16) else (place,)
    form = max((known[at] for at in places), key=commonness) if len(known) > 1 else ""
    return form if form and "-" not in form and commonness(form) > 1.5 else None


def is_plural(noun: Word) -> bool:
    return noun.form in ("הם", "הן") or (noun.form != noun.lemma and noun.form.endswith(("ים", "ות", "י")))


def person_of(noun: Word) -> int:
    """Guess 0 for masculine, 1 for feminine and 2 for plural."""
    if is_plural(noun) or noun.child("conj"):
        return 2
    has_ending = noun.lemma.endswith(("ה", "ת")) and noun.lemma not in _MASCULINE
    return int(has_ending or noun.lemma in _FEMININE or noun.form == "היא")


def is_definite(noun: Word) -> bool:
    inner = noun.child("compound")
    has_owner = any(word.is_suffix for word in noun.children("nmod:poss"))
    return noun.tag == "PROPN" or noun.marker("det") == "ה" or has_owner or bool(inner and is_definite(inner))


def marker(form: str) -> Word:
    return Word(form, "ADP", "case")


def agree(clause: Word) -> None:
    subject, thing = clause.child(*SUBJECT), clause.child("obj")
    if subject and clause.tag == "VERB" and (tense := tense_of(clause)):
        clause.form = verb_form(clause.lemma, TENSES[tense][person_of(subject)]) or clause.form
    if thing and thing.tag != "PRON" and thing.marker() in ("", "את"):
        thing.drop("case")
        if is_definite(thing):
            thing.add_first(marker("את"))


def construct(form: str) -> str:
    return re.sub("יי?ם$", "י", re.sub("ה$", "ת", form))


def inflect(word: Word, lemma: str) -> str | None:
    if word.tag == "PRON":
        return None
    if word.tag == "VERB":
        return None if (place := place_of(word)) is None else verb_form(lemma, place)
    if word.tag not in ("NOUN", "ADJ"):
        return lemma
    if word.form == word.lemma or (word.tag == "NOUN" and not is_plural(word)):
        form = lemma
    elif " " in lemma:
        return None
    elif word.tag == "NOUN":
        form = forms(lemma, "NOUN")[:2][-1]
    else:
        endings = next((group for group in (("ים",), ("ות",), ("ה", "ת")) if word.form.endswith(group)), ())
        form = max((f for f in forms(lemma, "ADJ")[1:] if f.endswith(endings)), key=commonness, default="")
    form = construct(form) if word.tag == "NOUN" and word.child("compound") else form
    return form if form and commonness(form) > 2 else None


def spell(words: list[Word]) -> str:
    pieces = []
    for before, (word, after) in zip([words[-1], *words], pairwise(words), strict=False):
        if word.form == "ה" and word.tag == "DET" and before.form in ("ב", "ל", "כ"):
            continue  # the article is not written after these
        if not word.is_suffix and (word.is_prefix or word.form in _PREFIXES):
            pieces += [word.form, "-" if after.form[:1].isascii() and after.form[:1].isalnum() else ""]
        else:
            pieces += [word.form, "" if after.is_suffix else " "]
    return tidied("".join(pieces).rstrip() + words[-1].form)
