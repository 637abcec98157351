"""How far one word can stand for another: by vectors, spelling and the lexicon."""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memcmp, memset

from treematch.matching._release cimport release
from treematch.paraphrase._lexicon cimport *
from treematch.paraphrase._products cimport add_scaled, all_dots, make_unit, set_scaled
from treematch.paraphrase._words cimport *

cdef enum:
    FILTER_WORDS = 64


cdef bint one_edit_apart(const Key* one, const Key* other) noexcept nogil:
    """A letter changed, added or dropped, or two neighbours exchanged."""
    cdef int32_t start = 0, end = 0, shorter = min(one.size, other.size)
    while start < shorter and one.letters[start] == other.letters[start]:
        start += 1
    while start + end < shorter and one.letters[one.size - 1 - end] == other.letters[other.size - 1 - end]:
        end += 1
    if max(one.size, other.size) - start - end <= 1:
        return True
    return (
        one.size == other.size == start + end + 2
        and one.letters[start] == other.letters[start + 1] and one.letters[start + 1] == other.letters[start]
    )


cdef bint holds_letters(const Key* brief, const Key* whole) noexcept nogil:
    """Tell whether at least three letters of `brief`, all but the optional ones, come in order in `whole`."""
    cdef int32_t at, found = 0, count = 0
    if not brief.size:
        return False
    for at in range(brief.size):
        if not is_optional(brief.letters[at]):
            while found < whole.size and plain_letter(whole.letters[found]) != plain_letter(brief.letters[at]):
                found += 1
            if found == whole.size:
                return False
            found += 1
            count += 1
    return count >= 3 - (brief.letters[brief.size - 1] == ord("."))


cdef inline uint32_t plain_letter(uint32_t letter) noexcept nogil:
    return letter + (letter in (ord("ך"), ord("ם"), ord("ן"), ord("ף"), ord("ץ")))


cdef inline bint has_prefix(const Key* whole, const Key* stem) noexcept nogil:
    """Tell whether a Hebrew prefix stayed on."""
    return (
        whole.size == stem.size + 1 and whole.letters[0] in (ord("ו"), ord("ב"), ord("ל"), ord("מ"), ord("ה"), ord("ש"))
        and not memcmp(whole.letters + 1, stem.letters, stem.size * sizeof(uint32_t))
    )


cdef inline bint is_clipping(const Key* brief, const Key* whole) noexcept nogil:
    """As "dept." is of "department"."""
    return (
        brief.letters[brief.size - 1] == ord(".") and whole.letters[whole.size - 1] != ord(".")
        and brief.letters[0] == whole.letters[0] and holds_letters(brief, whole)
    )


cdef float spelling_sameness(const Word* one, const Word* other, float cosine) noexcept nogil:
    cdef const Key* first = one.form
    cdef const Key* second = other.form
    cdef int32_t shorter = min(first.size, second.size), shared = 0
    cdef bint rare = not (first.known and second.known)
    if shorter < 3:
        return 0
    if first.skeleton == second.skeleton or one.lemma.skeleton == other.lemma.skeleton:
        if rare or cosine > 0.45:
            return 0.95
    if rare and shorter >= 5 and abs(first.size - second.size) <= 1 and one_edit_apart(first, second):
        return 0.85
    while shared < shorter and first.letters[shared] == second.letters[shared]:
        shared += 1
    if cosine > 0.55 and shared >= max(3, shorter - 1 if shorter < 7 else shorter - 3):
        return 0.8  # a shared stem
    if is_clipping(first, second) or is_clipping(second, first):
        return 0.9
    if (one.flags | other.flags) & NAME and (has_prefix(first, second) or has_prefix(second, first)):
        return 0.9
    if is_hebrew(first) and is_hebrew(second) and cosine > 0.4:
        # Another pattern of one root.
        if holds_letters(one.lemma, second) or holds_letters(other.lemma, first):
            return 0.8 if cosine > 0.55 else 0.7
    return 0


