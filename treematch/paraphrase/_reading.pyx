"""Parsed texts with their words' vectors and analyses, ready to be compared many times."""

cimport cython
from libc.math cimport NAN, sqrt
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memset
from libcpp.algorithm cimport sort

import numpy as np

from treematch.paraphrase._grammar cimport analyse
from treematch.paraphrase._lexicon cimport hash_of, mixed
from treematch.paraphrase._products cimport add_scaled, dot, make_unit
from treematch.paraphrase._words cimport CONTINUES, NUMBER, is_hebrew, is_mark, is_optional

cdef enum:
    MOST_PIECES = 6


cdef inline bint has_early_digit(const Key* key) noexcept nogil:
    """A sign or a point may come first."""
    cdef int32_t at
    for at in range(min(key.size, 2)):
        if ord("0") <= key.letters[at] <= ord("9"):
            return True
    return False


cdef void hash_tails(Text* text, const int32_t* offsets) noexcept nogil:
    """Let Hebrew words be found equal even where the segmenter cut them differently."""
    cdef Word* word
    cdef int32_t at, letter
    for at in range(text.size - 1, -1, -1):
        word = &text.words[at]
        word.pieces = 1
        if at + 1 < text.size and offsets[2 * at + 1] == offsets[2 * at + 2] and word[1].pieces < MOST_PIECES:
            if is_hebrew(word.form) and is_hebrew(word[1].form):
                word.tail, word.pieces = word[1].tail, word[1].pieces + 1
        for letter in range(word.form.size - 1, -1, -1):
            word.tail = mixed(word.tail, word.form.letters[letter])


cdef void find_minus_signs(Text* text, const int32_t* offsets) noexcept nogil:
    """A dash is a sign where it touches the word after it and not the one before."""
    cdef int32_t at
    for at in range(text.size - 1):
        if is_mark(&text.words[at], "-") and offsets[2 * at + 1] == offsets[2 * at + 2]:
            text.words[at + 1].has_minus = at == 0 or offsets[2 * at - 1] < offsets[2 * at]


cdef void text_vector(const Text* text, Py_ssize_t dim, float* out) noexcept nogil:
    cdef const Key* key
    cdef int32_t at
    memset(out, 0, dim * sizeof(float))
    for at in range(text.size):
        key = text.words[at].form
        add_scaled(out, key.vector, key.scale * key.rarity * key.importance, dim)
    make_unit(out, dim)


@cython.final
cdef class Texts:
    def __len__(self):
        return self.texts.size()

    def vectors(self, float[:, ::1] out):
        cdef size_t at
        with nogil:
            for at in range(self.texts.size()):
                text_vector(&self.texts[at], self.dim, &out[at, 0])

    def bags(self, const Py_ssize_t[::1] left, const Py_ssize_t[::1] right):
        """Return the codes and counts of leanings.Bags. A code's last bit says whether the lemma is shared."""
        cdef vector[uint64_t] codes, lemmas
        cdef const Text* text
        cdef size_t pair, side, at, before
        counts = np.zeros(left.shape[0], dtype=np.intp)
        cdef Py_ssize_t[::1] view = counts
        with nogil:
            for pair in range(<size_t>left.shape[0]):
                lemmas.clear()
                for side in range(2):
                    text = &self.texts.at(right[pair] if side else left[pair])
                    for at in range(<size_t>text.size):
                        lemmas.push_back(text.words[at].lemma.hash << 1 | side)
                sort(lemmas.begin(), lemmas.end())
                before = codes.size()
                for at in range(lemmas.size()):
                    if at == 0 or lemmas[at] >> 1 != lemmas[at - 1] >> 1:
                        codes.push_back(lemmas[at] >> 1 << 1)
                    elif lemmas[at] != lemmas[at - 1]:
                        codes[codes.size() - 1] |= 1
                view[pair] = codes.size() - before
        return np.array(<uint64_t[:codes.size()]>codes.data()) if codes.size() else np.empty(0, np.uint64), counts

    def numbers(self, size_t text):
        """Return the values of a text's numbers."""
        cdef Text* found = &self.texts.at(text)
        return [
            found.words[at].value for at in range(found.size)
            if found.words[at].flags & NUMBER and not found.words[at].flags & CONTINUES
        ]


