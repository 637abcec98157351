"""Parsed texts with their words' vectors and analyses, ready to be compared many times."""

cimport cython
from libc.math cimport NAN, sqrt
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset

from treematch._base.flat_map cimport fetch_bucket, value_of
from treematch._base.prefetch cimport prefetch_floats
from treematch._base.products cimport add_scaled, dot, make_unit
from treematch.analysis._fact_records cimport FIELD_COUNT, Fact
from treematch.analysis._grammar cimport analyze_text
from treematch.analysis._lexicon cimport Vocabulary, hash_of, mixed
from treematch.analysis._words cimport ABJAD_LETTER, NAME, OPTIONAL_LETTER, is_mark
from treematch.analysis.facts cimport FactReader, Written, written_text
from treematch.parsing.label_ids cimport PUNCT

from collections import namedtuple

import numpy as np

# The fields of `Word` that the analysis fills in, with each slot as (role, governor).
AnalyzedWord = namedtuple("AnalyzedWord", "word_class flags concept value weight slots phrase cluster marker target")
AnalyzedFact = namedtuple("AnalyzedFact", "meaning first last counted target is_weak is_whole fields")

cdef enum:
    MOST_PIECES = 6
    AHEAD = 4   # keys, whose buckets and vectors are on their way from memory


cdef inline bint has_early_digit(const Key* key) noexcept nogil:
    """A sign or a point may come first."""
    cdef int32_t at
    for at in range(min(key.size, 2)):
        if ord("0") <= key.letters[at] <= ord("9"):
            return True
    return False


cdef void hash_tails(Text* text, const int32_t* offsets) noexcept nogil:
    """Let written words be found equal even where the segmenter cut them differently."""
    cdef Word* word
    cdef int32_t at, letter
    for at in range(text.size - 1, -1, -1):
        word = &text.words[at]
        word.pieces = 1
        if at + 1 < text.size and offsets[2 * at + 1] == offsets[2 * at + 2] and word[1].pieces < MOST_PIECES:
            if word.form.is_abjad and word[1].form.is_abjad:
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
cdef class AnalyzedTexts:
    def __len__(self):
        return self.texts.size()

    def vectors(self):
        """Return a unit vector per text."""
        result = np.empty((self.texts.size(), self.dim), dtype=np.float32)
        cdef float[:, ::1] out = result
        cdef size_t at
        with nogil:
            for at in range(self.texts.size()):
                text_vector(&self.texts[at], self.dim, &out[at, 0])
        return result

    def word_vectors(self, size_t text):
        """Return a unit vector for each word of a text that is no punctuation."""
        cdef const Text* found = &self.texts.at(text)
        result = np.zeros((found.size, self.dim), dtype=np.float32)
        cdef float[:, ::1] out = result
        cdef Py_ssize_t at, kept = 0
        for at in range(found.size):
            if found.words[at].tag != PUNCT:
                add_scaled(&out[kept, 0], found.words[at].form.vector, found.words[at].form.scale, self.dim)
                kept += 1
        return result[:kept]

    def terms(self):
        """Return where each text's words start, and then all the words' concepts, weights, and which are names."""
        cdef size_t text
        cdef Py_ssize_t at, total = 0
        cdef const Word* word
        starts = np.cumsum([0] + [self.texts[text].size for text in range(self.texts.size())])
        arrays = [np.empty(starts.max(), kind) for kind in (np.uint64, np.float32, np.uint8)]
        cdef uint64_t[::1] concepts = arrays[0]
        cdef float[::1] weights = arrays[1]
        cdef uint8_t[::1] are_names = arrays[2]
        for text in range(self.texts.size()):
            for at in range(self.texts[text].size):
                word = &self.texts[text].words[at]
                concepts[total], are_names[total] = word.concept, word.flags & NAME != 0
                weights[total] = 0 if word.tag == PUNCT else word.weight
                total += 1
        return starts.tolist(), *arrays

    def words(self, size_t text):
        cdef const Text* found = &self.texts.at(text)
        cdef const Word* word
        records = []
        for at in range(found.size):
            word = &found.words[at]
            slots = (word.slots[0].role, word.slots[0].governor), (word.slots[1].role, word.slots[1].governor)
            records.append(AnalyzedWord(
                word.word_class, word.flags, word.concept, word.value, word.weight, slots, word.phrase, word.cluster,
                word.marker, word.target,
            ))
        return records

    def facts(self, size_t text):
        cdef const Text* found = &self.texts.at(text)
        cdef const Fact* fact
        records = []
        for at in range(found.fact_count):
            fact = &found.facts[at]
            records.append(AnalyzedFact(
                fact.meaning, fact.first, fact.last, fact.counted, fact.target, fact.is_weak != 0, fact.is_whole != 0,
                [fact.values.fields[field] for field in range(FIELD_COUNT)],
            ))
        return records


