# The features of how shared words changed their order and their roles.

from libc.stdint cimport int32_t

from treematch.alignment cimport DISPLACES, INVERTED, MIRRORED, MOVED, RECAST, STAYED, SWAPPED, TRADED, Differences
from treematch.analysis cimport AGENT, CONTENT, MUTUAL, NAME, NUMBER, PASSIVE, PATIENT, Word
from treematch.judging._groups cimport TINY, Order, Roles
from treematch.parsing.label_ids cimport ADJ, ADV, DET


cdef inline void measure_order(Differences found, Order* out) noexcept nogil:
    cdef const Word* words = found.texts[0].words
    cdef const int32_t* partners = found.alignment[0].data()
    cdef int32_t at, other, previous = -1, count = 0, crossed, size = found.texts[0].size
    cdef bint is_crossing
    cdef float alike = found.thresholds.alike
    for at in range(size):
        if partners[at] < 0 or not words[at].flags & CONTENT or found.coverage[0][at] < alike:
            continue
        count += 1
        crossed = 0
        for other in range(size):
            is_crossing = partners[other] >= 0 and (other > at) != (partners[other] > partners[at])
            if is_crossing and words[other].flags & CONTENT:
                if found.coverage[0][other] >= alike and words[other].cluster != words[at].cluster:
                    crossed += 1
                    if words[at].flags & words[other].flags & NAME:
                        out.match_name_crossings = 1
                    if other == at + 1 and partners[other] == partners[at] - 1:
                        out.match_neighbours_exchanged += 1
        out.match_crossings += crossed
        out.match_breaks += previous > partners[at]
        if crossed and not (at and partners[at] and partners[at - 1] == partners[at] - 1 and words[at - 1].tag != DET):
            out.match_lone_moves += not (at + 1 < size and partners[at + 1] == partners[at] + 1)
        previous = partners[at]
    out.match_crossings /= max(1, count * (count - 1))


cdef inline void measure_roles(Differences found, Roles* out) noexcept nogil:
    cdef const Word* word
    cdef const Word* partner
    cdef int32_t side, at, shift
    cdef float shared = TINY
    cdef bint core
    for side in range(2):
        for at in range(found.texts[side].size):
            shift = found.swaps.shifts[side][at]
            if not shift:
                continue
            word, partner = &found.texts[side].words[at], &found.texts[1 - side].words[found.alignment[side][at]]
            core = word.slots[0].role in (AGENT, PATIENT) and partner.slots[0].role in (AGENT, PATIENT)
            shared += 1
            out.roles_stayed += shift & STAYED
            out.roles_voice += 0.5 * ((word.flags ^ partner.flags) & PASSIVE != 0)
            if shift & RECAST:
                if core:
                    out.roles_core_recast += 0.5
                else:
                    out.roles_recast += 0.5
            elif shift & MOVED:
                if word.flags & (NAME | NUMBER):
                    out.roles_names_moved += 0.5
                elif word.tag in (ADJ, ADV):
                    out.roles_modifiers_moved += 0.5
                else:
                    out.roles_moved += 0.5
            out.roles_inverted += 0.5 * (shift & INVERTED != 0)
            out.roles_displaces += 0.5 * (shift & DISPLACES != 0)
            if shift & SWAPPED:
                if (
                    word.slots[0].governor >= 0
                    and found.texts[side].words[word.slots[0].governor].word_class == MUTUAL
                ):
                    out.roles_mutual_swapped = 1
                elif core:
                    out.roles_core_swapped = 1
                else:
                    out.roles_swapped = 1
            out.roles_traded += 0.5 * (shift & TRADED != 0)
            if shift & MIRRORED:
                out.roles_mirrored += 0.5 * (shift & STAYED != 0)
                out.roles_mirrored_and_moved += 0.5 * (shift & STAYED == 0)
    out.roles_stayed /= shared
    out.roles_around_verb = found.swaps.around_verb
    out.roles_around_passive = found.swaps.around_passive
    out.roles_around_preposition = found.swaps.around_preposition
    out.roles_around_conjunction = found.swaps.around_conjunction
