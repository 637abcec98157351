from libc.stdint cimport int32_t, uint8_t, uint32_t
from libcpp.vector cimport vector

cpdef enum Kind:
    SPACE = 1
    LINE_BREAK
    INVISIBLE
    POINT  # belongs to the character before, and leaves its key alone
    ACCENT  # belongs to the character before, and to its key
    SYMBOL
    EMOJI
    DIGIT
    LETTER
    HEBREW

cpdef enum Role:
    WHOLE
    PREFIX
    STEM
    STEM_BEFORE_SUFFIX
    SUFFIX
    HYPHEN  # with a word right against it on both sides

cdef enum Shape:
    LOWER
    CAPITALIZED
    UPPER
    WITH_DIGIT
    OTHER

cdef enum:
    # Longer sentences are parsed in parts, which keeps time linear in the length of a text.
    LONGEST_SENTENCE = 200
    TAG_COUNT = 17

# Positions in `labels.UPOS`.
cdef enum Tag:
    ADJ, ADP, ADV, AUX, CCONJ, DET, INTJ, NOUN, NUM, PART, PRON, PROPN, PUNCT, SCONJ, SYM, VERB, X

# One character as the models see it: lower-cased, with variants unified and marks left out.
cdef struct Letter:
    uint32_t code
    int32_t start, end  # in the text as given
    uint8_t kind
    uint8_t upper
    uint8_t lossy  # `code` is not what `normal_form` would give

# What the lexicon knows of a word; all zero if nothing. See `lexicon.Entry`.
cdef struct Entry:
    uint8_t frequency, broad, narrow, topic, tag, other_tag, hint, split

cdef struct Word:
    int32_t begin, end  # its letters
    uint32_t form  # their hash
    uint32_t ending  # the hash of the last two
    int32_t head  # from 1 within the sentence, 0 for its root
    Entry entry
    uint8_t shape, role, tag, fine_tag, relation


cdef class Words:
    cdef vector[Letter] letters
    cdef vector[Word] words
    # Where each text and each sentence starts in `words`, and one more entry for the end.
    cdef vector[int32_t] text_starts, sentence_starts

    cdef void append(self, int begin, int end, Role role) noexcept nogil
    cdef vector[int32_t] chosen(self, sentences)


cdef class Stage:
    cdef void run(self, Words batch) noexcept nogil


cdef inline bint is_final_form(uint32_t code) noexcept nogil:
    return code in (0x5DA, 0x5DD, 0x5DF, 0x5E3, 0x5E5)


cdef inline uint32_t hash_of(const Letter* letters, int begin, int end) noexcept nogil:
    """Hash letters; all digits are alike, and so are the two forms of a Hebrew letter."""
    cdef uint32_t code, value = 0x811C9DC5U
    cdef int at
    for at in range(begin, end):
        code = letters[at].code
        if letters[at].kind == DIGIT:
            code = 48
        elif letters[at].kind == HEBREW:
            code += is_final_form(code)
        value = (value ^ code) * 0x9E3779B1U
        value ^= value >> 15
    return value


cdef inline uint32_t hash_of_last(const Letter* letters, const Word* word, int count) noexcept nogil:
    return hash_of(letters, max(word.begin, word.end - count), word.end)


cdef inline uint32_t hash_of_first(const Letter* letters, const Word* word, int count) noexcept nogil:
    return hash_of(letters, word.begin, min(word.end, word.begin + count))


cdef inline Word no_word() noexcept nogil:
    """Return what stands beyond either end of a sentence."""
    return Word(0, 0, 1, 1, 0, Entry(255, 255, 255, 255, 255, 255, 255, 255), 255, 255, TAG_COUNT, 255, 255)
