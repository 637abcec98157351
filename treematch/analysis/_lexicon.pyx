"""A lexicon's arrays, where kernels can read them."""

cimport cython


@cython.final
cdef class Entries:
    def __cinit__(self, list words, classes, values, groups, starts, others, codes):
        cdef uint64_t state
        cdef str word
        self.ids = dict(zip(words, range(len(words))))
        self.classes, self.values, self.groups = classes, values, groups
        self.starts, self.others, self.codes = starts, others, codes
        self.phrase_filter.resize(FILTER_BITS // 8)
        for entry, word in enumerate(words):
            if " " in word:
                state = 0
                for part in word.split(" "):
                    state = mixed(state, hash_of(part))
                self.phrases[state] = entry
                self.phrase_filter[state % FILTER_BITS // 8] |= 1 << state % 8
