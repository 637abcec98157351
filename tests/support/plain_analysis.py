"""The twin of treematch/analysis: a text is a list of Words, which point at each other."""

import math
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from plain_lexicon import plain_lexicon
from plain_numbers import single, unit, unit_sum

from cwembed.vectors import vectors_from_spelling
from treematch.analysis.digits import Digits
from treematch.encoding.weighted import word_weights
from treematch.parsing.labels import RELATIONS, SHAPES, UPOS

LONGEST_PHRASE = 4
MOST_PIECES = 6
NUMERALS = {"CARDINAL", "MULTIPLIER", "ORDINAL"}
CONTENT_CLASSES = {"UNIT", "REFUSAL", "REPORTING", "MUTUAL", "DATE"}
CONTENT_TAGS = {"ADJ", "ADV", "NOUN", "NUM", "PROPN", "VERB", "X", "INTJ", "SYM"}
CAPITALS = {"capitalized", "upper"}
SUBJECTS = {"nsubj", "nsubj:pass"}


class Embedding(NamedTuple):
    direction: np.ndarray
    known: bool
    rarity: float = 1.0
    importance: float = 1.0


class Slot(NamedTuple):
    role: str | tuple | None = None  # a name, or the concept of a preposition
    governor: "Word | None" = None


@dataclass(eq=False, repr=False)
class Word:
    at: int
    form: str
    lemma: str
    tag: str
    relation: str
    shape: str
    start: int
    end: int
    is_abjad: bool
    form_vector: Embedding
    lemma_vector: Embedding
    head: "Word | None" = None
    before: "Word | None" = None
    after: "Word | None" = None
    has_minus: bool = False
    piece_count: int = 1  # the words from here to the end of the written word
    tail: str = ""  # their letters

    phrase: str | None = None
    word_class: str = "OPEN"
    concept: tuple = ()  # equal for words that mean the same
    value: float = math.nan
    flags: set = field(default_factory=set)
    marker: "Word | None" = None  # its preposition
    cluster: "Word | None" = None  # the first of its conjuncts, appositions or name parts
    slot: Slot = field(default_factory=Slot)
    relative_slot: Slot = field(default_factory=Slot)  # the one that a relative clause gives it
    target: "Word | None" = None  # what it negates
    weight: float = 0.0

    def __repr__(self):
        return f"{self.form}@{self.at}"

    def has(self, *flags):
        """Any of them."""
        return not self.flags.isdisjoint(flags)

    @property
    def touches_next(self):
        return self.after is not None and self.end == self.after.start

    @property
    def pieces(self):
        pieces = [self]
        while len(pieces) < self.piece_count:
            pieces.append(pieces[-1].after)
        return pieces


def both(flag, one, other):
    return flag in one.flags and flag in other.flags


def either(flag, one, other):
    return flag in one.flags or flag in other.flags


def only_one(flag, one, other):
    return (flag in one.flags) != (flag in other.flags)


@cache
def typical_length(vectors):
    return float(np.median(np.linalg.norm(vectors.matrix[:10_000], axis=1)))


def embedding(key, vectors, weighting):
    (row,) = vectors.rows([key])
    if row < 0:
        return Embedding(unit(vectors_from_spelling(vectors, [key])[0].astype(float)), known=False)
    vector = vectors.matrix[row].astype(float)
    length = np.linalg.norm(vector) / typical_length(vectors)
    importance = min(weighting.most_importance, max(weighting.least_importance, length))
    return Embedding(unit(vector), True, word_weights(vectors, [key]).item(), importance)


def put_in_order(text):
    for at, word in enumerate(text):
        word.at, word.before, word.after = at, None, None
    for word, following in pairwise(text):
        word.after, following.before = following, word


def read_words(parses, number, analyzer):
    rows, text = range(*parses.starts[number : number + 2]), []
    for at, row in enumerate(rows):
        keys = parses.keys[parses.key_ids[row]], parses.keys[parses.lemma_ids[row]]
        labels = UPOS[parses.tags[row]], RELATIONS[parses.relations[row]], SHAPES[parses.shapes[row]]
        is_abjad = keys[0].startswith(tuple(analyzer.language.spelling.abjad_letters))
        vectors = (embedding(key, analyzer.vectors, analyzer.weighting) for key in keys)
        text.append(Word(at, *keys, *labels, *parses.offsets[row].tolist(), is_abjad, *vectors))
    for word, head in zip(text, parses.heads[rows], strict=True):
        word.head = text[head - 1] if head else None
    put_in_order(text)
    for word in reversed(text):
        dash, following = word.before, word.after
        is_sign = dash and dash.form == "-" and dash.touches_next and not (dash.before and dash.before.touches_next)
        if word.touches_next and word.is_abjad and following.is_abjad and following.piece_count < MOST_PIECES:
            word.piece_count = following.piece_count + 1
        word.has_minus, word.tail = bool(is_sign), "".join(piece.form for piece in word.pieces)
    return text


