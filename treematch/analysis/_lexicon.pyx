"""A lexicon's arrays and a vocabulary's words, where kernels can read them."""

cimport cython

from treematch._base.flat_map cimport clear_for, put


cdef int number_words(FlatMap& table, list words) except -1:
    cdef Py_ssize_t at
    cdef vector[uint64_t] hashes
    for word in words:  # apart from the next loop, in which the CPU can then wait for many buckets at once
        hashes.push_back(hash_of(word))
    clear_for(table, hashes.size())
    for at in range(len(words)):
        put(table, hashes[at], at + 1)
    return 0


cdef uint64_t hash_of_phrase(str phrase):
    """Mix the hashes of its words."""
    cdef uint64_t state = 0, word = 0
    cdef Py_UCS4 letter
    for letter in phrase:
        if letter == " ":
            state, word = mixed(state, word), 0
        else:
            word = mixed(word, letter)
    return mixed(state, word)


@cython.final
cdef class Vocabulary:
    def __cinit__(self, list words not None):
        number_words(self.rows, words)


@cython.final
cdef class Entries:
    def __cinit__(self, list words, classes, values, groups, starts, others, codes):
        cdef uint64_t state
        cdef str word
        number_words(self.ids, words)
        self.classes, self.values, self.groups = classes, values, groups
        self.starts, self.others, self.codes = starts, others, codes
        self.phrase_filter.resize(FILTER_BITS // 8)
        phrases = {entry: word for entry, word in enumerate(words) if " " in word}
        clear_for(self.phrases, len(phrases))
        for entry, word in phrases.items():
            state = hash_of_phrase(word)
            put(self.phrases, state, entry + 1)
            self.phrase_filter[state % FILTER_BITS // 8] |= 1 << state % 8
