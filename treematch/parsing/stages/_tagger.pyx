"""Tags words from left to right.

A fine tag is a UPOS tag with some morphology. Its score is its own column plus that of its UPOS tag, so
rare fine tags lean on their kin.
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libcpp.vector cimport vector

from treematch.parsing.label_ids cimport AUX, CAPITALIZED, LOWER, OTHER, UPPER, VERB
from treematch.parsing.tokens cimport TAG_COUNT, Letter, Stage, Word, Words, hash_of_first, hash_of_last, no_word

from ._linear cimport COLUMNS, Features, Weights, WeightTable, highest, strongest_rival

import numpy as np

MAX_FINE_TAGS = COLUMNS - TAG_COUNT


cdef int casing_of(const Word* words, int count) noexcept nogil:
    """Tell what capitals are worth here: 0 without any, 1 in plain text, 2 in a title."""
    cdef int at, small = 0, capitalized = 0
    for at in range(count):
        small += words[at].shape == LOWER
        capitalized += words[at].shape == CAPITALIZED or words[at].shape == UPPER
    return 0 if not capitalized else 2 if capitalized > 2 * small else 1


cdef uint32_t vowel_pattern(const Letter* letters, const Word* word) noexcept nogil:
    """Tell where a word has vowel letters, which hints at its voice and its part of speech."""
    cdef uint32_t pattern = 1
    cdef int at
    for at in range(word.begin, min(word.end, word.begin + 8)):
        pattern = 3 * pattern + letters[at].vowel
    return pattern


cdef void describe(Features* features, WeightTable table, const Letter* letters, const Word** window,
                   int casing, int verb_before, int verb_after, int ends_in_mark) noexcept nogil:
    cdef const Word* far_left = window[0]
    cdef const Word* left = window[1]
    cdef const Word* word = window[2]
    cdef const Word* right = window[3]
    cdef const Word* far_right = window[4]
    cdef int length = min(word.end - word.begin, 8), shape = word.shape * 3 + casing
    cdef int likely = word.entry.tag // 4, right_likely = right.entry.tag // 4
    cdef uint32_t first = hash_of_first(letters, word, 1), last = hash_of_last(letters, word, 1)
    cdef uint32_t pattern = vowel_pattern(letters, word)
    features.start(table, 0)
    features.add(word.role)
    features.add(word.form)
    features.add(word.form, word.role)
    features.add(word.form, shape)
    features.add(last)
    features.add(word.ending, word.role)
    features.add(hash_of_last(letters, word, 3))
    features.add(hash_of_last(letters, word, 4))
    features.add(hash_of_first(letters, word, 2), length)
    features.add(hash_of_first(letters, word, 3))
    features.add(first, last, length)
    features.add(pattern, likely)
    features.add(pattern, first)
    features.add(pattern, last)
    features.add(shape, left.shape, right.shape)
    features.add(shape, word.entry.hint, left.tag == TAG_COUNT)
    features.add(shape, word.entry.frequency // 4)
    features.add(word.entry.broad)
    features.add(word.entry.narrow)
    features.add(word.entry.topic)
    features.add(word.entry.tag)
    features.add(word.entry.other_tag)
    features.add(word.entry.tag, shape)
    features.add(likely, word.entry.other_tag, left.tag)
    features.add(left.fine_tag)
    features.add(left.fine_tag, far_left.tag)
    features.add(left.tag, word.form)
    features.add(left.fine_tag, word.ending)
    features.add(left.tag, right.entry.tag)
    features.add(left.form)
    features.add(left.form, word.form)
    features.add(left.form, likely)
    features.add(left.entry.narrow)
    features.add(left.ending, word.ending)
    features.add(left.form, far_left.tag)
    features.add(far_left.form)
    features.add(right.form)
    features.add(right.form, word.form)
    features.add(right.form, word.ending)
    features.add(right.entry.narrow)
    features.add(right.entry.broad, likely)
    features.add(right.ending, right.role)
    features.add(right_likely, word.form)
    features.add(right_likely, right.entry.other_tag, right.shape)
    features.add(right_likely, far_right.entry.tag // 4, likely)
    features.add(far_right.form)
    features.add(far_right.entry.broad)
    features.add(verb_before, verb_after, word.entry.broad)
    features.add(verb_before, verb_after, left.tag, last)
    features.add(ends_in_mark, verb_before > 0, far_left.tag, left.tag, word.ending)
    features.add(verb_before > 0, verb_after, shape, likely, word.entry.other_tag // 4)
    features.add(verb_before > 0, verb_after, shape, word.entry.hint, last)


@cython.final
cdef class Tagger(Stage):
    cdef Weights weights
    cdef vector[uint8_t] tag_of

    def __cinit__(self, Weights weights not None, tags):
        """`tags` has the UPOS tag of each fine tag."""
        if not 0 < len(tags) <= MAX_FINE_TAGS or max(tags) >= TAG_COUNT:
            raise ValueError(f"a tagger needs 1 to {MAX_FINE_TAGS} fine tags, each of a UPOS tag")
        self.weights = weights
        self.tag_of = tags

    cdef void reward(self, const Features* features, int fine_tag, int other, float sign) noexcept nogil:
        self.weights.update(features, TAG_COUNT + fine_tag, sign)
        if self.tag_of[fine_tag] != self.tag_of[other]:
            self.weights.update(features, self.tag_of[fine_tag], sign)

    cdef int choose(self, const Features* features, int gold) noexcept nogil:
        cdef float columns[COLUMNS]
        cdef float* scores = &columns[TAG_COUNT]
        cdef int fine_tag, rival, count = self.tag_of.size()
        self.weights.score_all(features, columns)
        for fine_tag in range(count):
            scores[fine_tag] += columns[self.tag_of[fine_tag]]
        if gold >= 0:
            rival = strongest_rival(scores, count, gold, self.weights.margin)
            if rival != gold:
                self.reward(features, gold, rival, 1)
                self.reward(features, rival, gold, -1)
            self.weights.tick()
        return highest(scores, count)

    cdef void walk(self, Words batch, int sentence, const uint8_t* gold) noexcept nogil:
        cdef Word* words = &batch.words[batch.sentence_starts[sentence]]
        cdef int count = batch.sentence_starts[sentence + 1] - batch.sentence_starts[sentence]
        cdef Word outside = no_word()
        cdef const Word* window[5]
        cdef Features features
        cdef int at, near, verb_before = 0, last_verb = -1, casing = casing_of(words, count)
        for at in range(count):
            if words[at].entry.tag // 4 - 1 in (VERB, AUX):
                last_verb = at
        for at in range(count):
            for near in range(5):
                window[near] = &words[at + near - 2] if 0 <= at + near - 2 < count else &outside
            describe(&features, self.weights.table, batch.letters.data(), window, casing, verb_before,
                     last_verb > at, words[count - 1].shape == OTHER)
            words[at].fine_tag = self.choose(&features, gold[at] if gold != NULL else -1)
            words[at].tag = self.tag_of[words[at].fine_tag]
            if words[at].tag in (VERB, AUX):
                verb_before = 1 + words[at].fine_tag

    cdef void run(self, Words batch) noexcept nogil:
        cdef size_t sentence
        for sentence in range(batch.sentence_starts.size() - 1):
            self.walk(batch, sentence, NULL)

    def learn(self, Words batch not None, sentences, const uint8_t[::1] gold not None):
        """Make one pass over `sentences`, given each word's fine tag."""
        cdef vector[int32_t] order = batch.chosen(sentences)
        cdef int sentence
        if gold.shape[0] != len(batch) or np.max(gold, initial=0) >= self.tag_of.size():
            raise ValueError("gold must have a known fine tag per word")
        with nogil:
            for sentence in order:
                self.walk(batch, sentence, &gold[batch.sentence_starts[sentence]])