def join(list parts):
    cdef Texts whole = Texts(), part
    for part in parts:
        whole.texts.insert(whole.texts.end(), part.texts.begin(), part.texts.end())
        whole.dim, whole.lexicon = part.dim, part.lexicon
    whole._borrowed = parts
    return whole


def read(
    batch,
    const Py_ssize_t[::1] rows,
    const float[:, ::1] known,
    const float[:, ::1] unknown,
    const float[::1] rarities,
    float typical_length,
    Entries lexicon not None,
    digit_value,
    int32_t most_words,
):
    """`rows` says where each of the batch's keys is in `known`; those with -1 follow each other in `unknown`."""
    cdef const int32_t[::1] starts = batch.starts, heads = batch.heads
    cdef const int32_t[::1] key_ids = batch.key_ids, lemma_ids = batch.lemma_ids
    cdef const uint8_t[::1] tags = batch.tags, arcs = batch.relations, shapes = batch.shapes
    cdef const int32_t[:, ::1] offsets = batch.offsets
    cdef list spellings = batch.keys
    cdef Texts result = Texts()
    cdef Py_ssize_t at, text, letters = 0, unknowns = 0
    cdef Key* key
    cdef Word* word
    cdef str spelling
    cdef Py_UCS4 letter
    cdef float length
    result.dim, result.lexicon = known.shape[1], lexicon
    result._borrowed = known, unknown, heads
    result._keys.resize(len(spellings))
    result._words.resize(heads.shape[0])
    result.texts.resize(starts.shape[0] - 1)
    for spelling in spellings:
        letters += len(spelling)
    result._letters.reserve(letters + 1)

    for at, spelling in enumerate(spellings):
        key = &result._keys[at]
        key.letters = result._letters.data() + result._letters.size()
        key.size = len(spelling)
        key.hash = hash_of(spelling)
        for letter in spelling:
            result._letters.push_back(letter)
        key.entry = lexicon.ids.get(spelling, -1)
        key.value = digit_value(spelling) if has_early_digit(key) else NAN

    with nogil:
        for at in range(rows.shape[0]):
            key = &result._keys[at]
            key.known = rows[at] >= 0
            key.vector = &known[rows[at], 0] if key.known else &unknown[unknowns, 0]
            unknowns += not key.known
            length = sqrt(dot(key.vector, key.vector, result.dim))
            key.scale = 1 / length if length > 1e-18 else 0
            key.importance = min(2.0, max(0.3, length / typical_length)) if key.known else 1
            key.rarity = rarities[rows[at]] if key.known else 1
            for letters in range(key.size):
                if letters == 0 or not is_optional(key.letters[letters]):
                    key.skeleton = mixed(key.skeleton, key.letters[letters])
        for at in range(heads.shape[0]):
            word = &result._words[at]
            word.form, word.lemma = &result._keys[key_ids[at]], &result._keys[lemma_ids[at]]
            word.tag, word.arc, word.shape, word.head = tags[at], arcs[at], shapes[at], heads[at] - 1
            word.phrase = word.marker = word.target = word.slots[0].governor = word.slots[1].governor = -1
        for text in range(starts.shape[0] - 1):
            at = starts[text]
            if 0 < starts[text + 1] - at <= most_words:
                result.texts[text] = Text(&result._words[at], &heads[at], starts[text + 1] - at, 0)
                hash_tails(&result.texts[text], &offsets[at, 0])
                find_minus_signs(&result.texts[text], &offsets[at, 0])
                analyse(&result.texts[text], lexicon)
    return result
