"""English inflection, agreement and spelling."""

import re
from functools import cache
from itertools import pairwise

from wordfreq import word_frequency

from ...common.rewriting.rules import listed
from ...common.rewriting.words import AUXILIARY, SUBJECT, Word, tidied

NEGATIONS = listed("not, no, never, nobody, nothing, none, neither, nor, without, hardly, nowhere, fail, refuse")
_IRREGULAR_VERBS = """
    arise arose arisen, bear bore borne, beat beat beaten, become became become, begin began begun, bend bent,
    bind bound, bite bit bitten, blow blew blown, break broke broken, bring brought, build built, buy bought,
    catch caught, choose chose chosen, come came come, cost cost, cut cut, deal dealt, dig dug, do did done,
    draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt,
    fight fought, find found, flee fled, fly flew flown, forbid forbade forbidden, forget forgot forgotten,
    forgive forgave forgiven, freeze froze frozen, get got, give gave given, go went gone, grow grew grown,
    hang hung, have had, hear heard, hide hid hidden, hit hit, hold held, hurt hurt, keep kept, know knew known,
    lay laid, lead led, leave left, lend lent, let let, lie lay lain, light lit, lose lost, make made, mean meant,
    meet met, overcome overcame overcome, pay paid, put put, quit quit, read read, rebuild rebuilt, repay repaid,
    ride rode ridden, ring rang rung, rise rose risen, run ran run, say said, see saw seen, seek sought, sell sold,
    send sent, set set, shake shook shaken, shed shed, shoot shot, show showed shown, shrink shrank shrunk,
    shut shut, sing sang sung, sink sank sunk, sit sat, slay slew slain, sleep slept, slide slid,
    speak spoke spoken, spend spent, spin spun, split split, spread spread, stand stood, steal stole stolen,
    stick stuck, strike struck, swear swore sworn, sweep swept, swim swam swum, swing swung, take took taken,
    teach taught, tear tore torn, tell told, think thought, throw threw thrown, understand understood,
    undertake undertook undertaken, uphold upheld, wake woke woken, wear wore worn, weep wept, win won,
    withdraw withdrew withdrawn, write wrote written, be was been"""
_PAST_FORMS = {forms[0]: forms[1:] for forms in map(str.split, listed(_IRREGULAR_VERBS))}
_PLURALS = {"child": "children", "person": "people", "foot": "feet", "tooth": "teeth", "mouse": "mice"}
_OBJECT_FORMS = {"I": "me", "he": "him", "she": "her", "we": "us", "they": "them", "you": "you", "it": "it"}
_UNITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_UNITS += ("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")


