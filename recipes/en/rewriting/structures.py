"""English rewordings that rebuild a clause."""

from ...common.rewriting.rules import PARAPHRASE, Kit, listed, rule
from ...common.rewriting.words import AUXILIARY, NOMINAL, SUBJECT, Word, comma, exchange
from ..word_lists import WORD_LISTS
from .inflection import agree, auxiliary, conjugate, finite_word, inflect, is_plural, preposition, set_case, slot_of

NO_PASSIVE = listed("have, be, become, get, cost, weigh, lack, resemble, mean, want, let, feel, last, remain, seem")
PLACING = listed("park, seat, situate, locate, stand")  # their "by" is "beside"
GIVING = listed("give, send, offer, show, sell, lend, hand, tell, teach, bring, pay, owe, grant, award, pass, write")
MAKING = listed("buy, make, build, cook, bake, find, get, fetch")
SAYING = listed("say, claim, report, state, warn, add, announce, argue, insist, explain, think, believe, admit, note")
EVENT_NOUNS = dict(WORD_LISTS.sections("derived")["EVENT"])
LIGHT_VERBS = {
    verb: (light, rest)
    for verb, light, rest in (
        entry.split(" ", 2)
        for entry in listed(
            """
            decide make a decision, choose make a choice, walk take a walk, visit pay a visit to, look take a look,
            promise make a promise, attempt make an attempt, try make an attempt, investigate conduct a probe of,
            analyze do an analysis of, describe give a description of, explain give an explanation of,
            help give help to, attack launch an attack on, agree reach an agreement, discuss have a discussion of,
            talk have a talk, influence have an influence on, affect have an effect on, damage cause damage to,
            use make use of, apologize make an apology, complain make a complaint, contribute make a contribution,
            call make a call to, support give support to, approve give approval to, photograph take a photo of,
            argue have an argument, change make changes to, suggest make a suggestion,
            conclude reach the conclusion, speak give a speech, announce make an announcement of,
            examine make an examination of, control have control of, rest take a rest"""
        )
    )
}


def _is_movable(noun: Word | None) -> bool:
    if noun and noun.tag == "PRON":
        return bool(inflect(noun, noun.lemma)) or noun.lemma in ("this", "someone", "somebody", "everyone", "something")
    return bool(noun and noun.tag in NOMINAL and not noun.lemmas() & {"no", "what", "which", "any", "how"})


def _is_plain_statement(clause: Word, kit: Kit) -> bool:
    subject = clause.child(*SUBJECT)
    is_main = clause.relation == "root" and clause.head.form != "?" and not clause.child("conj", "expl", "parataxis")
    return is_main and bool(clause.left) and clause.left[0] is subject and not kit.is_negative(clause)


@rule(PARAPHRASE, "passive", 13, "VERB")
def passive(verb: Word, kit: Kit) -> bool:
    subject, target = verb.child("nsubj"), verb.child("iobj") or verb.child("obj")
    if not (subject and target and _is_movable(subject) and _is_movable(target)) or target in verb.left:
        return False
    if verb.lemma in NO_PASSIVE or verb.child("aux:pass", "xcomp", "ccomp", "conj") or subject in verb.right:
        return False
    if verb.marker("aux").count(" ") or (subject.tag == "PRON" and kit.chance(0.6)):
        return False
    if target.child("case") or subject.child("case") or verb.child("cop"):  # a wrong parse
        return False
    helper = verb.child("aux")
    if helper and helper.lemma == "do":
        helper.replace(auxiliary("be", slot_of(helper), "aux:pass"))
    else:
        verb.add_before(auxiliary("be", slot_of(verb), "aux:pass"))
    verb.form = conjugate(verb.lemma, "participle")
    subject.replace(set_case(target.detach(), "nsubj:pass"))
    if subject.lemma not in ("they", "someone", "somebody") or kit.chance(0.3):
        agent = set_case(subject, "obl:agent").add_first(preposition("by"))
        kept = [word.detach() for word in verb.children("compound:prt", "obj")]
        is_last = kit.chance(0.4) and not verb.child("advcl", "parataxis")
        (verb.add_last if is_last else verb.add_after)(agent).add_after(*kept)
    agree(verb)
    return True


@rule(PARAPHRASE, "active", 4, "VERB")
def active(verb: Word, kit: Kit) -> bool:
    subject, be, agent = verb.child("nsubj:pass"), verb.child("aux:pass"), verb.child("obl:agent")
    if not (subject and be and agent and _is_movable(subject) and _is_movable(agent)) or verb.child("conj", "obj"):
        return False
    if subject in verb.right or be in verb.right or agent.marker() != "by" or verb.lemma in PLACING:
        return False
    if be is finite_word(verb) and (kit.is_negative(verb) or verb.left.index(be) < verb.left.index(subject)):
        be.replace(auxiliary("do", slot_of(be)))
        verb.form = verb.lemma
    else:
        verb.form = conjugate(verb.lemma, slot_of(be.detach()))
    subject.replace(set_case(agent.detach().drop("case"), "nsubj"))
    agree(verb.add_after(set_case(subject, "obj")))
    return True


