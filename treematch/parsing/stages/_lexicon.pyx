"""What unlabelled text says about each word."""

cimport cython
from libc.string cimport memcpy

from treematch._base.prefetch cimport prefetch
from treematch.parsing.tokens cimport Word, Words, fetch_slot

cdef enum:
    AT_ONCE = 32  # words whose look-ups wait for memory together


@cython.final
cdef class Lexicon(Stage):
    def __cinit__(self, const uint32_t[::1] forms not None, const uint8_t[:, ::1] entries not None):
        if entries.shape[0] != forms.shape[0] or entries.shape[1] != sizeof(Entry):
            raise ValueError(f"a lexicon needs {sizeof(Entry)} numbers for each word")
        self.table = HashTable(forms)
        self.entries = entries

    cdef Entry entry(self, uint32_t form) noexcept nogil:
        return self.entry_at(self.table.find(form))

    cdef Entry entry_at(self, int row) noexcept nogil:
        cdef Entry entry = Entry(0, 0, 0, 0, 0, 0, 0, 0)
        if row >= 0:
            memcpy(&entry, &self.entries[row, 0], sizeof(Entry))
        return entry

    cdef void run(self, Words batch) noexcept nogil:
        cdef Word* words = batch.words.data()
        cdef int rows[AT_ONCE]
        cdef int at, count, left = batch.words.size()
        while left:
            count = min(left, AT_ONCE)
            for at in range(count):
                fetch_slot(self.table, words[at].form)
            for at in range(count):
                rows[at] = self.table.find(words[at].form)
                if rows[at] >= 0:
                    prefetch(&self.entries[rows[at], 0])
            for at in range(count):
                words[at].entry = self.entry_at(rows[at])
            words += count
            left -= count