def number_words(value: int) -> str:
    for size, name in ((1000, "thousand"), (100, "hundred")):
        if value >= size:
            count, rest = divmod(value, size)
            words = f"{number_words(count)} {name}"
            if not rest:
                return words
            return f"{words} and {number_words(rest)}" if rest < 100 else f"{words} {number_words(rest)}"
    if value < 20:
        return _UNITS[value]
    return _TENS[value // 10 - 2] + (f"-{_UNITS[value % 10]}" if value % 10 else "")


NUMBER_VALUES = {number_words(value): value for value in range(1, 100)}


@cache
def _suffixed(lemma: str, suffix: str) -> str:
    if re.search("[^aeiou]y$", lemma) and suffix != "ing":
        return lemma[:-1] + ("ies" if suffix == "s" else "i" + suffix)
    if suffix == "s":
        return lemma + ("es" if re.search("(s|x|z|ch|sh|[dg]o)$", lemma) else "s")
    if lemma.endswith("e") and not (suffix == "ing" and (lemma.endswith("ee") or lemma == "be")):
        return re.sub("i$", "y", lemma[:-1]) + suffix if suffix == "ing" else lemma[:-1] + suffix
    return max(lemma + suffix, lemma + lemma[-1] + suffix, key=lambda form: word_frequency(form, "en"))


def conjugate(lemma: str, slot: str) -> str:
    """Return a verb's form in a slot: base, s, ing, past or participle."""
    verb, *particles = lemma.split(" ")
    if slot in ("past", "participle"):
        verb = _PAST_FORMS[verb][0 if slot == "past" else -1] if verb in _PAST_FORMS else _suffixed(verb, "ed")
    elif slot != "base":
        verb = {"be": "is", "have": "has"}[verb] if slot == "s" and verb in ("be", "have") else _suffixed(verb, slot)
    return " ".join([verb, *particles])


def slot_of(verb: Word) -> str:
    form, lemma = verb.form.lower().split(" ")[0], verb.lemma.split(" ")[0]
    is_perfect = any(word.lemma in ("have", "be") for word in verb.children("aux", "aux:pass"))
    if form.endswith("ing") and form != lemma:
        return "ing"
    if is_perfect or verb.relation in ("acl", "amod") or verb.child("nsubj:pass") or form == "been":
        return "participle" if form == conjugate(lemma, "participle") else "base"
    if form in (lemma, "am", "are"):
        return "base"
    return "s" if form.endswith("s") and form != "was" else "past"


def is_plural(noun: Word) -> bool:
    if noun.tag == "PRON":
        return noun.lemma in ("we", "they", "you") or noun.form in ("these", "those")
    return (noun.tag == "NOUN" and noun.form.lower() != noun.lemma.lower()) or noun.lemma in ("people", "police")


def finite_word(clause: Word) -> Word:
    return clause.child(*AUXILIARY) or clause


def agree(clause: Word) -> None:
    subject, verb = clause.child(*SUBJECT), finite_word(clause)
    if not subject or verb.tag not in ("VERB", "AUX") or (verb.tag == "AUX" and verb.lemma not in ("be", "do", "have")):
        return
    plural, slot = is_plural(subject) or bool(subject.child("conj")), slot_of(verb)
    if verb.lemma == "be" and slot == "past":
        verb.form = "were" if plural else "was"
    elif verb.lemma == "be" and slot in ("s", "base"):
        verb.form = "am" if subject.lemma == "I" else "are" if plural else "is"
    elif slot in ("s", "base"):
        verb.form = conjugate(verb.lemma, "base" if plural or subject.lemma == "I" else "s")


def inflect(word: Word, lemma: str) -> str | None:
    if word.tag == "PRON":
        return None if lemma not in _OBJECT_FORMS else lemma if word.relation in SUBJECT else _OBJECT_FORMS[lemma]
    if word.tag == "VERB":
        return conjugate(lemma, slot_of(word))
    if word.form.lower() == word.lemma.lower():
        return lemma
    if word.tag == "NOUN":
        form = _PLURALS.get(lemma) or (lemma[:-2] + "en" if lemma.endswith("man") else _suffixed(lemma, "s"))
    else:
        form = _suffixed(lemma, "est" if word.form.endswith("st") else "er")
    return form if word_frequency(form, "en") > 2e-7 else None


def set_case(noun: Word, relation: str) -> Word:
    noun.relation = relation
    if noun.tag == "PRON":
        noun.form = inflect(noun, noun.lemma) or noun.form
    return noun


def preposition(form: str) -> Word:
    return Word(form, "ADP", "case")


def auxiliary(lemma: str, slot: str, relation: str = "aux") -> Word:
    return Word(conjugate(lemma, slot), "AUX", relation, lemma)


def spell(words: list[Word]) -> str:
    pieces = []
    for word, after in pairwise(words):
        form = word.form
        if form in ("a", "an") and after.form[:1].islower():
            form = "an" if re.match("[aeio]|u(?!ni|s[eu])|hour|honest", after.form) else "a"
        pieces += [form, "" if word.is_prefix or after.is_suffix else " "]
    text = tidied("".join(pieces).rstrip() + words[-1].form)
    return text[:1].upper() + text[1:]
