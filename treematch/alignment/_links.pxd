# The word alignment that users see.

from libc.stdint cimport int32_t

from treematch.alignment._differences cimport Differences
from treematch.alignment._likeness cimport word_pair
from treematch.analysis cimport CONTENT, Word
from treematch.parsing.label_ids cimport PUNCT


cdef inline int support(Differences found, int32_t left, int32_t right) noexcept:
    """Count the links beside and above two words."""
    cdef const int32_t* links = found.matcher.links[0].data()
    cdef int32_t head = found.texts[0].words[left].head
    return (
        (links[left - 1] == right - 1 if left and right else left == right)
        + (left + 1 < found.texts[0].size and links[left + 1] == right + 1)
        + (head >= 0 and links[head] >= 0 and links[head] == found.texts[1].words[right].head)
    )


cdef inline set word_links(Differences found):
    """Return the match's word pairs, less those that only chance brought together, with small holes filled."""
    cdef const Word* one
    cdef const Word* other
    cdef int32_t side, left, right, at
    cdef float sure = found.thresholds.sure
    links = set()
    for left in range(found.texts[0].size):
        one, right = &found.texts[0].words[left], found.matcher.links[0][left]
        if right >= 0:
            other = &found.texts[1].words[right]
            if word_pair(found.likeness, 0, left, right).sameness >= sure or (
                (one.tag == PUNCT) == (other.tag == PUNCT)
                and ((one.flags | other.flags) & CONTENT or support(found, left, right))
            ):
                links.add((left, right))
            continue
        for right in range(found.texts[1].size):
            if found.matcher.links[1][right] < 0 and one.tag == found.texts[1].words[right].tag:
                if support(found, left, right) >= 2:
                    links.add((left, right))
    # Several words can answer one, as in a long number or an acronym.
    for side in range(2):
        for at in range(found.texts[side].size):
            if found.matcher.links[side][at] < 0 and found.coverage[side][at] >= sure:
                right = found.likeness.nearest[side][at]
                if word_pair(found.likeness, side, at, right).sameness >= sure:
                    links.add((right, at) if side else (at, right))
    return links