def join(list parts, order=None):
    """`order` says which of the texts, end to end, comes at each position. The last part's rules hold for pairs."""
    cdef AnalyzedTexts whole = AnalyzedTexts(), part
    cdef vector[Text] ordered
    cdef size_t at
    for part in parts:
        whole.texts.insert(whole.texts.end(), part.texts.begin(), part.texts.end())
        whole.dim, whole.lexicon, whole.rules, whole.meanings = part.dim, part.lexicon, part.rules, part.meanings
    if order is not None:
        for at in order:
            ordered.push_back(whole.texts.at(at))
        whole.texts.swap(ordered)
    whole._borrowed = parts
    return whole


cdef int spell_keys(AnalyzedTexts texts, list spellings, Rules rules, digit_value) except -1:
    """Make a Key of each normal form, with all that its letters tell."""
    cdef Py_ssize_t at, total = 1
    cdef Key* key
    cdef str spelling
    cdef Py_UCS4 letter
    cdef uint32_t code
    cdef uint8_t traits
    for spelling in spellings:
        total += len(spelling)
    texts._keys.resize(len(spellings))
    texts._letters.resize(total)
    texts._ordinary.resize(total)
    texts._traits.resize(total)
    texts._sounds.resize(total)
    total = 0
    for at, spelling in enumerate(spellings):
        key = &texts._keys[at]
        key.letters, key.ordinary, key.traits = &texts._letters[total], &texts._ordinary[total], &texts._traits[total]
        key.sounds = &texts._sounds[total]
        for letter in spelling:
            code = letter
            traits = rules.traits[code] if code < rules.traits.size() else 0
            texts._letters[total], texts._traits[total] = code, traits
            texts._ordinary[total] = rules.ordinary[code] if code < rules.ordinary.size() else code
            if code < rules.sounds.size():  # with `else 0`, Cython would keep a reference to a temporary
                texts._sounds[total] = rules.sounds[code]
            if key.size == 0 or not traits & OPTIONAL_LETTER:
                key.skeleton = mixed(key.skeleton, code)
            key.size += 1
            total += 1
        key.is_abjad = key.size > 0 and key.traits[0] & ABJAD_LETTER != 0
        key.hash = hash_of(spelling)
        key.value = digit_value(spelling) if has_early_digit(key) else NAN
    return 0


cdef vector[Py_ssize_t] look_up(AnalyzedTexts texts, Vocabulary vocabulary) except *:
    """Give each key its entry, and return its row of vectors; -1 for none."""
    cdef vector[Py_ssize_t] rows
    cdef size_t at, count = texts._keys.size()
    with nogil:
        for at in range(count + AHEAD):
            if at < count:
                fetch_bucket(texts.lexicon.ids, texts._keys[at].hash)
                fetch_bucket(vocabulary.rows, texts._keys[at].hash)
            if at >= AHEAD:
                texts._keys[at - AHEAD].entry = <int32_t>value_of(texts.lexicon.ids, texts._keys[at - AHEAD].hash) - 1
                rows.push_back(<Py_ssize_t>value_of(vocabulary.rows, texts._keys[at - AHEAD].hash) - 1)
    return rows