@rule(PARAPHRASE, "dative", 3, "VERB")
def dative_shift(verb: Word, kit: Kit) -> bool:
    thing = verb.child("obj")
    if verb.lemma not in GIVING | MAKING or not thing or thing.tag == "PRON" or thing in verb.left:
        return False
    marker = "to" if verb.lemma in GIVING else "for"
    if receiver := verb.child("iobj"):
        thing.replace(thing, receiver.detach().used_as("obl").add_first(preposition(marker)))
        return True
    receiver = next((word for word in verb.children("obl") if word.marker() == marker), None)
    if not receiver or receiver.weight() > 3 or (marker == "for" and receiver.tag == "NOUN"):
        return False
    return bool(verb.add_after(receiver.detach().drop("case").used_as("iobj")))


@rule(PARAPHRASE, "particle", 2, "VERB")
def particle_shift(verb: Word, kit: Kit) -> bool:
    particle, thing = verb.child("compound:prt"), verb.child("obj")
    if not particle or not thing or thing.tag == "PRON" or thing.weight() > 3 or verb.right[0] not in (particle, thing):
        return False
    return bool(verb.add_after((thing if verb.right[0] is particle else particle).detach()))


@rule(PARAPHRASE, "reported", 3, "VERB")
def reported_speech(verb: Word, kit: Kit) -> bool:
    speaker, said = verb.child("nsubj"), verb.child("ccomp")
    if verb.lemma not in SAYING or not speaker or not said or verb.relation != "root" or verb.head.form == "?":
        return False
    if len(verb.children()) - len(verb.children("punct")) > 2 or not said.child(*SUBJECT):
        return False
    if said.marker("mark") not in ("", "that") or not kit.is_fresh("reported" + verb.lemma, 150):
        return False
    verb.drop("punct")
    if said in verb.left:
        verb.add_first(speaker.detach()).add_last(said.detach().drop("punct"))
        if kit.chance(0.6):
            said.add_first(Word("that", "SCONJ", "mark"))
        return True
    said.detach().drop("mark")
    styles = ["after", "quoted"]
    if verb.lemma in ("say", "report", "state"):
        styles += ["according", "colon"]
    style = kit.pick(*styles)
    if style == "according":
        source = set_case(speaker, "obl").add_first(preposition("according to")).add_last(comma())
        verb.replace(said.add_first(source).used_as("root"))
    elif style == "colon" and speaker.tag != "PRON":
        verb.replace(said.add_first(speaker.used_as("dep").add_last(Word(":"))).used_as("root"))
    elif style == "quoted":
        verb.add_first(said.add_first(Word('"', is_prefix=True)).add_last(Word(',"', is_suffix=True)))
        if speaker.tag != "PRON" and kit.chance(0.5):
            verb.add_after(speaker.detach())
    else:
        verb.add_first(said.add_last(comma()))
    return True


@rule(PARAPHRASE, "cleft", 1, "VERB")
def cleft(verb: Word, kit: Kit) -> bool:
    if not _is_plain_statement(verb, kit) or verb.left[0].tag == "PRON" or kit.chance(0.6):
        return False
    subject, be = verb.left[0], "was" if slot_of(finite_word(verb)) == "past" else "is"
    return bool(
        subject.add_first(Word(f"it {be}")).add_last(
            Word("who" if subject.tag == "PROPN" and not subject.left else "that")
        )
    )


@rule(PARAPHRASE, "there", 2, "VERB", "NOUN")
def there_sentence(clause: Word, kit: Kit) -> bool:
    subject, be = clause.child(*SUBJECT), finite_word(clause)
    if not subject or be.lemma != "be" or kit.is_negative(clause):
        return False
    if (there := clause.child("expl")) and there.lemma == "there" and there in clause.left:
        place = subject.child("acl", "nmod") or clause.child("obl")
        if not place or place.marker() == "of" or subject not in clause.right:
            return False
        clause.add_after(place.detach())
        there.replace(subject.detach())
        return True
    is_new = subject.marker("det") in ("a", "some") or (subject.child("nummod") and not subject.child("det"))
    if not is_new or not _is_plain_statement(clause, kit) or be is clause:
        return False
    if clause.tag == "NOUN" and not clause.child("case"):
        return False
    return bool(clause.add_first(Word("there", "PRON", "expl"), be.detach()))


