"""The twin of alignment/_sure_words.pyx: opposites, other names and exchanged roles that leave no doubt."""

import math
from functools import cache
from itertools import combinations, product

from plain_analysis import SUBJECTS, both, only_one
from plain_likeness import Spelling

SHORTEST_STEM = 4
LONGEST_COMPARED = 32


def opposition_kind(one, other, grammar):
    def are_opposed(keys, affixes, is_suffix):
        stem = keys[0].removesuffix(affixes[0]) if is_suffix else keys[0].removeprefix(affixes[0])
        built = tuple(stem + affix if is_suffix else affix + stem for affix in affixes)
        return len(stem) >= SHORTEST_STEM and built == keys

    spellings = [keys[::step] for keys in [(one.form, other.form), (one.lemma, other.lemma)] for step in (1, -1)]
    for pairs, is_suffix, kind in [
        (grammar.negative_prefixes, False, "negation"),
        (grammar.negative_suffixes, True, "negation"),
        (grammar.opposite_prefixes, False, "replaced"),
    ]:
        if any(are_opposed(keys, pair.split("|"), is_suffix) for pair in pairs for keys in spellings):
            return kind
    return None


def note_affixes(found, language, may_be_undone):
    def is_unmatched(word):
        return word.has("CONTENT") and found[word].coverage < 1 and not found[word].is_answered

    for one, other in product(filter(is_unmatched, found.left), filter(is_unmatched, found.right)):
        if found[one].partner is not other and found[one].coverage >= found.thresholds.close:
            continue
        if found[one].relation != "SYNONYM" and (kind := opposition_kind(one, other, language.grammar)):
            change = found.add(kind, not (may_be_undone or found[one].is_detached or found[other].is_detached))
            change.likely = not may_be_undone
            found.claim(change, one, other)


@cache
def common_letters(one, other):
    if not one or not other:
        return 0
    if one[0] == other[0]:
        return 1 + common_letters(one[1:], other[1:])
    return max(common_letters(one[1:], other), common_letters(one, other[1:]))


def look_alike(one, other, spelling):
    ours, theirs = (word.form.translate(spelling.without_finals)[:LONGEST_COMPARED] for word in (one, other))
    return 2 * common_letters(ours, theirs) > min(len(ours), len(theirs))


def is_new_name(found, word, across, spelling):
    def may_be_respelled(other):
        return word.is_abjad != other.is_abjad or look_alike(word, other, spelling)

    names = [other for other in across if other.has("NAME") and found[other].coverage < found.thresholds.same]
    return found[word].best < found.thresholds.close and not any(map(may_be_respelled, names))


def have_one_subject(found, *verbs):
    ours, theirs = (
        [word for word in found.text_of[verb] if word.head is verb and word.relation in SUBJECTS] for verb in verbs
    )
    return not (ours and theirs) or found[ours[-1]].partner is theirs[-1]


def keeps_neighbours(found, one, other):
    return all(
        found.correspond(*words) for words in [(one.before, other.before), (one.after, other.after)] if all(words)
    )


def weigh_numbers(found, one, other, change):
    if not both("NUMBER", one, other):
        return False
    are_answered = found[one].is_answered and found[other].is_answered
    change.sure = one.shape == other.shape == "digit" and not are_answered and keeps_neighbours(found, one, other)
    codes = math.isnan(one.value) + math.isnan(other.value)
    change.kind = "name" if codes == 2 else "replaced" if codes and not change.sure else "number"
    return codes == 2


def weigh_names(found, one, other, change, spelling):
    are_acronyms, are_proper = one.shape == other.shape == "upper", one.tag == other.tag == "PROPN"
    if one.is_abjad != other.is_abjad:
        return False
    if are_acronyms:
        is_new = found[one].best < found.thresholds.close and not spelling.same_skeleton(one.form, other.form)
    else:
        is_new = is_new_name(found, one, found.right, spelling) and is_new_name(found, other, found.left, spelling)
    if is_new and both("NAME", one, other) and (are_acronyms or are_proper):
        change.sure = keeps_neighbours(found, one, other)
    are_new_names = is_new and (one.is_abjad or both("NAME", one, other))
    return are_new_names or (are_proper and change.likely and not look_alike(one, other, spelling))


