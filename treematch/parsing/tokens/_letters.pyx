"""Turns texts into letters, so that no later stage sees a spelling variant."""

cimport cython
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND
from libc.stdlib cimport calloc, free

from ._words cimport ACCENT, EMOJI, INVISIBLE, LINE_BREAK, POINT, SYMBOL

from .characters import describe, hashed_as

cdef extern from "Python.h":
    uint32_t PyUnicode_READ(int kind, const void* data, Py_ssize_t index) nogil

cdef enum:
    CODE_POINTS = 0x110000
    ZERO_WIDTH_JOINER = 0x200D

cdef struct Text:
    const void* data
    int kind, length


cdef inline bint is_flag_half(uint32_t code) noexcept nogil:
    return 0x1F1E6 <= code <= 0x1F1FF


cdef uint32_t escaped_bracket(const Letter* letters) noexcept nogil:
    """Return the bracket that five letters such as -LRB- stand for, or 0."""
    cdef uint32_t side = letters[1].code, sort = letters[2].code
    if letters[0].code != c'-' or letters[3].code != c'b' or side not in (c'l', c'r'):
        return 0
    if sort == c'r':
        return c'(' if side == c'l' else c')'
    if sort == c's':
        return c'[' if side == c'l' else c']'
    if sort == c'c':
        return c'{' if side == c'l' else c'}'
    return 0


cdef void merge_last(vector[Letter]& letters, size_t count, uint32_t code) noexcept nogil:
    cdef int end = letters.back().end
    letters.resize(letters.size() - count + 1)
    letters[letters.size() - 1].code = letters[letters.size() - 1].hashed = code
    letters[letters.size() - 1].end = end


cdef void undo_treebank_spelling(vector[Letter]& letters, size_t first) noexcept nogil:
    cdef size_t size = letters.size()
    cdef uint32_t bracket
    if letters.back().code == c"'" and size - first >= 2 and letters[size - 2].code == c"'":
        merge_last(letters, 2, c'"')
    elif letters.back().code == c'-' and size - first >= 5:
        bracket = escaped_bracket(&letters[size - 5])
        if bracket:
            merge_last(letters, 5, bracket)


cdef void read_text(Text text, const Character* characters, vector[Letter]& letters) noexcept nogil:
    cdef size_t first = letters.size()
    cdef const Character* character
    cdef Letter* last
    cdef uint32_t code, previous = 0
    cdef int at, part, kind
    for at in range(text.length):
        code = PyUnicode_READ(text.kind, text.data, at)
        character = &characters[code]
        kind = character.kind
        last = &letters.back() if letters.size() > first and letters.back().kind > LINE_BREAK else NULL
        if kind == EMOJI and last != NULL and last.kind == EMOJI and (
            previous == ZERO_WIDTH_JOINER
            or (is_flag_half(code) and is_flag_half(last.code) and last.end - last.start == 1)
        ):
            kind = ACCENT
        previous = code
        if kind == POINT or kind == ACCENT:
            if last != NULL:
                last.end = at + 1
                last.lossy |= kind == ACCENT
            else:
                letters.push_back(Letter(code, code, at, at + 1, SYMBOL, False, True, 0))
        elif kind != INVISIBLE:
            for part in range(character.length):
                letters.push_back(Letter(
                    character.folded[part], character.hashed[part], at, at + 1, kind, character.upper, character.lossy,
                    character.vowels[part],
                ))
            if kind == SYMBOL:
                undo_treebank_spelling(letters, first)


@cython.final
cdef class Alphabet:
    """What each character is under some conventions. Threads may share one."""

    def __cinit__(self, conventions):
        self._conventions = conventions
        self._characters = <Character*> calloc(CODE_POINTS, sizeof(Character))
        if self._characters == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self._characters)

    cdef int _learn(self, uint32_t code) except -1:
        found = describe(chr(code), self._conventions)
        cdef Character character = Character(
            [0, 0, 0], [0, 0, 0], [0, 0, 0], len(found.letters), found.kind, found.upper, found.lossy
        )
        for at, letter in enumerate(found.letters):
            character.folded[at] = ord(letter)
            character.hashed[at] = ord(hashed_as(letter, found.kind, self._conventions))
            character.vowels[at] = self._conventions.vowel_letters.find(letter) + 1
        self._characters[code] = character
        return 0

    cdef int read(self, list texts, vector[Letter]& letters, vector[int32_t]& starts) except -1:
        """Append the letters of all texts; `starts` gets where each begins, and the end. Nobody else may
        hold `texts`, whose strings are read in place."""
        cdef vector[Text] views
        cdef Text view
        cdef Py_ssize_t total = 0
        cdef uint32_t code
        cdef int at
        for text in texts:
            if not isinstance(text, str):
                raise ValueError(f"a text must be a string, got {type(text).__name__}")
            total += len(<str> text)
            if total >= 2**29:
                raise ValueError("too much text for one batch")
            view = Text(PyUnicode_DATA(text), PyUnicode_KIND(text), len(<str> text))
            views.push_back(view)
            # The table is written only under the GIL, and before any thread reads that entry without it.
            for at in range(view.length):
                code = PyUnicode_READ(view.kind, view.data, at)
                if not self._characters[code].kind:
                    self._learn(code)
        letters.reserve(total)
        with nogil:
            starts.push_back(0)
            for view in views:
                read_text(view, self._characters, letters)
                starts.push_back(letters.size())
        return 0
