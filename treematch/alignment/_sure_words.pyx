"""Picks out the changes of open words that leave no doubt: opposites, other names, and exchanged roles."""

from libc.math cimport isnan
from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memcmp
from libcpp.vector cimport vector

from treematch.alignment._differences cimport Change
from treematch.alignment._findings cimport Link
from treematch.alignment._swaps cimport MIRRORED, SWAPPED, TRADED
from treematch.analysis cimport *
from treematch.parsing.label_ids cimport *

cdef enum:
    SHORTEST_STEM = 4


cdef inline bint are_equal(const uint32_t* one, const uint32_t* other, int32_t size) noexcept nogil:
    return not memcmp(one, other, size * sizeof(uint32_t))


cdef bint are_opposed(const Key* one, const Key* other, const Opposition* affixes) noexcept nogil:
    """Tell whether two keys are one stem, with the first affix and with the second."""
    cdef int32_t stem = one.size - affixes.sizes[0], at = stem if affixes.is_suffix else 0
    if stem < SHORTEST_STEM or stem != other.size - affixes.sizes[1]:
        return False
    return (
        are_equal(one.letters + at, affixes.letters[0], affixes.sizes[0])
        and are_equal(other.letters + at, affixes.letters[1], affixes.sizes[1])
        and are_equal(
            one.letters + (0 if at else affixes.sizes[0]), other.letters + (0 if at else affixes.sizes[1]), stem
        )
    )


cdef inline bint share_an_end(const Key* one, const Key* other) noexcept nogil:
    return min(one.size, other.size) >= SHORTEST_STEM and (
        are_equal(one.letters, other.letters, SHORTEST_STEM)
        or are_equal(one.letters + one.size - SHORTEST_STEM, other.letters + other.size - SHORTEST_STEM, SHORTEST_STEM)
    )


cdef const Opposition* opposition_of(const Word* one, const Word* other, Rules rules) noexcept nogil:
    cdef const Opposition* affixes
    cdef size_t at
    if not (share_an_end(one.form, other.form) or share_an_end(one.lemma, other.lemma)):
        return NULL
    for at in range(rules.oppositions.size()):
        affixes = &rules.oppositions[at]
        if (
            are_opposed(one.form, other.form, affixes) or are_opposed(other.form, one.form, affixes)
            or are_opposed(one.lemma, other.lemma, affixes) or are_opposed(other.lemma, one.lemma, affixes)
        ):
            return affixes
    return NULL


cdef inline bint is_unmatched(Findings found, int side, int32_t word) noexcept nogil:
    """Tell whether a word has no equal in its place. Two spellings that are close may yet be opposites."""
    cdef const Link* link = &found.links[side][word]
    return found.texts[side].words[word].flags & CONTENT and link.coverage < 1 and not link.is_answered


cdef int note_affixes(Findings found, Rules rules, bint may_be_undone) except -1 nogil:
    cdef int32_t left, right, change
    cdef const Opposition* affixes
    for left in range(found.texts[0].size if rules.oppositions.size() else 0):
        for right in range(found.texts[1].size if is_unmatched(found, 0, left) else 0):
            if not is_unmatched(found, 1, right) or found.links[0][left].relation == SYNONYM:
                continue
            if found.links[0][left].partner != right and found.links[0][left].coverage >= found.thresholds.close:
                continue
            affixes = opposition_of(&found.texts[0].words[left], &found.texts[1].words[right], rules)
            if affixes != NULL:
                change = found.add(NEGATION_CHANGED if affixes.negates else REPLACED, not (
                    may_be_undone or found.links[0][left].is_detached or found.links[1][right].is_detached
                ))
                found.changes[change].likely = not may_be_undone
                found.claim(change, 0, left, left)
                found.claim(change, 1, right, right)
    return 0


