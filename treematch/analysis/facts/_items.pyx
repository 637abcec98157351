"""Cuts words into runs of letters, runs of digits and symbols, with what their normal forms have lost."""

cimport cython
from libc.math cimport NAN

from treematch.analysis._lexicon cimport mixed
from treematch.analysis._words cimport PREFIX_LETTER, Key, is_mark
from treematch.analysis._fact_records cimport FIELD_COUNT, VALUE
from treematch.parsing.label_ids cimport CAPITALIZED, LOWER, UPPER

cdef extern from "Python.h" nogil:
    int PyUnicode_KIND(object text)
    void* PyUnicode_DATA(object text)
    uint32_t PyUnicode_READ(int kind, const void* data, Py_ssize_t at)
    bint Py_UNICODE_ISALPHA(uint32_t letter)
    bint Py_UNICODE_ISUPPER(uint32_t letter)
    bint Py_UNICODE_ISDIGIT(uint32_t letter)
    bint Py_UNICODE_ISDECIMAL(uint32_t letter)
    int Py_UNICODE_TODECIMAL(uint32_t letter)

cdef enum:
    EXACT_DIGITS = 15
    RAISED_MINUS = 0x207B

cdef uint32_t CARET = ord("^")


cdef Written written_text(text, const int32_t* offsets) except *:
    if not isinstance(text, str):  # a typed argument would refuse subclasses, such as NumPy's
        raise TypeError(f"expected a text, got {type(text).__name__}")
    return Written(PyUnicode_KIND(text), PyUnicode_DATA(text), offsets)


cdef inline int category_of(uint32_t letter) noexcept nogil:
    if ord("a") <= letter <= ord("z") or Py_UNICODE_ISALPHA(letter):
        return WORD
    return DIGITS if Py_UNICODE_ISDECIMAL(letter) else SYMBOL


cdef inline bint is_raised(uint32_t letter) noexcept nogil:
    return letter == RAISED_MINUS or (letter > 127 and Py_UNICODE_ISDIGIT(letter) and not Py_UNICODE_ISDECIMAL(letter))


cdef inline uint32_t written_letter(const Written* written, int32_t at) noexcept nogil:
    return PyUnicode_READ(written.kind, written.data, at)


cdef double value_of(const uint32_t* digits, int32_t size) noexcept nogil:
    cdef double value = 0
    cdef int32_t at
    for at in range(size):
        value = 10 * value + Py_UNICODE_TODECIMAL(digits[at])
    return value if size <= EXACT_DIGITS else NAN


@cython.final
cdef class Items:
    """For one thread."""

    def __cinit__(self):
        cdef int field
        self.values.resize(1)
        for field in range(FIELD_COUNT):
            self.values[0].fields[field] = NAN

    cdef int _append(self, int32_t word, const uint32_t* letters, int32_t size, int category) except -1 nogil:
        cdef int32_t at = self.items.size(), letter
        self.items.resize(at + 1)
        cdef Item* item = &self.items[at]
        item.letters, item.size, item.category, item.word = letters, size, category, word
        item.first, item.last, item.previous, item.next = at, at, at - 1, at + 1
        item.counted = item.made_in = -1
        item.tag = self.text.words[word].tag if size else NO_TAG
        for letter in range(size):
            item.hash = mixed(item.hash, letters[letter])
        if category == DIGITS:
            item.values = self.values.size()
            self.values.push_back(self.values[0])
            self.values.back().fields[<int>VALUE] = value_of(letters, size)
        return 0

    cdef int _split_word(self, int32_t word, const Written* written) except -1 nogil:
        cdef const Key* key = self.text.words[word].form
        cdef int32_t offset = written.offsets[2 * word], start = 0, end, at
        cdef int category, shape = self.text.words[word].shape
        cdef bint touches = word > 0 and written.offsets[2 * word - 1] == offset
        # Capitals and raised digits can be read off the text where it has a character for each of the key's.
        cdef bint is_parallel = shape != LOWER and written.offsets[2 * word + 1] - offset == key.size
        cdef Item* item
        cdef const Item* previous
        while start < key.size:
            category, end = category_of(key.letters[start]), start + 1
            while category != SYMBOL and end < key.size and category_of(key.letters[end]) == category:
                if is_parallel and is_raised(written_letter(written, offset + end)):
                    if not is_raised(written_letter(written, offset + end - 1)):
                        break
                end += 1
            if is_parallel and touches and is_raised(written_letter(written, offset + start)):
                if self.items.back().category == DIGITS and not is_raised(written_letter(written, offset + start - 1)):
                    self._append(word, &CARET, 1, SYMBOL)
            self._append(word, key.letters + start, end - start, category)
            item = &self.items.back()
            item.touches = touches
            previous = item - 1
            if category == WORD and previous.category == WORD and (key.is_abjad or end - start == key.size):
                # Words that came without their text have a space after each prefix.
                item.continues = touches or (
                    previous.size == 1 and previous.word < word
                    and self.text.words[word - 1].form.size == 1
                    and self.text.words[word - 1].form.traits[0] & PREFIX_LETTER != 0
                )
            if is_parallel:
                for at in range(min(end - start, 32)):
                    if Py_UNICODE_ISUPPER(written_letter(written, offset + start + at)):
                        item.capitals |= 1U << at
            elif category == WORD and shape in (CAPITALIZED, UPPER):
                item.capitals = 1
            start, touches = end, True
        return 0

    cdef int split(self, const Text* text, const Written* written) except -1 nogil:
        cdef int32_t word, at
        cdef bint is_asked = False
        self.text = text
        self.items.clear()
        self.values.resize(1)
        self._append(0, NULL, 0, START)
        for word in range(text.size):
            self._split_word(word, written)
        self._append(text.size - 1, NULL, 0, END)
        self.items.back().next = -1
        cdef int32_t last = self.items.size() - 1
        for at in range(last, -1, -1):
            word = self.items[at].word
            if is_mark(&text.words[word], "?"):
                is_asked = True
            elif is_mark(&text.words[word], ".") and not self.items[min(at + 1, last)].touches:
                is_asked = False
            self.items[at].is_asked = is_asked
        return 0

    cdef double spelling(self, int32_t first, int32_t last) noexcept nogil:
        """Hash the letters of a run of items, but for the marks that come and go between spellings of a code."""
        cdef uint64_t state = 0
        cdef int32_t at, letter
        cdef const Item* item
        for at in range(self.items[first].first, self.items[last].last + 1):
            item = &self.items[at]
            for letter in range(item.size):
                if item.letters[letter] not in (ord("-"), ord("'"), ord('"'), ord("("), ord(")")):
                    state = mixed(state, item.letters[letter])
        return as_field(state)