cdef inline void relate(Cell* cell, int relation, float strength) noexcept nogil:
    cdef float sameness
    if cell.tie == EQUAL:
        return
    if relation == ANTONYM or relation == RIVAL:
        if cell.tie != SYNONYM and cell.tie != ANTONYM and (relation == ANTONYM or cell.tie == UNRELATED):
            cell.tie, cell.sameness = relation, 0 if relation == ANTONYM else min(cell.sameness, 0.25)
        return
    if relation == SYNONYM:
        sameness = 0.55 + 0.4 * strength
    else:
        sameness = 0.7 + 0.2 * strength if relation == DERIVED else 0.4 + 0.25 * strength
    if cell.tie != ANTONYM and sameness > cell.sameness - 0.1:
        cell.tie, cell.sameness = relation, max(sameness, cell.sameness)


cdef inline int entries_of(const Word* word, int32_t* entries) noexcept nogil:
    cdef int count = 0
    if word.flags & NUMBER:
        return 0
    entries[count] = word.lemma.entry
    count += word.lemma.entry >= 0
    entries[count] = word.form.entry
    count += word.form.entry >= 0 and word.form.entry != word.lemma.entry
    entries[count] = word.phrase
    return count + (word.phrase >= 0)


@cython.final
cdef class Likeness:
    def __cinit__(self, Entries lexicon not None, Py_ssize_t dim):
        self.lexicon = lexicon
        self.dim = dim

    def __dealloc__(self):
        release(self.meanings, self.nearest, self._plain)

    cdef int fill(self, const Text* left, const Text* right) except -1 nogil:
        cdef Py_ssize_t dim = self.dim
        cdef int32_t side, row, column
        cdef const Word* one
        cdef const Word* other
        cdef float* vector
        cdef Cell* cell
        cdef float spelled
        self.texts[0], self.texts[1] = left, right
        for side in range(2):
            self._plain[side].resize(self.texts[side].size * dim)
            for row in range(self.texts[side].size):
                one = &self.texts[side].words[row]
                vector = &self._plain[side][row * dim]
                set_scaled(vector, one.form.vector, one.form.scale, dim)
                if one.lemma != one.form and one.lemma.known:
                    add_scaled(vector, one.lemma.vector, one.lemma.scale, dim)
                    make_unit(vector, dim)
        self._cosines.resize(left.size * right.size)
        self.cells.resize(left.size * right.size)
        all_dots(self._plain[0].data(), left.size, self._plain[1].data(), right.size, dim, self._cosines.data())

        for row in range(left.size):
            one = &left.words[row]
            for column in range(right.size):
                other = &right.words[column]
                cell = &self.cells[row * right.size + column]
                cell.cosine = self._cosines[row * right.size + column]
                cell.tie, cell.sameness = UNRELATED, min(0.75, max(0.0, 1.25 * (cell.cosine - 0.3)))
                if one.concept == other.concept:
                    cell.tie, cell.sameness = EQUAL, 1
                elif one.flags & other.flags & NUMBER:
                    cell.tie, cell.sameness = RIVAL, 0
                elif one.word_class == other.word_class and one.word_class in (PRONOUN, DATE, UNIT, QUESTION):
                    cell.tie, cell.sameness = RIVAL, min(cell.sameness, 0.25)
                elif one.word_class == other.word_class == AND:
                    cell.tie, cell.sameness = ANTONYM, 0
                elif one.form.hash == other.form.hash or one.lemma.hash == other.lemma.hash:
                    cell.tie, cell.sameness = EQUAL, 1
                elif one.flags & other.flags & CONTENT:
                    spelled = spelling_sameness(one, other, cell.cosine)
                    if spelled:
                        cell.tie, cell.sameness = RESPELLED, spelled
                    elif one.flags & other.flags & NAME:
                        cell.sameness *= 0.5  # names that are near in meaning are still different things
        self._undo_cuts()
        for side in range(2):
            self._consult_lexicon(side)
            self._find_acronyms(side)
        for side in range(2):
            self._draw_together(side)
        return 0

    cdef void _undo_cuts(self) noexcept nogil:
        """Tie the pieces of a written word that was cut in one way here and in another there."""
        cdef const Word* one
        cdef const Word* other
        cdef int32_t row, column, down, across
        cdef Cell* cell
        for row in range(self.texts[0].size):
            one = &self.texts[0].words[row]
            for column in range(self.texts[1].size if is_hebrew(one.form) else 0):
                other = &self.texts[1].words[column]
                if one.tail != other.tail or one.form.size == other.form.size:
                    continue
                for down in range(one.pieces):
                    for across in range(other.pieces):
                        cell = cell_of(self, 0, row + down, column + across)
                        if cell.tie != EQUAL:
                            cell.tie = RESPELLED
                            cell.sameness = 0.95 if min(one[down].form.size, other[across].form.size) > 1 else 0.8

    cdef void _consult_lexicon(self, int side) noexcept nogil:
        cdef const Text* own = self.texts[side]
        cdef const Text* other = self.texts[1 - side]
        cdef const Word* word
        cdef uint64_t present[FILTER_WORDS]
        cdef int32_t entries[3]
        cdef int32_t at, choice, link, entry, column, code
        memset(present, 0, sizeof(present))
        for at in range(other.size):
            for choice in range(entries_of(&other.words[at], entries)):
                present[entries[choice] // 64 % FILTER_WORDS] |= 1ULL << (entries[choice] % 64)
        for at in range(own.size):
            for choice in range(entries_of(&own.words[at], entries)):
                for link in range(self.lexicon.starts[entries[choice]], self.lexicon.starts[entries[choice] + 1]):
                    entry = self.lexicon.others[link]
                    if not present[entry // 64 % FILTER_WORDS] >> (entry % 64) & 1:
                        continue
                    code = self.lexicon.codes[link]
                    for column in range(other.size):
                        word = &other.words[column]
                        if not word.flags & NUMBER and entry in (word.lemma.entry, word.form.entry, word.phrase):
                            relate(cell_of(self, side, at, column), code // STRENGTHS,
                                   code % STRENGTHS / (STRENGTHS - 1.0))

    cdef void _find_acronyms(self, int side) noexcept nogil:
        """Tie "U.N." or ב"ש to consecutive words that start with its letters."""
        cdef const Text* other = self.texts[1 - side]
        cdef const Word* word
        cdef uint32_t initials[8]
        cdef int32_t at, count, letter, start, end, found
        cdef bint marked
        cdef Cell* cell
        for at in range(self.texts[side].size):
            word = &self.texts[side].words[at]
            if not 2 <= word.form.size <= 8 or not word.flags & CONTENT or word.flags & NUMBER:
                continue
            count, marked = 0, word.shape == UPPER
            for letter in range(word.form.size):
                if word.form.letters[letter] in (ord("."), ord('"')):
                    marked = True
                else:
                    initials[count] = word.form.letters[letter]
                    count += 1
            for start in range(other.size if marked and count >= 2 else 0):
                found, end = 0, start
                while found < count and end < other.size and end - start < 2 * count:
                    if other.words[end].form.size > 2 and other.words[end].form.letters[0] == initials[found]:
                        found += 1
                    elif found == 0 or other.words[end].flags & CONTENT:
                        break
                    end += 1
                for letter in range(start, end if found == count else 0):
                    cell = cell_of(self, side, at, letter)
                    if cell.sameness < 0.9:
                        cell.tie, cell.sameness = RESPELLED, 0.9 if other.words[letter].flags & CONTENT else 0.8

    cdef int _draw_together(self, int side) except -1 nogil:
        """Let the match see what the lexicon knows: "forty" moves towards "40"."""
        cdef Py_ssize_t dim = self.dim
        cdef int32_t at, column, best
        cdef Cell* cell
        self.meanings[side] = self._plain[side]
        self.nearest[side].resize(self.texts[side].size)
        for at in range(self.texts[side].size):
            best = 0
            for column in range(1, self.texts[1 - side].size):
                if cell_of(self, side, at, column).sameness > cell_of(self, side, at, best).sameness:
                    best = column
            self.nearest[side][at] = best
            cell = cell_of(self, side, at, best)
            if cell.tie not in (UNRELATED, ANTONYM, RIVAL) and cell.cosine < 0.999:
                add_scaled(&self.meanings[side][at * dim], &self._plain[1 - side][best * dim], cell.sameness ** 3, dim)
                make_unit(&self.meanings[side][at * dim], dim)
        return 0
