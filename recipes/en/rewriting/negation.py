"""English rules that add or remove a negation, and those that only spell it differently."""

from ...common.rewriting.rules import DIFFERENT, PARAPHRASE, Kit, listed, rule, substitution_rule
from ...common.rewriting.words import AUXILIARY, SUBJECT, Word
from .inflection import NEGATIONS, agree, auxiliary, conjugate, finite_word, inflect, slot_of

# "I don't think he came" is much the same as "I think he didn't come".
TRANSPARENT = listed("think, believe, want, suppose, seem, expect, appear, guess, imagine, feel")


def _adverb(form: str = "not") -> Word:
    return Word(form, "PART", "advmod", "no" if form == "no longer" else form)


def _not(clause: Word) -> Word | None:
    return next((word for word in clause.children("advmod") if word.lemma in ("not", "never")), None)


def _can_negate(clause: Word) -> bool:
    subject, verb = clause.child(*SUBJECT), finite_word(clause)
    if not subject or verb.tag not in ("VERB", "AUX") or subject not in clause.left or verb in clause.right:
        return False
    is_inverted = verb is not clause and clause.left.index(verb) < clause.left.index(subject)
    near = {word.lemma for child in clause.children(*SUBJECT, "obj", "advmod") for word in child.phrase()}
    return not is_inverted and NEGATIONS.isdisjoint(near | {clause.lemma})


def _negate(clause: Word, form: str = "not") -> bool:
    verb = finite_word(clause)
    if verb is not clause:
        verb.replace(verb, _adverb(form))
    elif verb.lemma == "be":
        verb.add_after(_adverb(form))
    elif form != "not" or slot_of(verb) in ("ing", "participle"):
        verb.add_before(_adverb(form))
    else:
        verb.add_before(auxiliary("do", slot_of(verb)), _adverb()).form = verb.lemma
    return True


def _affirm(clause: Word) -> bool:
    negation, helper = _not(clause), clause.child("aux")
    if not negation or not clause.child(*SUBJECT) or (clause.relation == "root" and clause.head.form == "?"):
        return False
    negation.detach()
    if helper and helper.lemma == "do" and clause.tag == "VERB":
        clause.form = conjugate(clause.lemma, slot_of(helper.detach()))
    return True


@rule(DIFFERENT, "negation", 8, "VERB", "ADJ", "NOUN")
def negate(clause: Word, kit: Kit) -> bool:
    return _can_negate(clause) and _negate(clause, kit.pick(*["not"] * 7, "never", "never", "no longer"))


@rule(DIFFERENT, "negation", 3, "VERB", "ADJ", "NOUN")
def affirm(clause: Word, kit: Kit) -> bool:
    return _affirm(clause)


@rule(DIFFERENT, "negation", 1.5, "VERB")
def fail_to(verb: Word, kit: Kit) -> bool:
    if not _can_negate(verb) or verb.child(*AUXILIARY) or verb.lemma in ("be", "have") or not verb.child("obj"):
        return False
    lemma = kit.pick("fail", "fail", "refuse", "refuse", "decline", "neglect", "forget")
    return _put_under(verb, lemma)


def _put_under(verb: Word, lemma: str) -> bool:
    upper = Word(conjugate(lemma, slot_of(verb)), "VERB", verb.relation, lemma, left=verb.left)
    verb.replace(upper)
    verb.left, verb.form = [], verb.lemma
    return bool(upper.add_after(verb.used_as("xcomp").add_first(Word("to", "PART", "mark"))))


@rule(DIFFERENT, "negation", 2, "NOUN")
def no_such(noun: Word, kit: Kit) -> bool:
    if noun.relation not in (*SUBJECT, "obj") or noun.child("nummod", "nmod:poss"):
        return False
    article = noun.child("det")
    if article and article.lemma == "no":
        return article.become(kit.pick("some", "a" if noun.form == noun.lemma else "some"))
    if kit.is_negative(noun.head) or noun.marker("det") not in (
        ("a", "some", "") if noun.relation == "obj" else ("a",)
    ):
        return False
    return bool(noun.drop("det").add_first(Word("no", "DET", "det")))