def find_phrases(text, lexicon):
    for word in text:
        rest = [] if word.phrase else [other for other in text[word.at + 1 :] if other.form != "-"]
        for count, last in enumerate(rest[: LONGEST_PHRASE - 1], 1):
            ending = " ".join(other.form for other in rest[:count])
            if found := [phrase for first in (word.form, word.lemma) if (phrase := f"{first} {ending}") in lexicon]:
                for member in text[word.at : last.at + 1]:
                    member.phrase = found[0]
        verb = word.head
        is_particle = word.relation in ("compound:prt", "advmod") and verb and verb.at < word.at
        if is_particle and not verb.phrase and (phrase := f"{verb.lemma} {word.form}") in lexicon:
            verb.phrase = word.phrase = phrase


def look_up(word, lexicon, digits):
    word.concept = "lemma", word.lemma
    if set(word.form[:2]) & set("0123456789"):
        word.value = digits.value(word.form) * (-1 if word.has_minus else 1)
    entries = [lexicon[key] for key in (word.phrase, word.form, word.lemma) if lexicon[key].group is not None]
    if word.tag == "PRON" and len(word.form) == 1:  # a suffix may be spelled like a particle
        entries = [entry for entry in entries if entry.word_class == "PRONOUN"]
    if entries:
        word.word_class, word.concept = entries[0].word_class, ("group", entries[0].group)
        if word.word_class in NUMERALS:
            word.value = entries[0].value


def resolve_homograph(word, text, grammar):
    match word.word_class, word.tag:
        case "MODAL", "NOUN":
            word.word_class, word.concept = "OPEN", ("lemma", word.lemma)
        case "MODAL", "PROPN":
            word.word_class, word.concept = "DATE", ("lemma", word.lemma)
        case "PRONOUN", "PROPN" if word.shape == "upper" and len(word.form) > 1:
            word.word_class, word.concept = "OPEN", ("lemma", word.lemma)
        case "NEGATION", "ADP" if not word.phrase and word.form in grammar.negations_or_prepositions:
            word.word_class = "TO"
        case "QUESTION", _ if word.at > 2 and text[-1].form != "?":
            word.word_class = "RELATIVE"
        case ("DATE", "VERB" | "AUX") | ("CARDINAL", "PRON" | "VERB"):
            word.word_class = "OPEN"
        case "ORDINAL", "NOUN" if word.relation != "compound":
            word.word_class = "OPEN"


def is_content(word, weighting):
    if word.word_class != "OPEN":
        return word.word_class in CONTENT_CLASSES
    return word.tag in CONTENT_TAGS or (word.tag != "PUNCT" and word.form_vector.rarity > weighting.rare)


def is_name(word, text):
    capitals = sum(other.shape in CAPITALS for other in text)
    lacks_its_capital = word.shape == "lower" and capitals and not word.is_abjad
    stands_out = word.before and word.shape in CAPITALS and 2 * capitals < len(text) + 2
    return (word.tag == "PROPN" and not lacks_its_capital) or word.word_class == "DATE" or stands_out


def first_flags(word, text, lexicon, weighting):
    if word.word_class in NUMERALS or word.shape == "digit":
        return {"CONTENT", "NUMBER", "NOMINAL"}
    if is_content(word, weighting):
        if is_name(word, text):
            return {"CONTENT", "NAME", "NOMINAL"}
        is_nominal = word.tag == "NOUN" or word.relation in {*SUBJECTS, "obj", "obl:agent"}
        return {"CONTENT", "NOMINAL"} if is_nominal else {"CONTENT"}
    if word.word_class == "NEGATION" and not (word.after and lexicon[word.after.form].word_class == "ONLY"):
        return {"NEGATOR"}
    return {"NOMINAL"} if word.word_class == "PRONOUN" else set()


def mark_lead_in(text, weighting):
    colons = [word.at for word in text[:-2] if word.form in (":", "|") and word.at <= weighting.longest_lead_in]
    for word in text[: max(colons, default=0)]:
        word.flags.add("LEAD_IN")


def read_number(first, lexicon):
    """Return the last word of the number that begins with `first`, and its value."""
    last, thousands, group, previous = first, 0, first.value, first.value
    while last.after and last.word_class != "ORDINAL":
        after_and = last.after.word_class == "AND"
        word = last.after.after if after_and or last.after.form == "-" else last.after
        if not word or not word.has("NUMBER") or word.shape == "digit":
            break
        value, phrase = word.value, lexicon[word.phrase]
        has_room = previous >= 20 and previous % 10 == 0 and value < (10 if previous < 100 else previous)
        if phrase.word_class == "CARDINAL" and word.phrase == word.before.phrase:
            value = previous
        elif (after_and and value < 1) or phrase.value == 0.5:
            group += value
        elif word.word_class == "MULTIPLIER" and 0 < group < value and not after_and:
            group *= value
        elif has_room and first.shape != "digit":
            thousands, group = (thousands + group, value) if previous >= 1000 else (thousands, group + value)
        else:
            break
        last, previous = word, value
    return last, single(thousands + group) if last is not first and group % 1 else thousands + group


def join_numbers(text, lexicon):
    for first in text:
        if first.has("NUMBER") and not first.has("CONTINUES") and not math.isnan(first.value):
            last, value = read_number(first, lexicon)
            for word in text[first.at : last.at + 1]:
                word.value, word.concept = value, ("number", value)
                if word is not first:
                    word.flags = {"NUMBER", "CONTINUES"}


