"""How far one word can stand for another: by vectors, spelling and the lexicon."""

cimport cython
from libc.math cimport fabs
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memcmp, memset

from treematch._base.prefetch cimport prefetch, prefetch_floats
from treematch._base.products cimport add_scaled, all_dots, make_unit, set_scaled
from treematch._base.release cimport release
from treematch.alignment._sounds cimport is_transcription
from treematch.analysis cimport *
from treematch.parsing.label_ids cimport NOUN, PROPN, UPPER

cdef enum:
    FILTER_WORDS = 64
    SHORTEST_DEFECTIVE = 4
    FIRST_CONCEPT_CLUE = 30     # bits; those below are for first letters
    RIVAL_CLUE = 61
    NAME_CLUE = 62
    CONTENT_CLUE = 63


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
        if not brief.traits[at] & OPTIONAL_LETTER:
            while found < whole.size and whole.ordinary[found] != brief.ordinary[at]:
                found += 1
            if found == whole.size:
                return False
            found += 1
            count += 1
    return count >= 3 - (brief.letters[brief.size - 1] == ord("."))


cdef inline bint has_prefix(const Key* whole, const Key* stem) noexcept nogil:
    """Tell whether a prefix of one letter stayed on."""
    return (
        whole.size == stem.size + 1 and whole.traits[0] & PREFIX_LETTER != 0
        and not memcmp(whole.letters + 1, stem.letters, stem.size * sizeof(uint32_t))
    )


cdef inline bint are_tagged_alike(const Word* one, const Word* other) noexcept nogil:
    """A noun in a rare spelling is often taken for a name."""
    return one.tag == other.tag or (one.tag in (NOUN, PROPN) and other.tag in (NOUN, PROPN))


cdef inline bint is_defective(const Key* brief, const Key* full) noexcept nogil:
    """Tell whether a word is a commoner one without its first vowel letter. Its vector may be that of a homograph."""
    return (
        brief.size >= SHORTEST_DEFECTIVE and full.size == brief.size + 1 and full.traits[1] & EARLY_VOWEL_LETTER != 0
        and brief.rarity > full.rarity and brief.letters[0] == full.letters[0]
        and not memcmp(brief.letters + 1, full.letters + 2, (brief.size - 1) * sizeof(uint32_t))
    )


cdef inline bint is_clipping(const Key* brief, const Key* whole) noexcept nogil:
    """As "dept." is of "department"."""
    return (
        brief.letters[brief.size - 1] == ord(".") and whole.letters[whole.size - 1] != ord(".")
        and brief.letters[0] == whole.letters[0] and holds_letters(brief, whole)
    )


cdef float spelling_sameness(const Word* one, const Word* other, float cosine, const Sameness* scale) noexcept nogil:
    cdef const Key* first = one.form
    cdef const Key* second = other.form
    cdef int32_t shorter = min(first.size, second.size), shared = 0
    cdef bint rare = not (first.known and second.known)
    if shorter < 3:
        return 0
    if first.skeleton == second.skeleton or one.lemma.skeleton == other.lemma.skeleton:
        if rare or cosine > scale.respelled_cosine:
            return scale.respelled
    if are_tagged_alike(one, other) and (is_defective(first, second) or is_defective(second, first)):
        return scale.respelled
    if rare and shorter >= 5 and abs(first.size - second.size) <= 1 and one_edit_apart(first, second):
        return scale.typo
    while shared < shorter and first.letters[shared] == second.letters[shared]:
        shared += 1
    if cosine > scale.stem_cosine and shared >= max(3, shorter - 1 if shorter < 7 else shorter - 3):
        return scale.stem
    if is_clipping(first, second) or is_clipping(second, first):
        return scale.clipping
    if (one.flags | other.flags) & NAME and (has_prefix(first, second) or has_prefix(second, first)):
        return scale.prefixed_name
    if first.is_abjad and second.is_abjad and cosine > scale.loose_root_cosine:
        if holds_letters(one.lemma, second) or holds_letters(other.lemma, first):
            return scale.root if cosine > scale.root_cosine else scale.loose_root
    return 0