@rule(PARAPHRASE, "tense", 3, "VERB")
def tense(verb: Word, kit: Kit) -> bool:
    helpers = verb.children(*AUXILIARY)
    if slot_of(verb) in ("ing", "participle") and not helpers:
        return False
    if not _is_plain_statement(verb, kit) or verb.lemma == "be" or verb.child("advcl", "ccomp", "aux:pass"):
        return False
    if len(helpers) > 1 or verb.marker("aux") not in ("", "have", "be", "will") or verb.left[0].tag == "PRON":
        return False
    if not verb.head.form and slot_of(verb) == "past":  # in a headline, a passive
        return False
    options = [("", "past"), ("", "s"), ("have", "participle"), ("be", "ing"), ("will", "base")]
    helper, slot = kit.random.choice([option for option in options if option != (verb.marker("aux"), slot_of(verb))])
    verb.drop("aux").form = conjugate(verb.lemma, slot)
    if helper:
        verb.add_before(auxiliary(helper, "base"))
    agree(verb)
    return True


@rule(PARAPHRASE, "light-verb", 2, "VERB")
def light_verb(verb: Word, kit: Kit) -> bool:
    if verb.lemma not in LIGHT_VERBS or not verb.child("nsubj") or verb.child("compound:prt", "iobj", "aux:pass"):
        return False
    light, rest = LIGHT_VERBS[verb.lemma]
    takes_object = rest.endswith((" to", " of", " on", " into"))
    if takes_object != bool(verb.child("obj")) or not kit.is_fresh("light" + verb.lemma, 20):
        return False
    verb.become(conjugate(light, slot_of(verb)), light)
    return bool(verb.add_after(Word(rest)))


@rule(PARAPHRASE, "nominal", 2, "VERB")
def nominalise(verb: Word, kit: Kit) -> bool:
    """Turn "after he died" into "after his death", and "to build X" into "for the construction of X"."""
    marks = {"after": "after", "before": "before", "because": "because of", "when": "upon", "until": "until"}
    marks |= {"since": "since", "although": "despite", "to": "for", "that": "", "by": "by", "for": "for", "of": "of"}
    mark, subject, thing = verb.marker("mark") or verb.marker("advmod"), verb.child(*SUBJECT), verb.child("obj")
    if verb.lemma not in EVENT_NOUNS or mark not in marks or not (subject or thing) or kit.is_negative(verb):
        return False
    if verb.child("conj", "ccomp", "xcomp", "compound:prt") or verb.marker("aux") not in ("", "have"):
        return False
    owners = {"I": "my", "you": "your", "he": "his", "she": "her", "it": "its", "we": "our", "they": "their"}
    opening = Word(owners.get(subject.lemma, "the") if subject else "the", "DET", "det")
    if subject and subject.lemma not in owners:
        verb.add_after(subject.detach().used_as("nmod").add_first(preposition("by" if thing else "of")))
    if thing:
        verb.add_after(thing.detach().used_as("nmod").add_first(preposition("of")))
    verb.drop(*SUBJECT, *AUXILIARY, "mark").become(EVENT_NOUNS[verb.lemma])
    verb.left = [word for word in verb.left if word.lemma != "when"]
    verb.tag, verb.relation = "NOUN", "obl"
    return bool(verb.add_first(preposition(marks[mark]), opening))


@rule(PARAPHRASE, "relative", 3, "VERB")
def relative_clause(verb: Word, kit: Kit) -> bool:
    pronoun, be = verb.child(*SUBJECT), verb.child(*AUXILIARY)
    if verb.relation == "acl" and not verb.left and slot_of(verb) in ("ing", "participle"):
        be = Word("are" if is_plural(verb.head) else "is", "AUX", "aux", "be")
        return bool(verb.used_as("acl:relcl").add_first(Word(kit.pick("that", "which", "who"), "PRON", "nsubj"), be))
    if verb.relation != "acl:relcl" or not pronoun or pronoun.lemma not in ("who", "which", "that"):
        return False
    if kit.is_negative(verb) or verb.child("conj") or (be and be.lemma != "be"):
        return False
    verb.form = verb.form if be else conjugate(verb.lemma, "ing")
    return bool(verb.used_as("acl").drop(*SUBJECT, *AUXILIARY))


@rule(PARAPHRASE, "converse", 0.7, "ADJ")
def converse_comparison(adjective: Word, kit: Kit) -> bool:
    """Turn "A is older than B" into "B is younger than A"."""
    subject = adjective.child("nsubj")
    other = next((word for word in adjective.children("obl") if word.marker() == "than"), None)
    opposites = kit.thesaurus.options("antonym", "ADJ", adjective.lemma)
    if not subject or not other or not opposites or not adjective.form.endswith("er") or not _is_movable(other):
        return False
    if not (form := inflect(adjective, opposites[-1])) or not exchange(subject, other):
        return False
    set_case(other, "obl")
    agree(set_case(subject, "nsubj").head)
    return adjective.become(form, opposites[-1])
