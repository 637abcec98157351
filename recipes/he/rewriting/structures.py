"""Hebrew rewordings that rebuild a clause or a noun phrase."""

import re

from ...common.rewriting.rules import PARAPHRASE, Kit, listed, rule
from ...common.rewriting.words import SUBJECT, Word, comma
from ..forms import commonness
from ..paradigms import plain
from ..word_lists import WORD_LISTS
from .inflection import (
    INFINITIVE,
    TENSES,
    agree,
    construct,
    is_definite,
    is_plural,
    marker,
    person_of,
    place_of,
    tense_of,
    verb_form,
)

_DERIVED = WORD_LISTS.sections("derived")
PASSIVES = {active: passive for active, passive, _ in _DERIVED["VOICE"]}
ACTIVES = {passive: active for active, passive in PASSIVES.items()}
EVENT_NOUNS = {verb: group[-1] for group in _DERIVED["VOICE"] + _DERIVED["EVENT"][::-1] for verb in group[:-1]}
SAYING = listed("אמר, טען, מסר, הודיע, דיווח, הזהיר, ציין, הסביר, הצהיר, קבע, סיפר, הוסיף, חשב")
OWNERS = {"י": "שלי", "ו": "שלו", "ה": "שלה", "נו": "שלנו", "ם": "שלהם", "הם": "שלהם", "ך": "שלך", "כם": "שלכם"}
FILLERS = listed("באמת, ממש, פשוט, גם, כבר, בעצם, מאוד, מאד, בבקשה, אכן, הרי, כמובן")


def _article() -> Word:
    return Word("ה", "DET", "det")


def _conjugate(verb: Word, lemma: str, tense: str | None, subject: Word) -> bool:
    form = verb_form(lemma, TENSES[tense][person_of(subject)]) if tense else None
    return bool(form) and verb.become(str(form), lemma)


@rule(PARAPHRASE, "passive", 12, "VERB")
def passive(verb: Word, kit: Kit) -> bool:
    subject, thing = verb.child("nsubj"), verb.child("obj")
    if verb.lemma not in PASSIVES or not subject or not thing or "PRON" in (subject.tag, thing.tag):
        return False
    if verb.child("conj", "xcomp") or not _conjugate(verb, PASSIVES[verb.lemma], tense_of(verb), thing):
        return False
    subject.replace(thing.detach().drop("case").used_as("nsubj:pass"))
    agent = subject.used_as("obl").add_first(marker(kit.pick("על ידי", "על ידי", "על ידי", "בידי", 'ע"י', "על-ידי")))
    verb.add_after(agent)
    if thing in verb.right:
        verb.add_after(thing.detach())
    return True


@rule(PARAPHRASE, "active", 3, "VERB")
def active(verb: Word, kit: Kit) -> bool:
    subject = verb.child(*SUBJECT)
    agent = next((word for word in verb.children("obl") if word.marker() in ("על יד", "בידי", "ב יד")), None)
    if verb.lemma not in ACTIVES or not subject or subject.tag == "PRON" or verb.child("conj", "obj"):
        return False
    # With no agent, the active is an impersonal plural.
    if not agent and (verb.relation != "root" or not verb.lemma.startswith("הו") or kit.chance(0.7)):
        return False
    if (agent and agent.tag == "PRON") or not _conjugate(
        verb, ACTIVES[verb.lemma], tense_of(verb), agent or Word("הם")
    ):
        return False
    if agent:
        subject.replace(agent.detach().drop("case").used_as("nsubj"))
    else:
        subject.detach()
    agree(verb.add_after(subject.used_as("obj")))
    return True


@rule(PARAPHRASE, "inversion", 3, "VERB")
def verb_subject_order(verb: Word, kit: Kit) -> bool:
    subject = verb.child(*SUBJECT)
    if not subject or subject.tag == "PRON" or verb.relation != "root" or verb.child("cop", "aux"):
        return False
    if subject in verb.right:
        return bool(verb.add_first(subject.detach()))
    opening = verb.child("obl")
    if not opening or opening.tag == "PRON" or verb.child("conj"):
        return False
    return bool(verb.add_after(subject.detach()).add_first(opening.detach()))


@rule(PARAPHRASE, "dative", 2, "VERB")
def object_order(verb: Word, kit: Kit) -> bool:
    thing, other = verb.child("obj"), verb.child("obl")
    if not thing or not other or not {thing, other} <= set(verb.right) or thing.tag == "PRON":
        return False
    first, second = sorted((thing, other), key=verb.right.index)
    first.replace(second.detach(), first)
    return True


def _absolute(noun: Word) -> str:
    return re.sub("י$", "ים", noun.form) if is_plural(noun) else noun.lemma


@rule(PARAPHRASE, "possessive", 6, "NOUN")
def construct_or_shel(noun: Word, kit: Kit) -> bool:
    inner, owner = noun.child("compound"), noun.child("nmod:poss")
    if inner and not owner and inner in noun.right and inner.tag in ("NOUN", "PROPN") and not noun.child("amod"):
        if not kit.is_fresh("construct" + noun.lemma, 5):
            return False
        noun.form = _absolute(noun)
        inner.used_as("nmod:poss").add_first(marker("של"))
        if is_definite(inner):
            noun.add_before(_article())
        return True
    if inner or not owner or owner.tag == "PRON" or owner.marker() != "של" or noun.right != [owner]:
        return False
    noun.left = [word for word in noun.left if word.form != "ה"]
    noun.form = construct(noun.form)
    return bool(owner.drop("case").used_as("compound"))