cdef inline void relate(WordPair* pair, int relation, float strength, const Sameness* scale) noexcept nogil:
    """Apply a link of the lexicon."""
    cdef float sameness
    if pair.relation == EQUAL or pair.relation == ANTONYM:
        return
    if relation == ANTONYM:
        if pair.relation != SYNONYM:
            pair.relation, pair.sameness = ANTONYM, 0
        return
    if relation == RIVAL:
        if pair.relation == UNRELATED:
            pair.relation, pair.sameness = RIVAL, min(pair.sameness, scale.most_for_rivals)
        return
    if relation == SYNONYM:
        sameness = scale.synonym + scale.synonym_gain * strength
    elif relation == DERIVED:
        sameness = scale.derived + scale.derived_gain * strength
    else:
        sameness = scale.broader + scale.broader_gain * strength
    if sameness > pair.sameness - scale.link_margin:
        pair.relation, pair.sameness = relation, max(sameness, pair.sameness)


cdef inline Clues clues_of(const Word* word) noexcept nogil:
    """Each case of `first_likeness` but its last needs one word to have a bit that the other seeks."""
    cdef uint64_t shared = 1ULL << word.concept % 31 << FIRST_CONCEPT_CLUE
    cdef bint is_content = word.flags & CONTENT != 0
    if not (word.form.size and word.lemma.size):
        return Clues(~0ULL, ~0ULL)
    shared |= 1ULL << word.form.letters[0] % 30 | 1ULL << word.lemma.letters[0] % 30
    shared |= <uint64_t>(word.flags & NUMBER or word.word_class in (PRONOUN, DATE, UNIT, QUESTION, AND)) << RIVAL_CLUE
    shared |= <uint64_t>(is_content and word.flags & NAME != 0) << NAME_CLUE
    cdef bint may_start_otherwise = is_content and (not word.form.known or word.form.traits[0] != 0)
    return Clues(shared | <uint64_t>is_content << CONTENT_CLUE, shared | <uint64_t>may_start_otherwise << CONTENT_CLUE)


cdef inline WordPair first_likeness(
    const Word* one, const Word* other, float cosine, float by_vectors, const Sameness* scale
) noexcept nogil:
    """Compare two words by their classes and spelling."""
    cdef float spelled
    if one.concept == other.concept:
        return WordPair(cosine, 1, EQUAL)
    if one.flags & other.flags & NUMBER:
        return WordPair(cosine, 0, RIVAL)
    if one.word_class == other.word_class and one.word_class in (PRONOUN, DATE, UNIT, QUESTION):
        return WordPair(cosine, min(by_vectors, <float> scale.most_for_rivals), RIVAL)
    if one.word_class == other.word_class == AND:
        return WordPair(cosine, 0, ANTONYM)
    if one.form.hash == other.form.hash or one.lemma.hash == other.lemma.hash:
        return WordPair(cosine, 1, EQUAL)
    if one.flags & other.flags & CONTENT:
        spelled = spelling_sameness(one, other, cosine, scale)
        if spelled:
            return WordPair(cosine, spelled, RESPELLED)
        if one.flags & other.flags & NAME:
            by_vectors *= scale.name_discount
    return WordPair(cosine, by_vectors, UNRELATED)


cdef int32_t end_of_expansion(const Text* text, int32_t start, const uint32_t* initials, int32_t count) noexcept nogil:
    """Return the end of the words from `start` on that begin with the initials, or -1 if they do not."""
    cdef int32_t found = 0, end = start
    while found < count and end < text.size and end - start < 2 * count:
        if text.words[end].form.size > 2 and text.words[end].form.letters[0] == initials[found]:
            found += 1
        elif found == 0 or text.words[end].flags & CONTENT:
            break
        end += 1
    return end if found == count else -1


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


