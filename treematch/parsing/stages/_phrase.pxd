from libc.stdint cimport uint32_t

from treematch.parsing.label_ids cimport ADP, AUX, CCONJ, NOUN, PART, PRON, PROPN, PUNCT, SCONJ
from treematch.parsing.tokens cimport Word

# A word, with a summary of the dependents that it has so far.
cdef struct Phrase:
    uint32_t form, ending, tag, fine_tag, broad, narrow, topic, shape
    int position, first, last  # of the word, and of the ends of its phrase
    uint32_t state  # its tag, what kinds of function words it has, and whether a bare noun follows
    uint32_t left_tags, right_tags  # a bit for each tag among the dependents
    uint32_t leftmost, rightmost  # 1 + the outermost dependent's tag, or 0
    uint32_t left_form, right_form
    uint32_t marker  # its preposition or subordinator
    uint32_t auxiliary


cdef inline Phrase phrase_of(const Word* word, int position) noexcept nogil:
    # Which mark it is says as much as another word's tag.
    cdef uint32_t fine_tag = word.form + word.role if word.tag == PUNCT else word.fine_tag
    return Phrase(
        word.form, word.ending, word.tag, fine_tag, word.entry.broad, word.entry.narrow, word.entry.topic,
        word.shape * 8 + word.role, position, position, position,
        fine_tag if word.tag == PUNCT else word.tag, 0, 0, 0, 0, 0, 0, 0, 0,
    )


cdef inline void adopt(Phrase* head, const Phrase* dependent) noexcept nogil:
    """Add a dependent that lies further out than those that `head` has on that side."""
    if dependent.position > head.position:
        head.last = dependent.last
        head.right_tags |= 1 << dependent.tag
        head.rightmost = 1 + dependent.tag
        head.right_form = dependent.form
        if dependent.tag == PART:
            head.state |= 1 << 8
        elif dependent.tag in (NOUN, PRON, PROPN) and not dependent.marker:
            head.state |= 1 << 7
        return
    head.first = dependent.first
    head.left_tags |= 1 << dependent.tag
    head.leftmost = 1 + dependent.tag
    head.left_form = dependent.form
    if dependent.tag in (ADP, SCONJ, PART):
        head.marker = dependent.form + 3 * dependent.right_form
    elif dependent.tag == AUX and not head.auxiliary:
        head.auxiliary = dependent.form
    if dependent.tag in (ADP, SCONJ, PART, AUX, CCONJ):
        head.state |= 1 << (9 + dependent.tag)


cdef inline int bucket(int distance) noexcept nogil:
    return distance if distance < 5 else 5 if distance < 7 else 6 if distance < 11 else 7 + (distance > 20)
