"""Rules for any language that add, remove or replace whole clauses."""

from .rules import DIFFERENT, PARTIAL, Kit, rule
from .words import CONTENT, SUBJECT, Word, comma

SIDE_CLAUSES = ("conj", "advcl", "acl:relcl", "acl", "parataxis")


def _is_side_clause(word: Word) -> bool:
    is_clause = word.relation in SIDE_CLAUSES and bool(word.tag == "VERB" or word.child("cop"))
    is_needed = word.head.tag == "PRON" or (word.relation == "advcl" and word.head.tag != "VERB")
    is_needed |= word.relation == "acl" and bool(word.child("mark"))
    return is_clause and not is_needed and word.weight() >= 2


def _remove(word: Word) -> bool:
    root = word
    while root.head.tag != "TOP":
        root = root.head
    kept = root.weight() - word.weight()
    return kept >= 2 and kept >= word.weight() / 3 and bool(root.child(*SUBJECT)) and bool(word.detach())


@rule(PARTIAL, "removed", 50, "VERB", "ADJ", "NOUN")
def remove_clause(word: Word, kit: Kit) -> bool:
    return _is_side_clause(word) and _remove(word)


@rule(PARTIAL, "removed", 14, "NOUN", "PROPN")
def remove_phrase(word: Word, kit: Kit) -> bool:
    has_core = len(word.head.children("obj", "obl", "xcomp", "ccomp")) > 1
    is_circumstance = word.relation == "obl" and has_core and word.marker() in kit.profile.circumstances
    is_aside = word.relation in ("appos", "conj") and bool(word.child("punct", "cc"))
    return (is_circumstance or is_aside) and word.weight() >= 2 and _remove(word)


@rule(PARTIAL, "added", 18, "TOP")
def add_clause(sentence: Word, kit: Kit) -> bool:
    """Borrow a clause, where possible from a sentence on the same topic."""
    root = sentence.left[0]
    if not root.child(*SUBJECT) or not 2 <= root.weight() <= 8:
        return False
    topic = kit.random.choice([word for word in root.phrase() if word.tag in CONTENT])
    if not kit.by_lemma[topic.lemma]:
        return False
    known = root.lemmas()
    for donor in kit.random.choices(kit.by_lemma[topic.lemma], k=4):
        if _shared_content(root, donor) == 1:
            continue
        for clause in donor.left[0].children("conj", "advcl"):
            news = sum(word.tag in CONTENT and word.lemma not in known for word in clause.phrase())
            if _is_side_clause(clause) and clause.child("cc", "mark") and 2 <= news <= 6:
                added = clause.copy().drop("punct")
                if clause.relation == "advcl" and kit.chance(0.3):
                    return bool(root.add_first(added.add_last(comma())))
                if kit.chance(0.3):
                    added.add_first(comma())
                return bool(root.add_last(added))
    return False


def _shared_content(one: Word, other: Word) -> float:
    first, second = ({word.lemma for word in root.phrase() if word.tag in CONTENT} for root in (one, other))
    return len(first & second) / max(min(len(first), len(second)), 1)


@rule(DIFFERENT, "related", 7, "NOUN", "PROPN", "VERB")
def related_sentence(word: Word, kit: Kit) -> bool:
    sentence = word
    while sentence.tag != "TOP":
        sentence = sentence.head
    other = kit.random.choice(kit.by_lemma[word.lemma] or [sentence])
    if _shared_content(sentence, other) > 0.4:
        return False
    sentence.left[0].replace(other.left[0].copy())
    return sentence.become(other.form)


@rule(DIFFERENT, "related", 4, "VERB")
def other_predicate(verb: Word, kit: Kit) -> bool:
    """Say something else of the same subject."""
    subject = verb.child(*SUBJECT)
    if verb.relation != "root" or not subject or subject.tag == "PRON":
        return False
    other = kit.random.choice(kit.by_lemma[subject.lemma] or [verb.head]).left[0].copy()
    other_subject = other.child(*SUBJECT)
    if not other_subject or other.lemma == verb.lemma or _shared_content(verb, other) > 0.4:
        return False
    other_subject.replace(subject.used_as(other_subject.relation))
    verb.replace(other)
    kit.profile.agree(other)
    return True


@rule(DIFFERENT, "unrelated", 3, "NOUN")
def other_participant(word: Word, kit: Kit) -> bool:
    if word.relation not in (*SUBJECT, "obj"):
        return False
    other = kit.random.choice(kit.by_role[word.tag, word.relation] or [word])
    if other.weight() > 4 or _shared_content(word, other) or (word.lemma, other.lemma) in kit.thesaurus.alike:
        return False
    word.replace(other.copy())
    kit.profile.agree(word.head)
    return True