cdef void fetch_vectors(const Text* text, Py_ssize_t dim) noexcept nogil:
    cdef int32_t at
    for at in range(text.size):
        prefetch_floats(text.words[at].form.vector, dim)
        if text.words[at].lemma != text.words[at].form:
            prefetch_floats(text.words[at].lemma.vector, dim)


cdef void fetch_links(const Text* text, Entries lexicon) noexcept nogil:
    cdef int32_t at, choice
    cdef int32_t entries[3]
    for at in range(text.size if lexicon.others.shape[0] else 0):
        for choice in range(entries_of(&text.words[at], entries)):
            prefetch(&lexicon.others[0] + lexicon.starts[entries[choice]])


@cython.final
cdef class Likeness:
    def __cinit__(self, Entries lexicon not None, Py_ssize_t dim, scale):
        self.lexicon = lexicon
        self.scale = scale
        self.dim = dim

    def __dealloc__(self):
        release(self.meanings, self.nearest, self._plain)

    cdef int fill(self, const Text* left, const Text* right) except -1 nogil:
        cdef Py_ssize_t dim = self.dim
        cdef int32_t side, row
        cdef const Word* one
        cdef float* vector
        self.texts[0], self.texts[1] = left, right
        for side in range(2):
            fetch_vectors(self.texts[side], dim)
        for side in range(2):
            self._plain[side].resize(self.texts[side].size * dim)
            for row in range(self.texts[side].size):
                one = &self.texts[side].words[row]
                vector = &self._plain[side][row * dim]
                set_scaled(vector, one.form.vector, one.form.scale, dim)
                if one.lemma != one.form and one.lemma.known:
                    add_scaled(vector, one.lemma.vector, one.lemma.scale, dim)
                    make_unit(vector, dim)
        for side in range(2):
            fetch_links(self.texts[side], self.lexicon)
        self._cosines.resize(left.size * right.size)
        self.pairs.resize(left.size * right.size)
        all_dots(self._plain[0].data(), left.size, self._plain[1].data(), right.size, dim, self._cosines.data())
        self._compare_vectors()
        self._compare_words()
        self._undo_cuts()
        for side in range(2):
            self._consult_lexicon(side)
            self._find_acronyms(side)
            self._compare_sounds(side)
        for side in range(2):
            self._draw_together(side)
        return 0

    cdef void _compare_vectors(self) noexcept nogil:
        cdef double rise, slope = self.scale.cosine_slope, floor = self.scale.cosine_floor
        cdef double most = self.scale.most_by_vectors
        cdef const float* cosines = self._cosines.data()
        cdef WordPair* pairs = self.pairs.data()
        cdef size_t at, count = self.pairs.size()
        for at in range(count):
            rise = slope * (cosines[at] - floor)
            pairs[at] = WordPair(cosines[at], min(most, (rise + fabs(rise)) / 2), UNRELATED)  # `max` would be a branch

    cdef int _compare_words(self) except -1 nogil:
        """Most pairs have nothing to go by but their vectors, which their Clues tell without a branch."""
        cdef int32_t row, column, at, count, columns = self.texts[1].size
        cdef Clues own
        cdef WordPair* pair
        self._clues.resize(columns)
        self._doubtful.resize(columns)
        cdef Clues* clues = self._clues.data()
        cdef int32_t* doubtful = self._doubtful.data()
        for column in range(columns):
            clues[column] = clues_of(&self.texts[1].words[column])
        for row in range(self.texts[0].size):
            own, count = clues_of(&self.texts[0].words[row]), 0
            for column in range(columns):
                doubtful[count] = column
                count += (own.has & clues[column].seeks | own.seeks & clues[column].has) != 0
            for at in range(count):
                pair = &self.pairs[row * columns + doubtful[at]]
                pair[0] = first_likeness(
                    &self.texts[0].words[row], &self.texts[1].words[doubtful[at]], pair.cosine, pair.sameness,
                    &self.scale,
                )
        return 0

    cdef void _undo_cuts(self) noexcept nogil:
        """Tie the pieces of a written word that was cut in one way here and in another there."""
        cdef const Word* one
        cdef const Word* other
        cdef int32_t row, column, down, across
        cdef WordPair* pair
        for row in range(self.texts[0].size):
            one = &self.texts[0].words[row]
            if not one.form.is_abjad:
                continue
            for column in range(self.texts[1].size):
                other = &self.texts[1].words[column]
                if one.tail != other.tail or one.form.size == other.form.size:
                    continue
                for down in range(one.pieces):
                    for across in range(other.pieces):
                        pair = word_pair(self, 0, row + down, column + across)
                        if pair.relation == EQUAL:
                            continue
                        pair.relation = RESPELLED
                        if min(one[down].form.size, other[across].form.size) > 1:
                            pair.sameness = self.scale.recut
                        else:
                            pair.sameness = self.scale.recut_letter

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
                            relate(word_pair(self, side, at, column), code // STRENGTHS,
                                   code % STRENGTHS / (STRENGTHS - 1.0), &self.scale)

    cdef void _find_acronyms(self, int side) noexcept nogil:
        """Tie an acronym such as "U.N." to consecutive words that start with its letters."""
        cdef const Text* other = self.texts[1 - side]
        cdef const Word* word
        cdef uint32_t initials[8]
        cdef int32_t at, count, letter, start, end
        cdef bint marked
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
            if not marked or count < 2:
                continue
            for start in range(other.size):
                end = end_of_expansion(other, start, initials, count)
                if end >= 0:
                    self._tie_acronym(side, at, start, end)

    cdef void _tie_acronym(self, int side, int32_t acronym, int32_t start, int32_t end) noexcept nogil:
        cdef WordPair* pair
        cdef int32_t at
        for at in range(start, end):
            pair = word_pair(self, side, acronym, at)
            if pair.sameness < self.scale.acronym:
                pair.relation = RESPELLED
                if self.texts[1 - side].words[at].flags & CONTENT:
                    pair.sameness = self.scale.acronym
                else:
                    pair.sameness = self.scale.acronym_filler

    cdef void _compare_sounds(self, int side) noexcept nogil:
        """Tie the side's words in a script of consonants to their spellings in another."""
        cdef const Text* own = self.texts[side]
        cdef const Text* other = self.texts[1 - side]
        cdef WordPair* pair
        cdef int32_t at, column
        for column in range(other.size if self.scale.sounds_alike else 0):
            if other.words[column].form.is_abjad or other.words[column].flags & (CONTENT | NUMBER) != CONTENT:
                continue
            for at in range(own.size):
                pair = word_pair(self, side, at, column)
                if own.words[at].form.is_abjad and pair.sameness < self.scale.sounds_alike:
                    if is_transcription(own, at, &other.words[column]):
                        pair.relation, pair.sameness = RESPELLED, self.scale.sounds_alike

    cdef int _draw_together(self, int side) except -1 nogil:
        """Let the match see what the lexicon knows: "forty" moves towards "40"."""
        cdef Py_ssize_t dim = self.dim
        cdef int32_t at, column, best, step = self.texts[1].size if side else 1
        cdef float highest
        cdef WordPair* pair
        self.meanings[side] = self._plain[side]
        self.nearest[side].resize(self.texts[side].size)
        for at in range(self.texts[side].size):
            pair = word_pair(self, side, at, 0)
            best, highest = 0, pair.sameness
            for column in range(1, self.texts[1 - side].size):
                best += (column - best) * (pair[column * step].sameness > highest)  # a branch would often be missed
                highest = max(highest, pair[column * step].sameness)
            self.nearest[side][at] = best
            pair = word_pair(self, side, at, best)
            if pair.relation not in (UNRELATED, ANTONYM, RIVAL) and pair.cosine < self.scale.equal_cosine:
                add_scaled(&self.meanings[side][at * dim], &self._plain[1 - side][best * dim], pair.sameness ** 3, dim)
                make_unit(&self.meanings[side][at * dim], dim)
        return 0