@rule(PARAPHRASE, "possessive", 3, "NOUN")
def owner_suffix(noun: Word, kit: Kit) -> bool:
    """Exchange ביתו and הבית שלו."""
    owners = noun.children("nmod:poss")
    owner = owners[0] if owners else noun
    if owner.tag != "PRON" or owner.form not in OWNERS or noun.right[:1] != [owner]:
        return False
    if owner.marker() == "של":
        form = plain(construct(noun.form))
        if len(owners) > 1 or is_plural(noun) or commonness(form + owner.form) < 2.5:
            return False
        noun.left = [word for word in noun.left if word.form != "ה"]
        noun.form = form
        return bool(owner.drop("case"))
    noun.form = _absolute(noun)
    owner.replace(*[] if len(owners) > 1 else [Word(OWNERS[owner.form], "X", "nmod")])
    return bool(noun.add_before(_article()))


@rule(PARAPHRASE, "reported", 4, "VERB")
def reported_speech(verb: Word, kit: Kit) -> bool:
    speaker, said = verb.child("nsubj"), verb.child("ccomp")
    if verb.lemma not in SAYING or verb.relation != "root" or not speaker or not said or kit.is_negative(speaker):
        return False
    if len(verb.children()) - len(verb.children("punct")) > 2 or said.marker("mark") not in ("ש", "כי"):
        return False
    verb.drop("punct")
    said.detach().drop("mark")
    style = kit.pick("after", "verb", *[] if speaker.tag == "PRON" else ["colon", "colon", "colon", "according"])
    if style == "after":
        verb.add_after(speaker.detach()).add_first(said.add_last(comma()))
        return True
    if kit.chance(0.3):
        said.add_first(Word('"', is_prefix=True)).add_last(Word('"', is_suffix=True))
    if style == "verb":
        return bool(verb.add_last(Word(":", is_suffix=True), said))
    if style == "according":
        speaker.add_first(marker(kit.pick("לדברי", "לפי", "לטענת")))
    speaker.used_as("dep").add_last(Word(":" if style == "colon" else ",", is_suffix=True))
    verb.replace(said.add_first(speaker).used_as("root"))
    return True


@rule(PARAPHRASE, "function", 4, "SCONJ")
def subordinator(word: Word, kit: Kit) -> bool:
    clause = word.head
    options = {"כש": ["כאשר"], "כאשר": ["כש"], "אשר": ["ש"]}.get(word.form, [])
    if clause.marker("mark") in ("ש", "ה") and clause.relation == "acl:relcl":
        relatives = ["אשר", "ש"]
        if clause.left == [word] and tense_of(clause) == "present":
            relatives.append("ה")
        options = [other for other in relatives if other != word.form]
    elif clause.marker("mark") in ("ש", "כי") and clause.relation == "ccomp":
        options = ["כי" if word.form == "ש" else "ש"]
    elif word.form == "כי" and clause.relation == "advcl":
        options = ["מפני ש", "כיוון ש", "משום ש", "בגלל ש"]
    if not options:
        return False
    word.become(kit.pick(*options), word.lemma)
    word.is_prefix = word.form.endswith("ש")
    return True


@rule(PARAPHRASE, "tense", 3, "VERB")
def tense(verb: Word, kit: Kit) -> bool:
    subject, now = verb.child(*SUBJECT), tense_of(verb)
    if verb.relation != "root" or not subject or subject.tag == "PRON" or not now or verb.child("conj", "advcl", "aux"):
        return False
    return _conjugate(verb, verb.lemma, kit.pick("past", "future") if now == "present" else "present", subject)


@rule(PARAPHRASE, "nominal", 3, "VERB")
def nominalise(verb: Word, kit: Kit) -> bool:
    """Turn לסגור את המפעל into על סגירת המפעל, and הגשר נסגר into סגירת הגשר."""
    if verb.lemma not in EVENT_NOUNS or kit.is_negative(verb) or verb.child("conj", "ccomp", "xcomp"):
        return False
    subject, thing = verb.child(*SUBJECT), verb.child("obj")
    openings = {"אחרי ש": "אחרי", "לאחר ש": "לאחר", "לפני ש": "לפני", "כש": "עם", "כאשר": "בעת", "כדי": "לצורך"}
    if place_of(verb) == INFINITIVE and verb.relation == "xcomp":
        opening = {"החליט": "על", "דרש": "את", "ביקש": "את", "תכנן": "את", "הציע": "את", "התחיל": "ב", "אישר": "את"}
        opening = opening.get(verb.head.lemma)
    else:
        opening = openings.get(verb.marker("mark"), "" if verb.relation == "root" and not verb.head.form else None)
    inner = thing or subject
    if verb.child("advcl") or opening is None or not inner or inner.tag == "PRON" or (thing and subject):
        return False
    verb.drop("mark", "cop", "aux").become(construct(EVENT_NOUNS[verb.lemma]), EVENT_NOUNS[verb.lemma])
    verb.tag = "NOUN"
    return bool(verb.add_after(inner.detach().drop("case").used_as("compound")).add_first(marker(opening)))


@rule(PARAPHRASE, "filler", 2, "ADV", "PRON", "AUX")
def drop_filler(word: Word, kit: Kit) -> bool:
    is_copula = word.relation == "cop" and word.form in ("הוא", "היא", "הם", "הן")
    is_idle = word.form in FILLERS and word.relation == "advmod" and not kit.is_negative(word.head)
    return (is_copula or is_idle) and not word.children() and bool(word.detach())