def note_replacements(found, language, may_be_undone):
    spelling, confirmed = Spelling(language), set()
    for one in found.left:
        other, change = found[one].partner, found[one].owner
        if not other or not change or change.sure or not both("CONTENT", one, other):
            continue
        if found[one].relation == "ANTONYM" and change.kind == "replaced":
            is_alone = keeps_neighbours(found, one, other) or (found.is_quiet(one) and found.is_quiet(other))
            change.sure = not may_be_undone and have_one_subject(found, one, other) and is_alone
        elif change.kind == "number":
            if weigh_numbers(found, one, other, change):
                confirmed.add(change)
        elif change.kind == "name" and weigh_names(found, one, other, change, spelling):
            confirmed.add(change)
    for change in found.changes:
        change.likely |= change.sure
        if change.kind == "name" and not change.sure and change not in confirmed:
            change.kind = "replaced"


def note_lone_names(found, language):
    def is_lone(word, across):
        link = found[word]
        is_added = link.owner and link.owner.kind in ("removed", "added") and not link.is_detached
        return (
            is_added and word.has("NAME") and not word.is_abjad and is_new_name(found, word, across, Spelling(language))
        )

    ours, theirs = (
        [word for word in text if is_lone(word, across)] for text, across in (found.texts, found.texts[::-1])
    )
    if ours and theirs:
        change = found.add("name", False)
        change.likely = True
        found.claim(change, ours[0], theirs[0])


def has_one_governor(found, word):
    governor = word.slot.governor or word
    changed = [
        other
        for other in found.text_of[word]
        if other.head in (governor, word) and other.relation in ("advmod", "case")
        if found[other].coverage < found.thresholds.alike and found[other].owner
    ]
    return found[governor].coverage >= found.thresholds.sure and governor.word_class != "MUTUAL" and not changed


def is_exchange(found, first, second):
    between = found.left[first.at + 1 : second.at]
    pivots = [word for word in between if word.tag in ("VERB", "ADJ", "ADV", "ADP", "SCONJ")]

    def has_stayed(word):
        link = found[word]
        return link.partner and link.coverage >= found.thresholds.sure and not only_one("PASSIVE", word, link.partner)

    def place(word):
        return found[word].partner.at if found[word].partner else -1

    return (
        min(found[first].coverage, found[second].coverage) >= found.thresholds.same
        and first.tag != "VERB"
        and not any(word.tag in ("CCONJ", "PUNCT") or word.word_class in ("AND", "MUTUAL") for word in between)
        and all(map(has_stayed, pivots))
        and any(place(second) < place(word) < place(first) and word.word_class != "OF" for word in pivots)
    )


def have_traded_markers(found, change):
    markers = [
        (found.left[word.at - 1], found.right[partner.at - 1])
        for word in found.left
        if found[word].owner is change and found[word].coverage >= found.thresholds.same
        if (partner := found[word].partner) and word.at and partner.at
    ]
    concepts = [[one.concept for one in pair] for pair in markers if all(one.tag in ("ADP", "SCONJ") for one in pair)]
    return len(concepts) == 2 and concepts[0] == concepts[1][::-1] and concepts[0][0] != concepts[1][0]


def note_roles(found):
    words = found.left + found.right
    moved = [word for word in words if found[word].owner and found[word].owner.kind == "roles"]
    opposites = [word for word in found.left if found[word].relation == "ANTONYM"]
    if len(opposites) == 1 or any(word.has("CONTENT") for word in opposites):
        for word in moved:
            found[word].owner = None
        return
    swapped = [word for word in moved if "SWAPPED" in found[word].shifts]
    governors = [word.slot.governor for word in swapped if word.slot.governor and found[word.slot.governor].partner]
    by_order = sum(bool(found[word].shifts & {"MIRRORED", "TRADED"}) for word in words)
    by_order += sum(only_one("PASSIVE", word, found[word].partner) for word in governors)
    is_clear = all(has_one_governor(found, word) and found[word].coverage >= found.thresholds.sure for word in swapped)
    traded = combinations([word for word in found.left if "TRADED" in found[word].shifts], 2)
    is_shown = (is_clear and min(len(swapped), by_order) >= 2) or any(is_exchange(found, *pair) for pair in traded)
    if moved and (is_shown or have_traded_markers(found, found[moved[-1]].owner)):
        found[moved[-1]].owner.sure = found[moved[-1]].owner.likely = True


def find_sure_words(found, language, has_spare_negation):
    may_be_undone = has_spare_negation or found.has_swap()
    note_affixes(found, language, may_be_undone)
    note_replacements(found, language, may_be_undone)
    note_lone_names(found, language)
    note_roles(found)