cdef bint look_alike(const Key* one, const Key* other) noexcept nogil:
    """Tell whether half of the shorter word's letters come in order in the other, as in two spellings of a name."""
    cdef int32_t row[33]
    cdef int32_t down, across, diagonal, above, width = min(other.size, 32)
    for across in range(width + 1):
        row[across] = 0
    for down in range(min(one.size, 32)):
        diagonal = 0
        for across in range(width):
            above = row[across + 1]
            row[across + 1] = diagonal + 1 if one.ordinary[down] == other.ordinary[across] else max(above, row[across])
            diagonal = above
    return 2 * row[width] > min(one.size, width)


cdef bint is_new_name(Findings found, int side, int32_t word) noexcept nogil:
    """Tell whether the other side has a word in no spelling, nor in another script."""
    cdef const Key* form = found.texts[side].words[word].form
    cdef const Text* other = found.texts[1 - side]
    cdef int32_t at
    if found.links[side][word].best >= found.thresholds.close:
        return False
    for at in range(other.size):
        if other.words[at].flags & NAME and found.links[1 - side][at].coverage < found.thresholds.same:
            if form.is_abjad != other.words[at].form.is_abjad or look_alike(form, other.words[at].form):
                return False
    return True


cdef bint have_one_subject(Findings found, int32_t left, int32_t right) noexcept nogil:
    """If not, opposites may be converses: "she gave it to him", "he got it from her"."""
    cdef int32_t side, at
    cdef int32_t subjects[2]
    for side in range(2):
        subjects[side] = -1
        for at in range(found.texts[side].size):
            if found.texts[side].words[at].head == (right if side else left):
                if found.texts[side].words[at].arc in (NSUBJ, NSUBJ_PASS):
                    subjects[side] = at
    return min(subjects[0], subjects[1]) < 0 or found.links[0][subjects[0]].partner == subjects[1]


cdef bint keeps_neighbours(Findings found, int32_t left, int32_t right) noexcept nogil:
    cdef int32_t step, one, other
    for step in range(-1, 2, 2):
        one, other = left + step, right + step
        if 0 <= one < found.texts[0].size and 0 <= other < found.texts[1].size:
            if not found.correspond(one, other):
                return False
    return True


cdef bint weigh_numbers(Findings found, int32_t left, int32_t right, Change* change) noexcept nogil:
    """The rules may have read only one of two numbers, as in "May 7" and "May 70". Tell whether both are codes."""
    cdef const Word* one = &found.texts[0].words[left]
    cdef const Word* other = &found.texts[1].words[right]
    cdef int codes = (isnan(one.value) != 0) + (isnan(other.value) != 0)
    if not one.flags & other.flags & NUMBER:
        return False
    if one.shape == other.shape == WITH_DIGIT:
        if not (found.links[0][left].is_answered and found.links[1][right].is_answered):
            change.sure = keeps_neighbours(found, left, right)
    if codes == 2:
        change.kind = NAME_CHANGED
    elif codes and not change.sure:
        change.kind = REPLACED
    return codes == 2


cdef bint weigh_names(Findings found, int32_t left, int32_t right, Change* change) noexcept nogil:
    """Tell whether two words are two names, and not two spellings or no names at all."""
    cdef const Word* one = &found.texts[0].words[left]
    cdef const Word* other = &found.texts[1].words[right]
    cdef bint is_new, are_acronyms = one.shape == other.shape == UPPER, are_proper = one.tag == other.tag == PROPN
    cdef bint are_names = one.flags & other.flags & NAME != 0
    if one.form.is_abjad != other.form.is_abjad:
        return False
    if are_acronyms:
        is_new = found.links[0][left].best < found.thresholds.close and one.form.skeleton != other.form.skeleton
    else:
        is_new = is_new_name(found, 0, left) and is_new_name(found, 1, right)
    if is_new and are_names and (are_acronyms or are_proper):
        change.sure = keeps_neighbours(found, left, right)
    if is_new and (are_names or one.form.is_abjad):
        return True
    return are_proper and change.likely and not look_alike(one.form, other.form)