cdef object attach_vectors(AnalyzedTexts texts, list spellings, vectors, Rules rules):
    """Return the vectors of the unknown keys, which must be kept."""
    cdef vector[Py_ssize_t] rows = look_up(texts, <Vocabulary?>vectors.vocabulary)
    cdef Py_ssize_t at, count = rows.size(), unknowns = 0
    unknown_keys = []
    for at in range(count):
        if rows[at] < 0:
            rows[at] = vectors.row_of(spellings[at])
            if rows[at] < 0:
                unknown_keys.append(spellings[at])
    cdef const float[:, ::1] known = vectors.known, unknown = vectors.spelled(unknown_keys) if unknown_keys else None
    cdef const float[::1] rarities = vectors.rarities
    cdef float length, typical_length = vectors.typical_length
    cdef Key* key
    texts.dim = known.shape[1]
    with nogil:
        for at in range(count):
            if at + AHEAD < count and rows[at + AHEAD] >= 0:
                prefetch_floats(&known[rows[at + AHEAD], 0], texts.dim)
                prefetch_floats(&rarities[rows[at + AHEAD]], 1)
            key = &texts._keys[at]
            key.known = rows[at] >= 0
            key.vector = &known[rows[at], 0] if key.known else &unknown[unknowns, 0]
            length = sqrt(dot(key.vector, key.vector, texts.dim))
            key.scale = 1 / length if length > 1e-18 else 0
            if key.known:
                key.importance = min(
                    rules.weighting.most_importance, max(rules.weighting.least_importance, length / typical_length)
                )
                key.rarity = rarities[rows[at]]
            else:
                key.importance = key.rarity = 1
                unknowns += 1
    return unknown


def analyze(
    batch, vectors, Entries lexicon not None, Rules rules not None, fact_rules, digit_value, int32_t most_words
):
    """`vectors` are an `analyzer.KeyVectors`."""
    cdef const int32_t[::1] starts = batch.starts, heads = batch.heads
    cdef const int32_t[::1] key_ids = batch.key_ids, lemma_ids = batch.lemma_ids
    cdef const uint8_t[::1] tags = batch.tags, arcs = batch.relations, shapes = batch.shapes
    cdef const int32_t[:, ::1] offsets = batch.offsets
    cdef AnalyzedTexts result = AnalyzedTexts()
    cdef Py_ssize_t at, text
    cdef Word* word
    cdef FactReader reader = FactReader(fact_rules.cascade)
    cdef vector[Written] written
    cdef tuple originals = tuple(batch.texts)
    for text in range(starts.shape[0] - 1):
        written.push_back(written_text(originals[text], &offsets[0, 0] + 2 * starts[text] if heads.shape[0] else NULL))
    result.lexicon, result.rules, result.meanings = lexicon, rules, <MeaningTable?>fact_rules.meanings.table
    result._words.resize(heads.shape[0])
    result.texts.resize(starts.shape[0] - 1)
    spell_keys(result, batch.keys, rules, digit_value)
    result._borrowed = vectors, heads, reader, attach_vectors(result, batch.keys, vectors, rules)
    with nogil:
        for at in range(heads.shape[0]):
            word = &result._words[at]
            word.form, word.lemma = &result._keys[key_ids[at]], &result._keys[lemma_ids[at]]
            word.tag, word.arc, word.shape, word.head = tags[at], arcs[at], shapes[at], heads[at] - 1
            word.phrase = word.marker = word.target = word.slots[0].governor = word.slots[1].governor = -1
        for text in range(starts.shape[0] - 1):
            at = starts[text]
            if 0 < starts[text + 1] - at <= most_words:
                result.texts[text] = Text(&result._words[at], &heads[at], starts[text + 1] - at, 0, NULL, 0)
                hash_tails(&result.texts[text], &offsets[at, 0])
                find_minus_signs(&result.texts[text], &offsets[at, 0])
                analyze_text(&result.texts[text], lexicon, rules)
                reader.read(&result.texts[text], &written[text])
        reader.hand_out(result.texts)
    return result
