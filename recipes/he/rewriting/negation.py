"""Hebrew rules that add or remove a negation, and those that only spell it differently."""

from ...common.rewriting.rules import DIFFERENT, PARAPHRASE, Kit, rule, substitution_rule
from ...common.rewriting.words import SUBJECT, Word
from .inflection import INFINITIVE, TENSES, agree, person_of, place_of, tense_of, verb_form

_IS_NOT = ("אינו", "אינה", "אינם")


def _negation(clause: Word) -> Word | None:
    forms = ("לא", "אינן", "איננו", "איננה", "איני", "אינני", *_IS_NOT)
    return next((word for word in clause.left if word.form in forms and not word.children()), None)


def _is_present(clause: Word) -> bool:
    subject = clause.child(*SUBJECT)
    is_third = subject and subject in clause.left and (subject.tag != "PRON" or subject.form in ("הוא", "היא", "הם"))
    return bool(is_third and not clause.child("cop", "aux") and (clause.tag == "ADJ" or tense_of(clause) == "present"))


def _is_not(clause: Word) -> str:
    return _IS_NOT[person_of(clause.children(*SUBJECT)[0])]


@rule(DIFFERENT, "negation", 9, "VERB", "ADJ")
def negate(clause: Word, kit: Kit) -> bool:
    if clause.relation == "amod" or clause.lemma == "יש" or kit.is_negative(clause) or kit.is_negative(clause.head):
        return False
    if place_of(clause) == INFINITIVE:
        return clause.relation == "xcomp" and kit.chance(0.1) and bool(clause.add_before(Word("שלא", lemma="לא")))
    if (clause.tag == "ADJ" and not clause.child(*SUBJECT)) or (clause.head.form == "?"):
        return False
    form = _is_not(clause) if _is_present(clause) and kit.chance(0.5) else kit.pick(*["לא"] * 12, "מעולם לא", "כבר לא")
    negation, copula = Word(form, "ADV", "advmod", "לא"), clause.child("cop", "aux")
    if copula and copula in clause.left:
        copula.replace(*(copula, negation) if copula.lemma == "הוא" else (negation, copula))
    else:
        clause.add_before(negation)
    return True


@rule(DIFFERENT, "negation", 4, "VERB", "ADJ", "NOUN")
def affirm(clause: Word, kit: Kit) -> bool:
    negation = _negation(clause)
    if not negation or clause.head.form == "?" or clause.lemmas() & {"אף", "שום", "כלום", "אלא", "מעולם"}:
        return False
    return bool(negation.detach())


@rule(DIFFERENT, "negation", 1.2, "VERB")
def refuse_to(verb: Word, kit: Kit) -> bool:
    subject, infinitive = verb.child("nsubj"), verb_form(verb.lemma, INFINITIVE)
    if not subject or not infinitive or not verb.child("obj") or tense_of(verb) != "past" or kit.is_negative(verb):
        return False
    refused = verb_form("סירב", TENSES["past"][person_of(subject)])
    verb.tag = "X"
    return verb.become(f"{refused} {infinitive}", "סירב")


@rule(PARAPHRASE, "negative", 2.5, "VERB", "ADJ")
def other_negative(clause: Word, kit: Kit) -> bool:
    negation = _negation(clause)
    if negation and negation.form in _IS_NOT and clause.child(*SUBJECT):
        return negation.become("לא")
    return bool(negation and negation.form == "לא" and _is_present(clause) and negation.become(_is_not(clause), "אינו"))


@rule(DIFFERENT, "name", 1, "PRON")
def other_pronoun(word: Word, kit: Kit) -> bool:
    if word.relation != "nsubj" or word.form not in ("הוא", "היא") or not tense_of(word.head):
        return False
    word.form = kit.pick(*(form for form in ("הוא", "היא", "הם") if form != word.form))
    agree(word.head)
    return True


negative_word = substitution_rule(
    DIFFERENT,
    "negation",
    4,
    [
        (r"\b(בלי|ללא)\b(?! ל)", "עם"),
        (r"\bאי אפשר\b", "אפשר"),
        (r"\b(אף אחד|איש) לא\b", "מישהו"),
        (r"^(מישהו|כולם)\b", "אף אחד לא|איש לא"),
        (r"(?<!אי )(?<!לא )\b(אפשר|ניתן) (?=ל)", "אי אפשר |לא ניתן "),
        (r"\b(ו?ש?)יש\b", r"\1אין"),
        (r"\b(ו?ש?)אין (?=ל|[^ ]+ ב)", r"\1יש "),
        (r"\bבלתי ", ""),
        (r"^אל (?=ת)", ""),
        (r"(?<!לא )\bתמיד\b", "אף פעם לא"),
        (r"\bעם\b(?! ה| ישראל| זאת)", "בלי|ללא"),
    ],
)
