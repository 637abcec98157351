"""Gives each word a lemma, and numbers the distinct words and lemmas of a batch."""

cimport cython
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp
from libcpp.vector cimport vector

from treematch.parsing.label_ids cimport WITH_DIGIT
from treematch.parsing.tokens cimport STEM_BEFORE_SUFFIX, HashTable, Letter, Word, Words, fetch_slot, hash_of_last

from collections import namedtuple

import numpy as np

cpdef enum Scope:
    # What a rule is filed under; the first that has one decides.
    WORD_AND_FINE_TAG
    WORD_AND_TAG
    ENDING_AND_FINE_TAG

cdef enum:
    LONGEST_ENDING = 5
    AHEAD = 3   # words, whose rules are on their way from memory

MAX_ENDING = LONGEST_ENDING

Lemmatized = namedtuple("Lemmatized", "keys key_ids lemma_ids rare")

# Distinct strings, end to end, with an open-addressed index.
cdef struct Pool:
    vector[uint32_t] codes
    vector[int32_t] starts, slots

# The lemma that a string of the pool had when it was last a word, and all else that this depended on.
cdef struct Reading:
    uint64_t circumstances
    int32_t lemma


cpdef inline uint32_t rule_key(Scope scope, uint32_t form, uint32_t tag) noexcept nogil:
    return form + (<uint32_t> scope * 256 + tag) * 0x9E3779B1U


cdef int number_last(Pool* pool) noexcept nogil:
    """Return the number of the string just written to `codes`, and take it back if it is not new."""
    cdef size_t at, begin = pool.starts.back(), length = pool.codes.size() - begin
    cdef size_t mask = pool.slots.size() - 1
    cdef const uint32_t* codes = pool.codes.data()
    cdef uint32_t value = 0
    cdef int known
    for at in range(begin, begin + length):
        value = (value ^ value >> 15 ^ codes[at]) * 0x9E3779B1U
    at = (value ^ value >> 15) & mask
    while pool.slots[at] >= 0:
        known = pool.slots[at]
        if <size_t> (pool.starts[known + 1] - pool.starts[known]) == length and not memcmp(
            codes + pool.starts[known], codes + begin, length * sizeof(uint32_t)
        ):
            pool.codes.resize(begin)
            return known
        at = (at + 1) & mask
    pool.slots[at] = pool.starts.size() - 1
    pool.starts.push_back(pool.codes.size())
    return pool.slots[at]


cdef bint write_letters(Pool* pool, const Letter* letters, int begin, int end) noexcept nogil:
    """Write letters to the pool, and tell whether they are less than the normal form."""
    cdef bint lossy = False
    cdef int at
    for at in range(begin, end):
        pool.codes.push_back(letters[at].code)
        lossy |= letters[at].lossy
    return lossy


