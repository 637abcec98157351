"""Rules for any language that move phrases: some keep the meaning and some exchange roles."""

from .rules import DIFFERENT, PARAPHRASE, Kit, rule
from .words import NOMINAL, PHRASE_PARTS, SUBJECT, Word, comma, exchange

PREDICATE = ("VERB", "ADJ", "NOUN", "PROPN")
OBLIQUE = ("obl", "obl:unmarked", "obl:tmod")


def _is_circumstance(word: Word, kit: Kit) -> bool:
    if word.relation == "advcl":
        return (word.marker("mark") or word.marker("advmod")) in kit.profile.circumstances or word in word.head.left
    if word.relation == "advmod":
        return word.lemma.endswith(kit.profile.movable_adverb_endings) or word.lemma in kit.profile.circumstances
    is_free = word.marker() in kit.profile.circumstances and word.tag != "PRON"
    return word.relation in OBLIQUE and (is_free or not word.child("case"))


@rule(PARAPHRASE, "moved", 11, "NOUN", "PROPN", "NUM", "ADV", "VERB", "ADJ")
def move_circumstance(word: Word, kit: Kit) -> bool:
    verb = word.head
    if verb.relation != "root" or not _is_circumstance(word, kit) or kit.is_negative(word):
        return False
    if word in verb.left and verb.child("conj"):
        return False
    if word.tag == "ADV" and (kit.is_negative(verb) or word.lemma in kit.profile.unmovable_adverbs):
        return False
    if word in verb.left and (verb.right or word is verb.left[0]):
        verb.add_last(word.detach().drop("punct"))
    else:
        verb.add_first(word.detach().drop("punct"))
        if kit.chance(0.6):
            word.add_last(comma())
    return True


@rule(PARAPHRASE, "moved", 3, "VERB")
def reorder_obliques(verb: Word, kit: Kit) -> bool:
    phrases = [word for word in verb.right if word.relation in OBLIQUE]
    if len(phrases) < 2:
        return False
    phrases[0].replace(phrases[-1].detach(), phrases[0])
    return True


@rule(PARAPHRASE, "conjuncts", 7, "NOUN", "PROPN", "ADJ")
def swap_conjuncts(first: Word, kit: Kit) -> bool:
    others = first.children("conj")
    if not others or others[-1].marker("cc") not in kit.profile.conjunctions:
        return False
    second = kit.random.choice(others)
    if second.tag != first.tag or second.child(*SUBJECT, "cop", "advmod") or first.child("advmod"):
        return False
    if first.child("amod", "compound") and not second.child("det", "amod", "compound"):  # they may cover both
        return False
    parts = set(PHRASE_PARTS) - {"conj"}
    if not second.child("det"):
        parts.remove("det")
    if all(word.left and word.left[0].relation == "case" for word in (first, second)):
        parts.add("case")
    return exchange(first, second, parts)


@rule(PARAPHRASE, "conjuncts", 1.5, "VERB")
def swap_clauses(first: Word, kit: Kit) -> bool:
    second = first.child("conj")
    if first.relation != "root" or not second or second.marker("cc") not in kit.profile.conjunctions:
        return False
    subject = second.child(*SUBJECT)
    if not subject or subject.tag == "PRON" or not first.child(*SUBJECT) or second is not first.right[-1]:
        return False
    first.replace(second.detach().used_as("root"))
    first.add_first(*(word.detach() for word in second.children("punct", "cc") if word in second.left))
    return bool(second.add_last(first.used_as("conj")))


def _participants(verb: Word, kit: Kit) -> tuple[Word, Word] | None:
    """Return the subject and another participant of the same sort, if the clause has them."""
    subject = verb.child(*SUBJECT)
    others = [verb] if verb.tag in NOMINAL and verb.child("case") else verb.children("obj", "iobj", "obl:agent", "obl")
    others = [word for word in others if word.tag in NOMINAL and not kit.is_negative(word)]
    if not subject or not others or subject.tag not in NOMINAL or verb.relation.startswith("acl"):
        return None
    return subject, others[0]


def _swap_participants(verb: Word, subject: Word, other: Word, kit: Kit) -> bool:
    pronouns = [word for word in (subject, other) if word.tag == "PRON"]
    if not all(kit.profile.inflect(word, word.lemma) for word in pronouns) or not exchange(subject, other):
        return False
    for word in (subject, other):
        if word.tag == "PRON":
            word.form = kit.profile.inflect(word, word.lemma) or word.form
    kit.profile.agree(verb)
    return True


def _is_symmetric(verb: Word, other: Word, kit: Kit) -> bool:
    if verb is other:
        return other.marker() in kit.profile.symmetric
    return f"{verb.lemma} {other.marker()}".strip() in kit.profile.symmetric


@rule(DIFFERENT, "roles", 14, *PREDICATE)
def swap_roles(verb: Word, kit: Kit) -> bool:
    if not (pair := _participants(verb, kit)) or _is_symmetric(verb, pair[1], kit):
        return False
    # Unlike participants are often absurd when exchanged, and so tell less.
    is_likely = pair[0].tag == pair[1].tag and pair[1].relation != "obl"
    return (is_likely or kit.chance(0.25)) and _swap_participants(verb, *pair, kit)


@rule(PARAPHRASE, "symmetric", 1.5, *PREDICATE)
def swap_symmetric(verb: Word, kit: Kit) -> bool:
    pair = _participants(verb, kit)
    if not pair or {word.tag for word in pair} == {"PRON", "NOUN"}:  # "you can't argue with the facts"
        return False
    return _is_symmetric(verb, pair[1], kit) and _swap_participants(verb, *pair, kit)


@rule(DIFFERENT, "roles", 4, "VERB", "NOUN")
def swap_complements(head: Word, kit: Kit) -> bool:
    """Exchange the ends of "from A to B", or an object and a recipient."""
    phrases = [word for word in head.children("obj", "iobj", "obl", "nmod") if word.tag in ("NOUN", "PROPN", "NUM")]
    if len(phrases) < 2:
        return False
    one, other = phrases[-2:]
    if one.marker() == other.marker() or {one.marker(), other.marker()} <= kit.profile.circumstances:
        return False
    return one.tag == other.tag and (one.tag != "NOUN" or kit.chance(0.3)) and exchange(one, other)


@rule(DIFFERENT, "roles", 1.5, "NOUN")
def swap_owner(noun: Word, kit: Kit) -> bool:
    owner = noun.child("nmod", "nmod:poss")
    if not owner or owner.tag != "NOUN" or owner.marker() in kit.profile.symmetric:
        return False
    return exchange(noun, owner, ["amod", "compound"])


@rule(DIFFERENT, "roles", 3, "TOP")
def swap_modifiers(sentence: Word, kit: Kit) -> bool:
    relation = kit.pick("amod", "nummod", "nummod")
    words = [word for word in sentence.phrase() if word.relation == relation]
    if len(words) < 2:
        return False
    one, other = kit.random.sample(words, 2)
    return one.head.lemma != other.head.lemma and exchange(one, other)
