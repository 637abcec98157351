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
    SEGMENTED  # a letter of the tokens that the segmenter may split

cpdef enum Role:
    WHOLE
    PREFIX
    STEM
    STEM_BEFORE_SUFFIX
    SUFFIX
    HYPHEN  # with a word right against it on both sides

cdef enum:
    # Longer sentences are parsed in parts, which keeps time linear in the length of a text.
    LONGEST_SENTENCE = 200
    TAG_COUNT = 17

# One character as the models see it: lower-cased, with variants unified and marks left out.
cdef struct Letter:
    uint32_t code
    uint32_t hashed  # what hashes take for it: all digits are alike, and so are the two forms of a letter
    int32_t start, end  # in the text as given
    uint8_t kind
    uint8_t upper
    uint8_t lossy  # `code` is not what `normal_form` would give
    uint8_t vowel  # its place among the vowel letters from 1, or 0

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


cdef inline uint32_t hash_of(const Letter* letters, int begin, int end) noexcept nogil:
    cdef uint32_t value = 0x811C9DC5U
    cdef int at
    for at in range(begin, end):
        value = (value ^ letters[at].hashed) * 0x9E3779B1U
        value ^= value >> 15
    return value


cdef inline uint32_t hash_of_last(const Letter* letters, const Word* word, int count) noexcept nogil:
    return hash_of(letters, max(word.begin, word.end - count), word.end)


cdef inline uint32_t hash_of_first(const Letter* letters, const Word* word, int count) noexcept nogil:
    return hash_of(letters, word.begin, min(word.end, word.begin + count))


cdef inline Word no_word() noexcept nogil:
    """Return what stands beyond either end of a sentence."""
    return Word(0, 0, 1, 1, 0, Entry(255, 255, 255, 255, 255, 255, 255, 255), 255, 255, TAG_COUNT, 255, 255)
