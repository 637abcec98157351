"""What unlabelled text says about each word."""

from libc.string cimport memcpy

from treematch.parsing.tokens cimport Words


cdef class Lexicon(Stage):
    def __cinit__(self, const uint32_t[::1] forms not None, const uint8_t[:, ::1] entries not None):
        if entries.shape[0] != forms.shape[0] or entries.shape[1] != sizeof(Entry):
            raise ValueError(f"a lexicon needs {sizeof(Entry)} numbers for each word")
        self.table = HashTable(forms)
        self.entries = entries

    cdef Entry entry(self, uint32_t form) noexcept nogil:
        cdef Entry entry = Entry(0, 0, 0, 0, 0, 0, 0, 0)
        cdef int row = self.table.find(form)
        if row >= 0:
            memcpy(&entry, &self.entries[row, 0], sizeof(Entry))
        return entry

    cdef void run(self, Words batch) noexcept nogil:
        cdef size_t at
        for at in range(batch.words.size()):
            batch.words[at].entry = self.entry(batch.words[at].form)
