"""The parser's learned stages again, slowly and plainly, for lower-case ASCII and plain Hebrew words."""

from copy import copy
from functools import cache
from itertools import product
from types import SimpleNamespace

import numpy as np

from treematch.languages import language_of
from treematch.parsing.labels import RELATIONS, TAG_IDS, UPOS
from treematch.parsing.training.lexicon import Entry

HEBREW_PREFIXES, HEBREW_SUFFIXES = language_of("he").conventions.prefixes, language_of("he").conventions.suffixes
PLAIN = str.maketrans("ךםןףץ123456789", "כמנפצ000000000")
MULTIPLIERS = [
    0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93, 0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53,
    0xBF58476D1CE4E5B9,
]  # fmt: skip
OUTSIDE = SimpleNamespace(
    text="", form=1, ending=1, entry=Entry(*[255] * 8), shape=255, role=255, tag=len(UPOS), fine_tag=255, head=0
)


def tags(names):
    return [TAG_IDS[name] for name in names.split()]


@cache
def hashed(text):
    value = 0x811C9DC5
    for letter in text.translate(PLAIN):
        value = (value ^ ord(letter)) * 0x9E3779B1 % 2**32
        value ^= value >> 15
    return value


def offsets(size, features, group=0):
    found = []
    for place, values in enumerate(features, 64 * group + 1):
        total = sum(int(value) * by for value, by in zip([place, *values], MULTIPLIERS, strict=False)) % 2**64
        found.append(((total ^ total >> 29) * 0x94D049BB133111EB % 2**64 >> 32) * (size - 64) >> 32)
    return np.array(found)


def scores(table, features, group=0):
    return table[offsets(len(table), features, group)[:, None] + np.arange(64)].sum(axis=0)


def word_of(text, lexicon, role=0):
    shape = 3 if any(map(str.isdigit, text)) else 0 if any(map(str.isalpha, text)) else 4
    entry = lexicon.get(text.translate(PLAIN), Entry())
    return SimpleNamespace(text=text, form=hashed(text), ending=hashed(text[-2:]), entry=entry, shape=shape, role=role)