def is_marker(word):
    return word.relation == "case" or (word.relation == "mark" and word.word_class != "RELATIVE")


def mark_heads(text, grammar):
    dependents = {head: [word for word in text if word.head is head] for head in text}
    for head, words in dependents.items():
        head.marker = next(filter(is_marker, words), None)
    for head, words in dependents.items():
        arguments = {word.relation for word in words if word.word_class not in ("RELATIVE", "QUESTION")}
        has_agent = any(word.marker and word.marker.word_class == "BY" and not word.has("NUMBER") for word in words)
        agent_tells = grammar.agent_marker_shows_passive or head.relation == "acl"
        holds = {
            "HAS_SUBJECT": arguments & SUBJECTS,
            "HAS_OBJECT": "obj" in arguments,
            "PASSIVE": any(word.relation in ("aux:pass", "nsubj:pass", "obl:agent") for word in words)
            or (has_agent and agent_tells and head.tag == "VERB" and "obj" not in arguments),
        }
        head.flags |= {flag for flag in holds if holds[flag]}


def cluster_of(word):
    belongs_to_head = word.head and (
        word.relation in ("appos", "flat", "fixed", "list")
        or (word.relation == "conj" and word.tag != "VERB")
        or (word.relation == "compound" and word.flags & word.head.flags & {"NAME", "NUMBER"})
    )
    return cluster_of(word.head) if belongs_to_head else word


def role_of(word):
    head, marker = word.cluster.head, word.marker or word.cluster.marker
    match word.cluster.relation, marker and marker.word_class:
        case "nsubj" | "nsubj:pass" | "csubj" | "csubj:pass", _:
            return "PATIENT" if head.has("PASSIVE") else "AGENT"
        case "obj", _:
            return "PATIENT"
        case "iobj", _:
            return "RECIPIENT"
        case ("nmod:poss", _) | ("compound", None):
            return "OWNER"
        case ("acl" | "acl:relcl" | "ccomp" | "xcomp" | "parataxis", _) | ("advcl", None):
            return "CLAUSE"
        case _, None:
            return "MODIFIER"
        case "obl:agent", _:
            return "AGENT"
        case _, "BY" if head.has("PASSIVE") or head.tag == "NOUN":
            return "AGENT"
        case _, "OF":
            return "OWNER"
        case _, "TO":
            return "RECIPIENT"
    return marker.concept


def find_roles(text):
    for word in text:
        word.cluster = cluster_of(word)
        if word.cluster.head and word.cluster.relation != "conj":
            word.slot = Slot(role_of(word), word.cluster.head)
        if word.relation in ("acl", "acl:relcl"):
            word.head.relative_slot = Slot("PATIENT" if word.has("PASSIVE", "HAS_SUBJECT") else "AGENT", word)


def find_negated(text):
    def negate(negator, target):
        negator.flags.add("NEGATOR")
        negator.target = target
        target.flags.add("NEGATED")

    for word in text:
        if word.has("NEGATOR"):
            target = word.head or word
            is_argument = target.relation in {*SUBJECTS, "obj", "conj"} and target.tag != "VERB"
            negate(word, (target.cluster.head or text[0]) if is_argument else target)
    for word in text:
        if word.relation in ("xcomp", "ccomp", "advcl") and word.head.word_class == "REFUSAL":
            negate(word.head, word)


def weight_of(word, weighting):
    if word.has("NUMBER"):
        return 0 if word.has("CONTINUES") else weighting.number
    if word.has("CONTENT"):
        weight = weighting.content + weighting.content_by_rarity * word.lemma_vector.rarity
        return weight * word.form_vector.importance * (weighting.reporting if word.word_class == "REPORTING" else 1)
    if word.tag == "PUNCT":
        return 0
    return weighting.negator_or_pronoun if word.has("NEGATOR", "NOMINAL") else weighting.function_word


def analyze(parses, number, analyzer):
    """Return the Words of one text of a ParsedBatch."""
    return analyze_afresh(read_words(parses, number, analyzer), analyzer)


def analyze_afresh(text, analyzer):
    language, weighting, lexicon = analyzer.language, analyzer.weighting, plain_lexicon(analyzer.lexicon)
    digits = Digits(language.numbers)
    put_in_order(text)
    for word in text:
        word.phrase, word.word_class, word.value, word.target, word.flags = None, "OPEN", math.nan, None, set()
        word.slot = word.relative_slot = Slot()
    find_phrases(text, lexicon)
    for word in text:
        look_up(word, lexicon, digits)
        resolve_homograph(word, text, language.grammar)
        word.flags = first_flags(word, text, lexicon, weighting)
    mark_lead_in(text, weighting)
    join_numbers(text, lexicon)
    mark_heads(text, language.grammar)
    find_roles(text)
    find_negated(text)
    for word in text:
        word.weight = weight_of(word, weighting)
    return text


def text_vector(text):
    vectors = [word.form_vector for word in text]
    return unit_sum([one.rarity * one.importance for one in vectors], [one.direction for one in vectors])
