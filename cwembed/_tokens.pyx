"""Numbers the tokens of a text without making a string of each."""

from cpython.unicode cimport (
    Py_UNICODE_ISSPACE,
    PyUnicode_4BYTE_KIND,
    PyUnicode_DATA,
    PyUnicode_FromKindAndData,
    PyUnicode_KIND,
    PyUnicode_READ,
)
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libcpp.vector cimport vector

import numpy as np

cdef enum:
    C_LINE_END = 0

LINE_END = C_LINE_END


cdef struct Slot:
    uint32_t hash
    int32_t number  # 0 in an empty slot
    int64_t count


cdef class TokenNumbers:
    """Gives each spelling a number from 1, in order of first appearance."""

    cdef vector[Slot] slots
    cdef vector[uint32_t] letters
    cdef vector[size_t] ends  # spelling n is letters[ends[n - 1]:ends[n]]
    cdef bint in_line

    def __cinit__(self):
        self.slots.resize(1024)
        self.ends.push_back(0)

    def number(self, str text not None):
        """Return the numbers of the tokens that `str.split` finds, with LINE_END after each line of them."""
        result = np.empty(len(text), dtype=np.int32)
        cdef int32_t[::1] numbers = result
        cdef Py_ssize_t size = len(text), at = 0, start, count = 0
        cdef int kind = PyUnicode_KIND(text)
        cdef void* data = PyUnicode_DATA(text)
        cdef Py_UCS4 letter
        cdef uint64_t hash
        while at < size:
            start, hash = at, 0
            while at < size:
                letter = PyUnicode_READ(kind, data, at)
                if Py_UNICODE_ISSPACE(letter):
                    break
                hash = ((hash ^ (hash >> 29)) + <uint64_t>letter + 1) * 0x9E3779B97F4A7C15ULL
                at += 1
            if at > start:
                numbers[count] = self.find(hash >> 32, kind, data, start, at - start)
                count += 1
                self.in_line = True
            if at < size and letter == u"\n" and self.in_line:
                self.in_line = False
                numbers[count] = C_LINE_END
                count += 1
            at += 1
        return result[:count]

    def spellings(self):
        """Return the spellings by number, with an empty one for LINE_END."""
        cdef size_t n
        return [""] + [
            PyUnicode_FromKindAndData(
                PyUnicode_4BYTE_KIND, self.letters.data() + self.ends[n - 1], self.ends[n] - self.ends[n - 1]
            )
            for n in range(1, self.ends.size())
        ]

    def counts(self):
        """Return how often each number was given, with 0 for LINE_END."""
        result = np.zeros(self.ends.size(), dtype=np.int64)
        cdef int64_t[::1] counts = result
        cdef Slot slot
        for slot in self.slots:
            counts[slot.number] = slot.count
        return result

    cdef int32_t find(self, uint32_t hash, int kind, void* data, Py_ssize_t start, Py_ssize_t size) except -1:
        cdef size_t mask = self.slots.size() - 1, at = hash & mask, first
        cdef Py_ssize_t i
        cdef int32_t number
        while self.slots[at].number:
            number = self.slots[at].number
            if self.slots[at].hash == hash and self.ends[number] - self.ends[number - 1] == <size_t>size:
                first = self.ends[number - 1]
                for i in range(size):
                    if self.letters[first + i] != <uint32_t>PyUnicode_READ(kind, data, start + i):
                        break
                else:
                    self.slots[at].count += 1
                    return number
            at = (at + 1) & mask
        if self.ends.size() >= 1 << 30:
            raise ValueError("the corpus has over a billion different words")
        for i in range(size):
            self.letters.push_back(<uint32_t>PyUnicode_READ(kind, data, start + i))
        number = self.ends.size()
        self.ends.push_back(self.letters.size())
        self.slots[at] = Slot(hash, number, 1)
        if 2 * self.ends.size() > self.slots.size():
            self.grow()
        return number

    cdef int grow(self) except -1:
        cdef vector[Slot] larger
        larger.resize(2 * self.slots.size())
        cdef size_t mask = larger.size() - 1, at
        cdef Slot slot
        for slot in self.slots:
            if slot.number:
                at = slot.hash & mask
                while larger[at].number:
                    at = (at + 1) & mask
                larger[at] = slot
        self.slots.swap(larger)
        return 0