def split_features(token, split, previous, following, last):
    whole, stem, prefix, suffix = token.entry, split.entry, split.prefix + 1, split.suffix + 1
    way, sides, length = prefix * 32 + suffix, (prefix > 0) + 2 * (suffix > 0), min(len(split.text), 7)
    innermost = ord(split.before[-1]) if prefix else 0
    lengths, confidence = divmod(whole.split - 1, 4)
    usual = whole.split and 1 + confidence + 4 * (lengths == 4 * len(split.before) + len(split.after))
    gain = whole.frequency and (stem.frequency - whole.frequency + 256) // 2
    opening, ending, next_letter = hashed(split.text[:2]), hashed(split.text[-2:]), hashed(following.text[:1])
    return [
        (way,), (way, token.form), (split.form,), (split.form, prefix > 0), (split.form, suffix > 0),
        (split.form, innermost), (usual,), (usual, sides), (usual, innermost, suffix),
        (usual, whole.frequency // 4), (sides, length), (sides, gain), (innermost, gain),
        (sides, stem.frequency // 2, whole.frequency > 0), (sides, stem.split, whole.frequency > 0),
        (innermost, length, stem.frequency > 0), (innermost, stem.tag), (innermost, stem.broad),
        (innermost, stem.hint), (innermost, opening), (innermost, ord(split.text[0]), length), (innermost, ending),
        (suffix, stem.tag), (suffix, whole.tag), (suffix, ending), (suffix, ord(split.text[-1]), length),
        (way, previous.form), (way, following.form), (way, token.form, previous.form),
        (way, token.form, following.form), (way, token.form, last.entry.tag // 4), (way, token.form, next_letter),
        (prefix, last.form), (prefix, last.prefix + 1, last.entry.tag // 4),
        (innermost, stem.tag // 4, last.entry.tag // 4, last.prefix + 1),
        (innermost, stem.tag // 4, last.entry.broad),
        (innermost, stem.tag // 4, following.entry.tag // 4, next_letter), (innermost, ending, previous.ending),
        (suffix, stem.tag // 4, next_letter), (suffix, stem.tag // 4, following.entry.tag // 4),
        (suffix, innermost, last.entry.tag // 4),
    ]  # fmt: skip


def splits(text, lexicon):
    """Return the ways to split a token, shortest prefixes and suffixes first."""
    runs = {run.replace("|", ""): number for number, run in reversed([*enumerate(HEBREW_PREFIXES)])} | {"": -1}
    suffixes = {suffix.translate(PLAIN): number for number, suffix in enumerate(HEBREW_SUFFIXES)} | {"": -1}
    found = []
    for begin, end in product(range(len(text)), range(len(text), 0, -1)):
        before, stem, after = text[:begin], text[begin:end], text[end:]
        prefix, suffix = runs.get(before.translate(PLAIN)), suffixes.get(after.translate(PLAIN))
        if prefix is not None and suffix is not None and len(stem) > bool(after):
            pieces = [*HEBREW_PREFIXES[prefix].split("|") * bool(before), stem, *[after] * bool(after)]
            found.append(word_of(stem, lexicon))
            vars(found[-1]).update(before=before, after=after, prefix=prefix, suffix=suffix, pieces=pieces)
    return found


def segment(table, lexicon, texts):
    tokens = [OUTSIDE, *(word_of(text, lexicon) for text in texts), OUTSIDE]
    last, pieces = SimpleNamespace(**vars(OUTSIDE), prefix=-1), []
    for previous, token, following in zip(tokens, tokens[1:], tokens[2:], strict=False):
        ways = splits(token.text, lexicon)
        last = ways[
            np.argmax([scores(table, split_features(token, way, previous, following, last))[0] for way in ways])
        ]
        pieces += last.pieces
    return pieces


def tag_features(words, at):
    far_left, left, word, right, far_right = [OUTSIDE, OUTSIDE, *words, OUTSIDE, OUTSIDE][at : at + 5]
    verbs = tags("VERB AUX")
    verb_before = next((1 + other.fine_tag for other in reversed(words[:at]) if other.tag in verbs), 0)
    verb_after = any(other.entry.tag // 4 - 1 in verbs for other in words[at + 1 :])
    length, shape, first, last = min(len(word.text), 8), word.shape * 3, hashed(word.text[0]), hashed(word.text[-1])
    pattern = int("1" + "".join({"ו": "1", "י": "2"}.get(letter, "0") for letter in word.text[:8]), 3)
    ends_in_mark = words[-1].shape == 4
    likely, right_likely = word.entry.tag // 4, right.entry.tag // 4
    return [
        (word.role,), (word.form,), (word.form, word.role), (word.form, shape), (last,), (word.ending, word.role),
        (hashed(word.text[-3:]),), (hashed(word.text[-4:]),), (hashed(word.text[:2]), length),
        (hashed(word.text[:3]),), (first, last, length), (pattern, likely), (pattern, first), (pattern, last),
        (shape, left.shape, right.shape), (shape, word.entry.hint, left.tag == len(UPOS)),
        (shape, word.entry.frequency // 4), (word.entry.broad,), (word.entry.narrow,), (word.entry.topic,),
        (word.entry.tag,), (word.entry.other_tag,), (word.entry.tag, shape),
        (likely, word.entry.other_tag, left.tag), (left.fine_tag,), (left.fine_tag, far_left.tag),
        (left.tag, word.form), (left.fine_tag, word.ending), (left.tag, right.entry.tag), (left.form,),
        (left.form, word.form), (left.form, likely), (left.entry.narrow,), (left.ending, word.ending),
        (left.form, far_left.tag), (far_left.form,), (right.form,), (right.form, word.form),
        (right.form, word.ending), (right.entry.narrow,), (right.entry.broad, likely), (right.ending, right.role),
        (right_likely, word.form), (right_likely, right.entry.other_tag, right.shape),
        (right_likely, far_right.entry.tag // 4, likely), (far_right.form,), (far_right.entry.broad,),
        (verb_before, verb_after, word.entry.broad), (verb_before, verb_after, left.tag, last),
        (ends_in_mark, verb_before > 0, far_left.tag, left.tag, word.ending),
        (verb_before > 0, verb_after, shape, likely, word.entry.other_tag // 4),
        (verb_before > 0, verb_after, shape, word.entry.hint, last),
    ]  # fmt: skip


def tag(table, tag_of, words, learn=lambda at, features, totals: None):
    for at, word in enumerate(words):
        features = tag_features(words, at)
        columns = scores(table, features)
        totals = columns[len(UPOS) :][: len(tag_of)] + columns[tag_of]
        learn(at, features, totals)
        word.fine_tag = int(totals.argmax())
        word.tag = tag_of[word.fine_tag]


def bucket(distance):
    return min(distance, 5) + (distance >= 7) + (distance >= 11) + (distance > 20)


def phrase(words, at):
    """Sum up a word and its dependents so far; beyond the sentence's ends there is a blank."""
    word = words[at] if 0 <= at < len(words) else OUTSIDE
    dependents = [phrase(words, other) for other in range(len(words)) if words[other].head == at + 1 > 0]
    left = [other for other in dependents if other.position < at]
    right = [other for other in dependents if other.position > at]
    found = copy(word)
    found.position, found.shape = at, word.shape * 8 + word.role
    found.broad, found.narrow, found.topic = word.entry[1:4]
    found.first, found.last = left[0].first if left else at, right[-1].last if right else at
    found.left_tags, found.right_tags = (sum({1 << other.tag for other in side}) for side in (left, right))
    found.leftmost, found.left_form = (1 + left[0].tag, left[0].form) if left else (0, 0)
    found.rightmost, found.right_form = (1 + right[-1].tag, right[-1].form) if right else (0, 0)
    markers = [(other.form + 3 * other.right_form) % 2**32 for other in left if other.tag in tags("ADP SCONJ PART")]
    found.marker = markers[0] if markers else 0
    found.auxiliary = next((other.form for other in reversed(left) if other.tag in tags("AUX")), 0)
    found.state = word.tag
    if word.tag == TAG_IDS["PUNCT"]:
        found.state = found.fine_tag = (word.form + word.role) % 2**32
    found.state |= sum({1 << 9 + other.tag for other in left if other.tag in tags("ADP SCONJ PART AUX CCONJ")})
    found.state |= any(other.tag == TAG_IDS["PART"] for other in right) << 8
    found.state |= any(other.tag in tags("NOUN PRON PROPN") and not other.marker for other in right) << 7
    return found


def pair_features(words, a, b):
    a_edge, b_edge, distance = words[a.last], words[b.first], bucket(b.position - a.position)
    return [
        (a.form, a.tag), (b.form, b.tag), (a.fine_tag, a.leftmost, a.rightmost),
        (b.fine_tag, b.leftmost, b.rightmost), (a.tag, a.left_tags), (b.tag, b.right_tags),
        (a.fine_tag, b.fine_tag), (a.state, b.state), (a.state, b.state, distance),
        (a.fine_tag, b.fine_tag, distance), (a.form, b.form), (a.form, b.state), (a.state, b.form),
        (a.form, b.fine_tag, b.leftmost), (a.fine_tag, a.rightmost, b.form), (a.narrow, b.state),
        (a.state, b.narrow), (a.topic, a.tag, b.fine_tag), (a.fine_tag, b.topic, b.tag), (a.broad, b.broad),
        (a.narrow, b.narrow), (a.topic == b.topic, a.broad == b.broad, a.fine_tag == b.fine_tag, b.state),
        (a.tag, b.tag, a.ending, b.ending), (a.state, b.state, a.shape, b.shape),
        (a.tag, b.tag, a.leftmost, b.leftmost), (a.tag, b.tag, a.rightmost, b.rightmost),
        (a.fine_tag, b.fine_tag, a.rightmost, b.leftmost), (a.tag, b.tag, a.leftmost, b.rightmost),
        (a.tag, b.fine_tag, b.left_tags), (a.state, b.state, a.right_tags),
        (a.tag, b.tag, a.left_tags, b.left_tags), (a.form, b.marker), (a.narrow, b.marker), (a.topic, b.marker),
        (a.fine_tag, b.marker, b.tag), (a.tag, b.marker, b.form), (a.tag, b.marker, b.narrow),
        (a.tag, b.marker, distance), (a.marker, b.marker, a.tag, b.tag), (a.marker, a.tag, b.state),
        (a.state, b.left_form, b.tag), (a.left_form, a.tag, b.state), (a.tag, b.tag, a.left_form, b.left_form),
        (a.state, b.auxiliary, b.fine_tag), (a.form, b.right_form, b.tag),
        (a.state, b.state, a_edge.tag, b_edge.tag), (a.tag, b.tag, b_edge.form), (a.tag, b.tag, a_edge.form),
        (a.state, b.tag, bucket(a.last - a.first)), (a.tag, b.state, bucket(b.last - b.first)),
    ]  # fmt: skip


def surrounding_features(far_left, left, a, b, right, far_right):
    return [
        (left.state, a.state, b.state), (a.state, b.state, right.state), (left.fine_tag, a.fine_tag, b.fine_tag),
        (a.fine_tag, b.fine_tag, right.fine_tag), (left.tag, a.tag, b.tag, right.tag),
        (left.state, a.state, b.state, right.state), (far_left.state, left.state, a.tag, b.tag),
        (a.tag, b.tag, right.state, far_right.state), (left.form, a.tag, b.tag), (a.tag, b.tag, right.form),
        (left.tag, a.form, b.tag), (a.tag, b.form, right.tag), (a.form, b.tag, right.tag),
        (left.tag, a.tag, b.form), (left.fine_tag, left.rightmost, a.fine_tag, a.leftmost),
        (b.fine_tag, b.rightmost, right.fine_tag, right.leftmost), (b.fine_tag, right.state, far_right.fine_tag),
        (far_left.fine_tag, left.state, a.fine_tag), (b.form, right.form), (left.form, a.form),
        (b.narrow, right.state), (b.state, right.narrow), (left.narrow, a.state), (b.form, right.marker),
        (b.state, right.marker, right.tag), (left.form, b.marker), (left.fine_tag, a.state, b.marker),
        (a.tag, b.tag, right.tag, right.left_tags), (b.tag, right.tag, b.shape, right.shape, a.tag),
        (b.state, far_right.form, right.tag),
    ]  # fmt: skip


def attach(table, words):
    """Score every move anew at each step, and make the best."""
    for word in words:
        word.head = 0
    while len(pending := [at for at, word in enumerate(words) if not word.head]) > 1:
        phrases = [phrase(words, at) for at in (-1, -1, *pending, -1, -1)]
        moves = []
        for window in (phrases[at : at + 6] for at in range(len(pending) - 1)):
            a, b = window[2:4]
            totals = scores(table, pair_features(words, a, b)) + scores(table, surrounding_features(*window), 1)
            moves += [(totals[0], a.position, b.position), (totals[1], b.position, a.position)]
        _, head, dependent = max(moves, key=lambda move: move[0])
        words[dependent].head = head + 1


def arc_features(words, at):
    word, head = phrase(words, at), phrase(words, words[at].head - 1)
    grandparent, before, after = phrase(words, head.head - 1), *[OUTSIDE, *words, OUTSIDE][at : at + 3 : 2]
    side = at < head.position
    distance = 2 * bucket(abs(at - head.position)) + side
    earlier = [other.relation for other in words[:at] if other.head == word.head]
    later = [phrase(words, other) for other in range(at + 1, len(words)) if words[other].head == word.head]
    core = ("nsubj", "nsubj:pass", "csubj", "obj", "iobj", "obl:agent", "expl", "cop")
    core_so_far = sum({1 << relation for relation in earlier if RELATIONS[relation] in core})
    previous_relation = earlier[-1] if earlier else RELATIONS.index("root")
    next_sibling = later[0] if later else phrase(words, -1)
    bare = {other.tag for other in later if (other.position < head.position) == side and not other.marker}
    later_bare_tags = sum(1 << tag for tag in bare & set(tags("NOUN PRON PROPN")))
    return [
        (side, word.fine_tag), (side, word.form), (side, word.form, head.tag), (side, word.tag, head.form),
        (side, word.form, head.form), (side, word.fine_tag, head.fine_tag), (side, word.state, head.state),
        (distance, word.state, head.tag), (side, word.narrow, word.state), (side, word.topic, word.state),
        (side, head.narrow, word.state), (side, word.shape, head.shape, word.tag, head.tag),
        (side, word.ending, head.ending), (side, word.marker, word.tag, head.fine_tag),
        (side, word.marker, head.form), (side, word.marker, word.narrow), (side, word.tag, word.left_tags),
        (side, word.tag, word.right_tags), (side, word.left_form, head.tag),
        (side, word.tag, head.auxiliary, head.fine_tag), (side, word.state, head.tag, head.left_tags),
        (side, word.state, head.tag, head.right_tags), (side, word.state, head.tag, core_so_far),
        (side, word.state, previous_relation), (side, word.state, head.tag, later_bare_tags),
        (side, word.state, next_sibling.state, next_sibling.marker), (side, word.tag, head.state, grandparent.tag),
        (side, word.tag, before.tag, after.tag), (side, word.tag, after.form), (side, word.tag, before.form),
        (side, word.state, head.fine_tag, head.state),
    ]  # fmt: skip


def label(table, words):
    root = RELATIONS.index("root")
    for at, word in enumerate(words):
        word.relation = int(scores(table, arc_features(words, at))[:root].argmax()) if word.head else root
    with_agent = {word.head for word in words if RELATIONS[word.relation] == "obl:agent"}
    for word in words:
        if RELATIONS[word.relation] == "nsubj" and word.head in with_agent:
            word.relation = RELATIONS.index("nsubj:pass")