cdef int note_replacements(Findings found, bint may_be_undone) except -1 nogil:
    """A change of name that is not confirmed counts as any replaced word."""
    cdef vector[bint] is_confirmed
    cdef int32_t left, right, at
    cdef Change* change
    is_confirmed.resize(found.changes.size())
    for left in range(found.texts[0].size):
        right, at = found.links[0][left].partner, found.links[0][left].owner
        if right < 0 or at < 0 or found.changes[at].sure:
            continue
        if not found.texts[0].words[left].flags & found.texts[1].words[right].flags & CONTENT:
            continue
        change = &found.changes[at]
        if change.kind == REPLACED and found.links[0][left].relation == ANTONYM:
            change.sure = not may_be_undone and have_one_subject(found, left, right) and (
                keeps_neighbours(found, left, right) or (found.is_quiet(0, left) and found.is_quiet(1, right))
            )
        elif change.kind == NUMBER_CHANGED:
            is_confirmed[at] = weigh_numbers(found, left, right, change)
        elif change.kind == NAME_CHANGED and weigh_names(found, left, right, change):
            is_confirmed[at] = True
    for at in range(<int32_t>found.changes.size()):
        change = &found.changes[at]
        change.likely = change.likely or change.sure
        if change.kind == NAME_CHANGED and not (is_confirmed[at] or change.sure):
            change.kind = REPLACED
    return 0


cdef int32_t lone_name(Findings found, int side) noexcept nogil:
    """Return the first name in what only one side has, or -1. Without capitals, a name is too often a guess."""
    cdef int32_t at, owner
    cdef const Word* word
    for at in range(found.texts[side].size):
        owner = found.links[side][at].owner
        if owner >= 0 and found.changes[owner].kind in (REMOVED, ADDED) and not found.links[side][at].is_detached:
            word = &found.texts[side].words[at]
            if word.flags & NAME and not word.form.is_abjad and is_new_name(found, side, at):
                return at
    return -1


cdef int note_lone_names(Findings found) except -1 nogil:
    """Where a sentence was rebuilt, one name can replace another in quite another place."""
    cdef int32_t left = lone_name(found, 0), right = lone_name(found, 1), change
    if min(left, right) >= 0:
        change = found.add(NAME_CHANGED, False)
        found.changes[change].likely = True
        found.claim(change, 0, left, left)
        found.claim(change, 1, right, right)
    return 0


cdef bint has_converse(Findings found) noexcept nogil:
    """Tell whether a word gave way to its opposite, which undoes a swap: "bought from", "sold to".

    Two prepositions that did so have only changed places.
    """
    cdef int32_t at, opposites = 0
    for at in range(found.texts[0].size):
        if found.links[0][at].relation == ANTONYM:
            if found.texts[0].words[at].flags & CONTENT:
                return True
            opposites += 1
    return opposites == 1


cdef bint has_one_governor(Findings found, int side, int32_t word) noexcept nogil:
    """Tell whether the other side has what governs a word too, unchanged in its adverbs and in its prepositions."""
    cdef const Word* words = found.texts[side].words
    cdef int32_t at, governor = words[word].slots[0].governor
    if governor < 0:
        governor = word
    if found.links[side][governor].coverage < found.thresholds.sure or words[governor].word_class == MUTUAL:
        return False
    for at in range(found.texts[side].size):
        if words[at].head in (governor, word) and words[at].arc in (ADVMOD, CASE):
            if found.links[side][at].coverage < found.thresholds.alike and found.links[side][at].owner >= 0:
                return False
    return True


