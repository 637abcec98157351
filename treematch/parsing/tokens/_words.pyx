"""A batch of texts as flat arrays, which each stage of the parser fills in further."""

from cpython.ref cimport PyObject

from treematch.parsing.label_ids cimport CAPITALIZED, LOWER, OTHER, UPPER, WITH_DIGIT, Shape

from collections import namedtuple

import numpy as np

MAX_SENTENCE_WORDS = LONGEST_SENTENCE

Columns = namedtuple("Columns", "shapes roles tags fine_tags relations")


cdef Shape shape_of(const Letter* letters, int begin, int end) noexcept nogil:
    cdef int at, alphabetic = 0, capitals = 0
    for at in range(begin, end):
        if letters[at].kind == DIGIT:
            return WITH_DIGIT
        alphabetic += letters[at].kind >= LETTER
        capitals += letters[at].upper
    if not alphabetic:
        return OTHER
    if capitals == alphabetic and capitals > 1:
        return UPPER
    return CAPITALIZED if capitals else LOWER


cdef as_array(const vector[int32_t]& numbers):
    return np.frombuffer(bytearray((<const char*> numbers.data())[: numbers.size() * sizeof(int32_t)]), np.int32)


cdef class Stage:
    """One step of parsing. Stages run back to back, as taking the GIL between them would mean waiting."""

    cdef void run(self, Words batch) noexcept nogil:
        pass


cdef class Words:
    """Made by a `Tokenizer`. One thread at a time may work on it."""

    def __cinit__(self):
        self.text_starts.push_back(0)
        self.sentence_starts.push_back(0)

    def __len__(self):
        return self.words.size()

    cdef void append(self, int begin, int end, Role role) noexcept nogil:
        cdef const Letter* letters = self.letters.data()
        cdef Word word = Word(begin, end, 0, 0, 0, Entry(0, 0, 0, 0, 0, 0, 0, 0), 0, role, 0, 0, 0)
        word.form = hash_of(letters, begin, end)
        word.ending = hash_of_last(letters, &word, 2)
        word.shape = shape_of(letters, begin, end)
        self.words.push_back(word)

    def run(self, stages):
        cdef tuple held = tuple(stages)
        cdef vector[PyObject*] steps
        cdef size_t at
        for stage in held:
            if not isinstance(stage, Stage):
                raise TypeError(f"{stage!r} is not a stage")
            steps.push_back(<PyObject*> stage)
        with nogil:
            for at in range(steps.size()):
                (<Stage> steps[at]).run(self)

    cdef vector[int32_t] chosen(self, sentences):
        cdef vector[int32_t] numbers = sentences
        cdef int number, count = self.sentence_starts.size() - 1
        for number in numbers:
            if not 0 <= number < count:
                raise ValueError(f"there is no sentence {number} among {count}")
        return numbers

    def starts(self):
        return as_array(self.text_starts)

    def sentences(self):
        return as_array(self.sentence_starts)

    def sentence_spans(self):
        """Return the position of each sentence's text, and its start and end there."""
        cdef size_t sentence, text = 0
        cdef const Word* first
        cdef const Word* last
        spans = []
        for sentence in range(self.sentence_starts.size() - 1):
            while self.text_starts[text + 1] <= self.sentence_starts[sentence]:
                text += 1
            first = &self.words[self.sentence_starts[sentence]]
            last = &self.words[self.sentence_starts[sentence + 1] - 1]
            if first.begin < last.end:
                spans.append((text, self.letters[first.begin].start, self.letters[last.end - 1].end))
        return spans

    def forms(self):
        cdef size_t at
        return np.array([self.words[at].form for at in range(self.words.size())], dtype=np.uint32)

    def offsets(self):
        spans = np.zeros((self.words.size(), 2), dtype=np.int32)
        cdef int32_t[:, ::1] view = spans
        cdef size_t at
        for at in range(self.words.size()):
            if self.words[at].begin < self.words[at].end:
                view[at, 0] = self.letters[self.words[at].begin].start
                view[at, 1] = self.letters[self.words[at].end - 1].end
        return spans

    def columns(self):
        table = np.empty((5, self.words.size()), dtype=np.uint8)
        cdef uint8_t[:, ::1] view = table
        cdef size_t at
        for at in range(self.words.size()):
            view[0, at] = self.words[at].shape
            view[1, at] = self.words[at].role
            view[2, at] = self.words[at].tag
            view[3, at] = self.words[at].fine_tag
            view[4, at] = self.words[at].relation
        return Columns(table[0], table[1], table[2], table[3], table[4])  # far quicker than iterating

    def heads(self):
        """Return heads from 1 within each text, where later sentences hang from the first one's root."""
        joined = np.empty(self.words.size(), dtype=np.int32)
        cdef int32_t[::1] view = joined
        cdef size_t sentence, text = 0
        cdef int at, shift, root = 0
        for sentence in range(self.sentence_starts.size() - 1):
            while self.text_starts[text + 1] <= self.sentence_starts[sentence]:
                text += 1
                root = 0
            shift = self.sentence_starts[sentence] - self.text_starts[text]
            for at in range(self.sentence_starts[sentence], self.sentence_starts[sentence + 1]):
                view[at] = self.words[at].head + shift if self.words[at].head else root
                if not view[at]:
                    root = at - self.text_starts[text] + 1
        return joined

    def set_roles(self, const uint8_t[::1] roles not None):
        cdef size_t at
        if <size_t> roles.shape[0] != self.words.size():
            raise ValueError("roles must have an entry per word")
        for at in range(self.words.size()):
            self.words[at].role = roles[at]

    def set_tags(self, const uint8_t[::1] tags not None, const uint8_t[::1] fine_tags not None):
        cdef size_t at
        if not tags.shape[0] == fine_tags.shape[0] == len(self) or np.max(tags, initial=0) >= TAG_COUNT:
            raise ValueError("tags must have a known tag per word")
        for at in range(self.words.size()):
            self.words[at].tag = tags[at]
            self.words[at].fine_tag = fine_tags[at]

    def check_heads(self, const int32_t[::1] heads not None):
        sizes = np.diff(self.sentences())
        if heads.shape[0] != len(self) or (np.less(heads, 0) | (heads > np.repeat(sizes, sizes))).any():
            raise ValueError("heads must have an entry per word, within its sentence")

    def set_heads(self, const int32_t[::1] heads not None):
        cdef size_t at
        self.check_heads(heads)
        for at in range(self.words.size()):
            self.words[at].head = heads[at]