@cython.final
cdef class Lemmatizer:
    """Rule r cuts `cuts[r]` letters off the end of a word, and adds `additions[added[r]]`."""

    cdef HashTable rules
    cdef const uint8_t[::1] cuts
    cdef const int32_t[::1] added, starts
    cdef const uint32_t[::1] codes
    cdef vector[uint32_t] final_forms, ordinary_forms

    def __cinit__(self, keys, const uint8_t[::1] cuts not None, const int32_t[::1] added not None,
                  str additions not None, final_forms):
        """Each of the `additions` ends in a line feed."""
        codes = np.frombuffer(additions.encode("utf-32-le"), dtype="<u4").astype(np.uint32)
        for final, ordinary in final_forms:
            self.final_forms.push_back(ord(final))
            self.ordinary_forms.push_back(ord(ordinary))
        self.rules = HashTable(keys)
        self.cuts, self.added, self.codes = cuts, added, codes
        self.starts = np.append(0, np.flatnonzero(codes == 10) + 1).astype(np.int32)
        if not self.rules.size == cuts.shape[0] == added.shape[0]:
            raise ValueError("each lemma rule needs a key, a cut and an addition")
        if np.min(added, initial=0) < 0 or np.max(added, initial=-1) >= self.starts.shape[0] - 1:
            raise ValueError("a lemma rule names an addition that is not there")

    cdef int rule_for(self, const Letter* letters, const Word* word) noexcept nogil:
        cdef int length, rule
        if word.shape == WITH_DIGIT:
            return -1
        rule = self.rules.find(rule_key(WORD_AND_FINE_TAG, word.form, word.fine_tag))
        if rule < 0:
            rule = self.rules.find(rule_key(WORD_AND_TAG, word.form, word.tag))
        length = min(word.end - word.begin - 2, LONGEST_ENDING)
        while rule < 0 and length > 0:
            rule = self.rules.find(
                rule_key(ENDING_AND_FINE_TAG, hash_of_last(letters, word, length), word.fine_tag)
            )
            length -= 1
        return rule

    cdef bint write_lemma(self, Pool* pool, const Letter* letters, const Word* word) noexcept nogil:
        """Write the lemma to the pool, unless it is the word itself."""
        cdef int at, rule = self.rule_for(letters, word)
        cdef int addition = self.added[rule] if rule >= 0 else 0
        if rule >= 0 and (self.cuts[rule] or self.starts[addition + 1] - self.starts[addition] > 1):
            write_letters(pool, letters, word.begin, word.end - self.cuts[rule])
            for at in range(self.starts[addition], self.starts[addition + 1] - 1):
                pool.codes.push_back(self.codes[at])
            return pool.codes.size() > <size_t> pool.starts.back()
        if word.role == STEM_BEFORE_SUFFIX and word.end > word.begin:
            # Without its suffix, the stem's last letter takes its final form.
            for at in range(<int> self.ordinary_forms.size()):
                if letters[word.end - 1].code == self.ordinary_forms[at]:
                    write_letters(pool, letters, word.begin, word.end - 1)
                    pool.codes.push_back(self.final_forms[at])
                    return True
        return False

    cdef int number_lemma(self, Pool* pool, vector[Reading]& readings, const Letter* letters, const Word* word,
                          int key) noexcept nogil:
        cdef uint64_t circumstances = (
            <uint64_t> word.form << 32 | word.shape << 24 | word.role << 16 | word.tag << 8 | word.fine_tag
        )
        if key >= 0 and readings[key].lemma >= 0 and readings[key].circumstances == circumstances:
            return readings[key].lemma
        cdef int lemma = number_last(pool) if self.write_lemma(pool, letters, word) else key
        if key >= 0:
            readings[key] = Reading(circumstances, lemma)
        return lemma

    def lemmatize(self, Words batch not None):
        """Return distinct strings, and the words' and the lemmas' positions among them.

        A word whose letters are less than its normal form is `rare`. It has -1, and so has a lemma that is that word.
        """
        numbers = np.empty((2, len(batch)), dtype=np.int32)
        cdef int32_t[:, ::1] view = numbers
        cdef const Letter* letters = batch.letters.data()
        cdef const Word* word
        cdef Pool pool
        cdef vector[Reading] readings
        cdef vector[size_t] rare
        cdef size_t at
        readings.assign(2 * len(batch), Reading(0, -1))
        pool.slots.assign(1 << (3 * len(batch)).bit_length(), -1)
        pool.starts.push_back(0)
        pool.codes.reserve(64)
        with nogil:
            for at in range(batch.words.size()):
                if at + AHEAD < batch.words.size():
                    word = &batch.words[at + AHEAD]
                    fetch_slot(self.rules, rule_key(WORD_AND_FINE_TAG, word.form, word.fine_tag))
                    fetch_slot(self.rules, rule_key(WORD_AND_TAG, word.form, word.tag))
                word = &batch.words[at]
                if write_letters(&pool, letters, word.begin, word.end):
                    pool.codes.resize(pool.starts.back())
                    view[0, at] = -1
                    rare.push_back(at)
                else:
                    view[0, at] = number_last(&pool)
                view[1, at] = self.number_lemma(&pool, readings, letters, word, view[0, at])
        strings = [
            PyUnicode_FromKindAndData(
                PyUnicode_4BYTE_KIND, pool.codes.data() + pool.starts[at], pool.starts[at + 1] - pool.starts[at]
            )
            for at in range(pool.starts.size() - 1)
        ]
        return Lemmatized(strings, numbers[0], numbers[1], rare)
