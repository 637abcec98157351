"""The numbers that kernels use for what the twins call by name. Some results depend on their bits."""

import struct
from functools import reduce

from treematch.parsing.labels import RELATION_IDS, SHAPES, TAG_IDS

# In the order of analysis/_words.pxd.
FLAGS = (
    "CONTENT", "NUMBER", "NAME", "NOMINAL", "NEGATOR", "NEGATED", "PASSIVE", "CONTINUES", "LEAD_IN", "HAS_SUBJECT",
    "HAS_OBJECT",
)  # fmt: skip
ROLES = (None, "AGENT", "PATIENT", "RECIPIENT", "OWNER", "MODIFIER", "CLAUSE")


def mixed(state, value):
    state = ((state ^ value) * 0x9E3779B97F4A7C15 + 1) % 2**64
    return state ^ state >> 29


def hash_of(letters):
    return reduce(mixed, map(ord, letters), 0)


def concept_code(concept):
    match concept:
        case "lemma", lemma:
            return hash_of(lemma)
        case "group", group:
            return mixed(1, group)
        case "number", value:
            return mixed(2, *struct.unpack("Q", struct.pack("d", value)))


def role_code(role):
    return ROLES.index(role) if role in ROLES else concept_code(role) % 2**32 | 0x100


def text_hash(text):
    """Of two texts, the one with the lower hash is taken as the left."""
    state = 0
    for word in text:
        head = word.head.at + 1 if word.head else 0
        place = head << 16 | RELATION_IDS[word.relation] << 8 | TAG_IDS[word.tag]
        sense = hash_of(word.lemma) + SHAPES.index(word.shape) + concept_code(word.concept) + hash_of(word.tail[::-1])
        state = reduce(mixed, [hash_of(word.form), place, sense % 2**64], state)
    return state


def _signs(kind, code, count):
    bits = mixed(mixed(kind, code), 0) >> 20
    return [1 if bits >> at & 1 else -1 for at in range(count)]


def tag_signs(tag, count):
    return _signs(3, TAG_IDS[tag], count)


def role_signs(role, count):
    return _signs(4, role_code(role), count)


def relation_signs(relation, count):
    return _signs(4, 32 + RELATION_IDS[relation], count)


def trigram_bucket(trigram):
    """Trigrams in one bucket count as equal."""
    first, second, third = map(ord, trigram)
    return mixed(first << 42 | second << 21 | third, 0) % 8192