@rule(DIFFERENT, "negation", 0.7, "VERB")
def negate_infinitive(verb: Word, kit: Kit) -> bool:
    is_plain = verb.marker("mark") == "to" and not kit.is_negative(verb.head)
    return is_plain and verb.relation == "xcomp" and bool(verb.add_first(_adverb()))


@rule(DIFFERENT, "negation", 1, "VERB", "ADJ")
def move_negation(clause: Word, kit: Kit) -> bool:
    if not _not(clause):
        return False
    for other in [clause.head, *clause.children("advcl", "conj", "ccomp")]:
        if _can_negate(other) and TRANSPARENT.isdisjoint([clause.lemma, other.lemma]) and _affirm(clause):
            return _negate(other)
    return False


negative_word = substitution_rule(
    DIFFERENT,
    "negation",
    2,
    [
        (r"\bwithout\b", "with"),
        (r"\bwith (?=an? |[a-z]+\.?$)", "without "),
        (r"\b([Nn]obody|[Nn]o one)\b", "somebody|everyone|someone"),
        (r"\b([Ss]omeone|[Ss]omebody|[Ee]veryone|[Ee]verybody)\b", "nobody|no one"),
        (r"\b[Nn]othing\b", "something|everything"),
        (r"\b([Ss]omething|[Ee]verything)\b", "nothing"),
        (r"\b([Aa]ll|[Ss]ome|[Mm]ost|[Mm]any) of\b", "none of"),
        (r"\b[Bb]oth (\w+) and\b", r"neither \1 nor"),
        (r"^([A-Z]\w+) and ([A-Z]\w+)", r"Neither \1 nor \2"),
        (r"^Do not (\w)", r"Please \1|Do \1"),
        (r"^Please\b", "Please do not|Don't|Never"),
        (r"\balways\b", "never"),
    ],
)


@rule(PARAPHRASE, "opposite", 1.5, "ADJ")
def negated_opposite(adjective: Word, kit: Kit) -> bool:
    """Exchange "not possible" and "impossible"."""
    lemma = adjective.lemma
    options = kit.thesaurus.options("antonym", "ADJ", lemma)
    prefixed = [other for other in options if other.endswith(lemma) or lemma.endswith(other)]
    if not adjective.child("cop") or adjective.form != lemma or adjective.child("conj") or not options:
        return False
    if any(word.lemma != "not" for word in adjective.children("advmod")):
        return False
    if not prefixed and not (_not(adjective) and kit.chance(0.4)):
        return False
    if not (_affirm(adjective) or (_can_negate(adjective) and _negate(adjective))):
        return False
    other = kit.pick(*prefixed or options)
    return adjective.become(str(inflect(adjective, other)), other)


@rule(PARAPHRASE, "negative", 1.5, "VERB")
def other_negative(verb: Word, kit: Kit) -> bool:
    """Exchange "has no" and "does not have any", or "did not" and "failed to"."""
    negatives = {"any": "no", "a": "no", "anything": "nothing", "anyone": "no one", "anybody": "nobody"}
    thing = verb.child("obj") or (verb.child("nsubj") if verb.child("expl") else None)
    word = thing and (thing.child("det") or thing)
    if word and word.lemma in negatives and verb.marker("advmod") == "not" and _affirm(verb):
        return word.become(negatives[word.lemma])
    if word and word.lemma in ("no", "nothing", "nobody") and verb.child("nsubj") and not _not(verb):
        word.become({"no": "any", "nothing": "anything", "nobody": "anybody"}[word.lemma])
        return _negate(verb)
    is_missed = verb.marker("aux") == "do" and slot_of(finite_word(verb)) == "past" and verb.marker("advmod") == "not"
    if is_missed and thing and verb.lemma not in ("have", "know", "like", "want") and _affirm(verb):
        _put_under(verb, "fail")
        agree(verb.head)
        return True
    return False