cdef bint is_exchange(Findings found, int32_t first, int32_t second) noexcept nogil:
    """Tell whether two words changed places around others that stayed, and that do more than join or equate them."""
    cdef const Word* words = found.texts[0].words
    cdef const Link* links = found.links[0].data()
    cdef int32_t at, partner
    cdef bint has_pivot = False
    if min(links[first].coverage, links[second].coverage) < found.thresholds.same or words[first].tag == VERB:
        return False
    for at in range(first + 1, second):
        if words[at].tag in (CCONJ, PUNCT) or words[at].word_class in (AND, MUTUAL):
            return False
        if words[at].tag in (VERB, ADJ, ADV, ADP, SCONJ):
            partner = links[at].partner
            if links[at].coverage < found.thresholds.sure or partner < 0:
                return False
            if (words[at].flags ^ found.texts[1].words[partner].flags) & PASSIVE:
                return False
            has_pivot |= links[second].partner < partner < links[first].partner and words[at].word_class != OF
    return has_pivot


cdef bint has_exchange(Findings found) noexcept nogil:
    cdef int32_t first, second
    for first in range(found.texts[0].size):
        for second in range(first + 2, found.texts[0].size if found.links[0][first].shifts & TRADED else 0):
            if found.links[0][second].shifts & TRADED and is_exchange(found, first, second):
                return True
    return False


cdef inline bint follows_marker(const Word* words, int32_t word) noexcept nogil:
    return word > 0 and words[word - 1].tag in (ADP, SCONJ)


cdef bint have_traded_markers(Findings found, int32_t change) noexcept nogil:
    """Tell whether two words of a change each took the other's preposition."""
    cdef const Word* words = found.texts[0].words
    cdef const Word* others = found.texts[1].words
    cdef const Link* links = found.links[0].data()
    cdef int32_t at, count = 0
    cdef int32_t marked[2]
    for at in range(found.texts[0].size):
        if links[at].owner == change and links[at].coverage >= found.thresholds.same and links[at].partner >= 0:
            if follows_marker(words, at) and follows_marker(others, links[at].partner):
                marked[min(count, 1)] = at
                count += 1
    return (
        count == 2 and words[marked[0] - 1].concept != words[marked[1] - 1].concept
        and words[marked[0] - 1].concept == others[links[marked[1]].partner - 1].concept
        and words[marked[1] - 1].concept == others[links[marked[0]].partner - 1].concept
    )


cdef void note_roles(Findings found) noexcept nogil:
    """A swap is sure if the parse and the order of the words both show it, or the parse and a change of voice."""
    cdef int32_t side, at, change = -1, governor, partner
    cdef int by_parse = 0, by_order = 0
    cdef bint is_clear = True, is_undone = has_converse(found)
    cdef Link* link
    cdef const Word* words
    for side in range(2):
        words = found.texts[side].words
        for at in range(found.texts[side].size):
            link = &found.links[side][at]
            by_order += link.shifts & (MIRRORED | TRADED) != 0
            if link.owner < 0 or found.changes[link.owner].kind != ROLES_CHANGED:
                continue
            change, governor = link.owner, words[at].slots[0].governor
            if is_undone:
                link.owner = -1
            if link.shifts & SWAPPED:
                by_parse += 1
                is_clear &= has_one_governor(found, side, at) and link.coverage >= found.thresholds.sure
                partner = found.links[side][governor].partner if governor >= 0 else -1
                if partner >= 0:
                    by_order += (words[governor].flags ^ found.texts[1 - side].words[partner].flags) & PASSIVE != 0
    if change < 0 or is_undone:
        return
    if (is_clear and by_parse >= 2 and by_order >= 2) or has_exchange(found) or have_traded_markers(found, change):
        found.changes[change].sure = found.changes[change].likely = True


cdef int find_sure_words(Findings found, Rules rules, bint has_spare_negation) except -1 nogil:
    cdef bint may_be_undone = has_spare_negation or found.has_swap()
    note_affixes(found, rules, may_be_undone)
    note_replacements(found, may_be_undone)
    note_lone_names(found)
    note_roles(found)
    return 0
