"""Turns texts into letters, so that no later stage sees a spelling variant."""

cimport cython
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND
from libc.stdlib cimport calloc, free

from ._words cimport ACCENT, DIGIT, EMOJI, INVISIBLE, LETTER, LINE_BREAK, POINT, SEGMENTED, SPACE, SYMBOL

from .characters import describe, hashed_as

cdef extern from "Python.h":
    uint32_t PyUnicode_READ(int kind, const void* data, Py_ssize_t index) nogil

cdef enum:
    CODE_POINTS = 0x110000
    ZERO_WIDTH_JOINER = 0x200D

cdef uint32_t PLAIN_KINDS = 1 << SPACE | 1 << LINE_BREAK | 1 << DIGIT | 1 << LETTER | 1 << SEGMENTED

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


cdef Letter* merge_last(Letter* end, size_t count, uint32_t code) noexcept nogil:
    cdef Letter* merged = end - count
    merged.code = merged.hashed = code
    merged.end = end[-1].end
    return merged + 1


cdef Letter* undo_treebank_spelling(const Letter* first, Letter* end) noexcept nogil:
    """Return where the letters end now."""
    cdef uint32_t bracket
    if end - first >= 2 and end[-1].code == c"'" and end[-2].code == c"'":
        return merge_last(end, 2, c'"')
    if end - first >= 5 and end[-1].code == c'-':
        bracket = escaped_bracket(end - 5)
        if bracket:
            return merge_last(end, 5, bracket)
    return end


cdef inline Letter* append(Letter* end, const Character* character, int part, int at, int kind) noexcept nogil:
    end.code, end.hashed, end.vowel = character.folded[part], character.hashed[part], character.vowels[part]
    end.start, end.end = at, at + 1
    end.kind, end.upper, end.lossy = kind, character.upper, character.lossy
    return end + 1


cdef Letter* read_text(Text text, const Character* characters, Letter* first) noexcept nogil:
    """Write a text's letters from `first` on, and return where they end."""
    cdef const Character* character
    cdef Letter* end = first
    cdef Letter* last
    cdef uint32_t code, previous = 0
    cdef int at, part, kind
    for at in range(text.length):
        code = PyUnicode_READ(text.kind, text.data, at)
        character = &characters[code]
        kind = character.kind
        if PLAIN_KINDS >> kind & (character.length == 1):  # nearly all, and no rule applies to them
            end = append(end, character, 0, at, kind)
            previous = code
            continue
        last = end - 1 if end > first and end[-1].kind > LINE_BREAK else NULL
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
                end[0] = Letter(code, code, at, at + 1, SYMBOL, False, True, 0)
                end += 1
        elif kind != INVISIBLE:
            for part in range(character.length):
                end = append(end, character, part, at, kind)
            if kind == SYMBOL:
                end = undo_treebank_spelling(first, end)
    return end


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
        """Fill `letters` with those of all texts; `starts` gets where each begins, and the end. Nobody else
        may hold `texts`, whose strings are read in place."""
        cdef vector[Text] views
        cdef Text view
        cdef Py_ssize_t total = 0, room = 0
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
                room += max(1, self._characters[code].length)
        starts.reserve(views.size() + 1)
        letters.reserve(room)
        cdef Letter* end
        with nogil:
            letters.resize(room)
            end = letters.data()
            starts.push_back(0)
            for view in views:
                end = read_text(view, self._characters, end)
                starts.push_back(end - letters.data())
            letters.resize(starts.back())
        return 0
