"""Finds a word's row by its hash, without the GIL."""


cdef class HashTable:
    """Maps each of `keys` to its position; of equal keys, the first wins."""

    def __cinit__(self, const uint32_t[::1] keys not None):
        cdef uint32_t at
        cdef Py_ssize_t row
        self.size = keys.shape[0]
        self.mask = (1 << int(self.size * 3 // 2 + 1).bit_length()) - 1
        self.slots.assign(self.mask + 1, Slot(0, -1))
        for row in range(self.size):
            at = keys[row] & self.mask
            while self.slots[at].row >= 0:
                at = (at + 1) & self.mask
            self.slots[at] = Slot(keys[row], row)

    cdef int find(self, uint32_t key) noexcept nogil:
        cdef uint32_t at = key & self.mask
        while self.slots[at].row >= 0 and self.slots[at].key != key:
            at = (at + 1) & self.mask
        return self.slots[at].row
