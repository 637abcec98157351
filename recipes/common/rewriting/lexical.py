"""Rules for any language that replace words and numbers."""

import re

from .rules import DIFFERENT, PARAPHRASE, Kit, rule, text_rule
from .words import Word

OPEN_CLASSES = ("NOUN", "VERB", "ADJ", "ADV")


def _is_free(word: Word) -> bool:
    """Tell whether a word stands by itself, outside names and fixed expressions."""
    return word.relation not in ("fixed", "flat") and not any(
        child.relation in ("fixed", "flat") or (child.is_suffix and child.tag == "PRON") for child in word.children()
    )


def _replace(word: Word, relation: str, kit: Kit, patience: int = 12) -> bool:
    particle = word.child("compound:prt")
    lemma = f"{word.lemma} {particle.lemma}" if particle else word.lemma
    options = kit.thesaurus.options(relation, word.tag, lemma)
    if not options or not _is_free(word):
        return False
    other = kit.random.choice(options)
    if {lemma, other} & kit.profile.irreplaceable_verbs:
        return False
    if {lemma, other} & kit.profile.light_verbs and (word.child("xcomp") or not word.child("obj")):
        return False
    # An antonym beside its opposite, as in "men and women", may leave the meaning as it was.
    if other in word.head.lemmas() or not kit.is_fresh(relation + lemma, patience):
        return False
    form = kit.profile.inflect(word, other)
    if not form or form == word.form:
        return False
    word.drop("compound:prt")
    return word.become(form, other)


@rule(PARAPHRASE, "synonym", 22, *OPEN_CLASSES)
def synonym(word: Word, kit: Kit) -> bool:
    return _replace(word, "synonym", kit, 25)


@rule(PARAPHRASE, "synonyms", 9, "TOP")
def several_synonyms(sentence: Word, kit: Kit) -> bool:
    words = [word for word in sentence.phrase() if word.tag in OPEN_CLASSES]
    words = [word for word in words if kit.thesaurus.options("synonym", word.tag, word.lemma)]
    if len(words) < 3:
        return False
    return sum(_replace(word, "synonym", kit, 40) for word in kit.random.sample(words, min(len(words), 4))) > 0


@rule(DIFFERENT, "antonym", 12, *OPEN_CLASSES)
def antonym(word: Word, kit: Kit) -> bool:
    return _replace(word, "antonym", kit)


@rule(DIFFERENT, "rival", 9, *OPEN_CLASSES)
def rival(word: Word, kit: Kit) -> bool:
    return _replace(word, "rival", kit, 6)


@rule(DIFFERENT, "antonym", 3, "ADP", "SCONJ", "DET", "PRON")
def opposed_function_word(word: Word, kit: Kit) -> bool:
    options = [w for kind in ("antonym", "rival") for w in kit.thesaurus.options(kind, "FUNCTION", word.lemma)]
    if not options or not _is_free(word) or word.head.is_suffix or not kit.is_fresh("opposed" + word.lemma, 8):
        return False
    word.become(kit.pick(*options))
    word.is_prefix = word.is_prefix and len(word.form) == 1
    return True


@rule(DIFFERENT, "unrelated", 5, "NOUN", "VERB", "ADJ")
def unrelated_word(word: Word, kit: Kit) -> bool:
    other = kit.random.choice(kit.by_role.get((word.tag, word.relation)) or [word]).lemma
    is_vague = max(len(kit.by_lemma[word.lemma]), len(kit.by_lemma[other])) > len(kit.sentences) / 150
    if is_vague or other == word.lemma or (word.lemma, other) in kit.thesaurus.alike or not _is_free(word):
        return False
    form = kit.profile.inflect(word, other)
    return bool(form) and word.become(str(form), other)


@rule(DIFFERENT, "name", 9, "PROPN")
def other_name(word: Word, kit: Kit) -> bool:
    if kit.thesaurus.options("rival", "PROPN", word.lemma) and kit.chance(0.8):
        return _replace(word, "rival", kit)
    if word.relation in ("flat", "compound") or word.child("compound", "det", "amod"):
        return False
    other = kit.random.choice(kit.by_role.get((word.tag, word.relation)) or [word])
    is_same = other.lemma in word.lemmas() or (word.lemma.lower(), other.lemma.lower()) in kit.thesaurus.alike
    if (
        is_same
        or word.form.islower()
        or other.form.islower()
        or other.child("compound", "det", "amod")
        or not kit.is_fresh("name" + word.lemma)
    ):
        return False
    word.drop("flat").add_after(*(part.copy() for part in other.children("flat")))
    return word.become(other.form, other.lemma)


def _value(word: Word, kit: Kit) -> int | None:
    if re.fullmatch(r"[1-9]\d*(,\d{3})*", word.form):
        return int(word.form.replace(",", ""))
    is_whole = word.head.tag != "NUM" and not any(child.tag == "NUM" for child in word.children())
    value = kit.profile.number_value(word.form.lower()) if is_whole else None
    return None if value == 1 and word.relation != "nummod" else value


def _is_year(word: Word) -> bool:
    return bool(re.fullmatch(r"1\d{3}|20\d\d", word.form))


@rule(DIFFERENT, "number", 11, "NUM")
def other_number(word: Word, kit: Kit) -> bool:
    if (value := _value(word, kit)) is None:
        digits = [at for at, char in enumerate(word.form) if char.isdigit()]
        if not digits:
            return False
        at = kit.random.choice(digits)
        return word.become(word.form[:at] + kit.pick(*"123456789".replace(word.form[at], "")) + word.form[at + 1 :])
    step = kit.random.randint(1, 9)
    options = [value + 1, value - 1, value + step, value + 10 * step, int(str(value)[:-2] + str(value)[:-3:-1])]
    if _is_year(word):
        return word.become(str(kit.random.choice([other for other in options if other != value])))
    options += [value * 10, value // 10, value * 2, value * 3, value % 10 * 10, value * 100]
    other = kit.random.choice([other for other in options if other not in (0, value)])
    in_words = other < 10**6 and len(str(other).rstrip("0")) <= 2 and kit.chance(0.2 if word.form.isdigit() else 0.7)
    return word.become(kit.pick(*kit.profile.number_spellings(other) if in_words else (f"{other:,}", str(other))))


@rule(PARAPHRASE, "numeral", 8, "NUM")
def numeral(word: Word, kit: Kit) -> bool:
    if not (value := _value(word, kit)) or _is_year(word):
        return False
    spellings = [f"{value:,}", str(value)]
    if value < 10**6 and len(str(value).rstrip("0")) <= 3 and word.form[0].isdigit():
        spellings += kit.profile.number_spellings(value)
    spellings = [spelling for spelling in spellings if spelling != word.form.lower()]
    return bool(spellings) and word.become(kit.pick(*spellings))


@text_rule(PARAPHRASE, "punctuation", 1)
def punctuation(text: str, kit: Kit) -> str:
    if ", " in text and kit.chance(0.5):
        return text.replace(", ", " ")
    return text.removesuffix(".") if text[-1] in ".?" else text.removesuffix("!") + "."
