"""English rules for noun phrases and small words."""

from ...common.rewriting.rules import DIFFERENT, PARAPHRASE, Kit, listed, rule
from ...common.rewriting.words import AUXILIARY, SUBJECT, Word, comma
from ..word_lists import WORD_LISTS
from .inflection import agree, conjugate, inflect, is_plural, preposition, slot_of

AMOUNTS = listed("lot, kind, sort, type, number, couple, part, piece, group, bit, series, variety, pair, cup, rest")
FILLERS = listed("just, really, actually, also, quite, simply, indeed, very, please, currently, now, then, already")
NATIONS = {adjective: country for country, adjective in WORD_LISTS.sections("derived")["NATION"]}
OWNERS = {"I": "my", "you": "your", "he": "his", "she": "her", "we": "our", "they": "their"}


def _the() -> Word:
    return Word("the", "DET", "det")


@rule(PARAPHRASE, "possessive", 5, "NOUN")
def possessive(noun: Word, kit: Kit) -> bool:
    owner = noun.child("nmod:poss")
    if owner and owner.tag != "PRON" and owner.child("case"):
        owner.replace(_the())
        return bool(noun.add_after(owner.drop("case").used_as("nmod").add_first(preposition("of"))))
    owner, article = noun.child("nmod"), noun.child("det")
    if not owner or not article or article.lemma != "the" or owner.marker() != "of" or noun.lemma in AMOUNTS:
        return False
    if owner.right or not (owner.tag == "PROPN" or owner.child("det", "nmod:poss")):
        return False
    ending = Word("'" if owner.form.endswith("s") and is_plural(owner) else "'s", "PART", "case", is_suffix=True)
    article.replace(owner.detach().drop("case").used_as("nmod:poss").add_last(ending))
    return True


@rule(PARAPHRASE, "compound", 3, "NOUN")
def compound(noun: Word, kit: Kit) -> bool:
    inner = noun.left[-1] if noun.left else None
    if inner and inner.lemma in NATIONS and inner.relation == "amod" and not inner.children():
        country = Word(NATIONS[inner.detach().lemma], "PROPN", "nmod")
        return bool(noun.add_after(country.add_first(preposition(kit.pick("of", "from", "in")))))
    if inner and inner.relation == "compound" and not noun.right and noun.relation != "compound":
        marker = kit.pick("of", "of", "for") if inner.tag == "NOUN" else kit.pick("of", "in")
        return kit.chance(0.4) and bool(noun.add_after(inner.detach().used_as("nmod").add_first(preposition(marker))))
    inner = noun.child("nmod")
    if not inner or inner.marker() not in ("of", "for", "in") or inner.weight() > 1 or noun.lemma in AMOUNTS:
        return False
    if noun.child("cop") or inner.tag not in ("NOUN", "PROPN") or inner.child("nmod:poss") or noun.child("compound"):
        return False
    inner.form = inner.lemma
    return bool(noun.add_before(inner.detach().drop("case", "det").used_as("compound")))


@rule(PARAPHRASE, "relative", 0.7, "ADJ")
def adjective_clause(adjective: Word, kit: Kit) -> bool:
    noun = adjective.head
    if adjective.relation != "amod" or noun.right or not kit.thesaurus.options("antonym", "ADJ", adjective.form):
        return False
    opening = Word("that are" if is_plural(noun) else "that is")
    return kit.chance(0.3) and bool(noun.add_after(adjective.detach().used_as("acl").add_first(opening)))


@rule(PARAPHRASE, "filler", 1.5, "ADV", "INTJ")
def drop_filler(word: Word, kit: Kit) -> bool:
    is_idle = word.lemma in FILLERS and not word.children() and not kit.is_negative(word.head)
    return is_idle and word.relation in ("advmod", "discourse") and bool(word.detach())


@rule(PARAPHRASE, "function", 1, "VERB", "ADJ")
def optional_that(clause: Word, kit: Kit) -> bool:
    if clause.relation != "ccomp" or clause in clause.head.left or not clause.child(*SUBJECT):
        return False
    if clause.marker("mark") == "that":
        return bool(clause.drop("mark"))
    return clause.left[:1] == clause.children(*SUBJECT) and bool(clause.add_first(Word("that", "SCONJ", "mark")))


@rule(PARAPHRASE, "headline", 3, "VERB")
def headline(verb: Word, kit: Kit) -> bool:
    subject = verb.child(*SUBJECT)
    if verb.relation != "root" or not subject or subject.tag == "PRON" or verb.head.form != "." or verb.weight() > 8:
        return False
    if slot_of(verb) == "past" or (verb.marker("aux") == "have" and not verb.child("aux:pass")):
        verb.drop("aux").form = conjugate(verb.lemma, "s")
        agree(verb)
    for word in verb.phrase():
        if word.children():
            continue
        if word.lemma in ("a", "the") or (word.lemma == "be" and word.relation in AUXILIARY):
            word.detach()
        elif word.lemma == "will" and word.head is verb:
            word.become("to")
        elif word.lemma == "and" and word.head.head is subject:
            word.replace(comma())
    return verb.head.become("")


@rule(DIFFERENT, "name", 1.5, "PRON")
def other_pronoun(word: Word, kit: Kit) -> bool:
    if word.lemma not in ("I", "he", "she") or not word.head.lemmas().isdisjoint(OWNERS.keys() - {word.lemma}):
        return False
    other = kit.pick(*(lemma for lemma in ("I", "you", "he", "she", "we") if lemma != word.lemma))
    word.become(OWNERS[other] if word.relation == "nmod:poss" else str(inflect(word, other)), other)
    agree(word.head)
    return True
