# cython: boundscheck=True
"""Each text's part of a batch's arrays, copied so that a Tree does not keep the whole batch alive."""

cimport cython
from cpython.ref cimport Py_INCREF, PyObject
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from cpython.unicode cimport PyUnicode_Substring
from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from treematch.parsing.label_ids cimport PROPN
from treematch.parsing.tokens cimport PREFIX, STEM, STEM_BEFORE_SUFFIX, SUFFIX
from treematch.trees cimport Packed, binarize_heads, trace_outline

from ..trees.brackets import unescape
from ..trees.conllu import Notes, Range
from ..trees.tree import Annotations
from .labels import RELATIONS, UPOS

cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* item)

cdef enum:
    FEWEST_WITHOUT_GIL = 16  # texts; for fewer, getting the GIL back may take longer than the work

cdef struct Row:
    int32_t start, end, head
    uint8_t tag, relation, role

cdef object NO_NOTES = Notes()


cdef inline void put(tuple items, Py_ssize_t at, item) noexcept:
    """Fill a place of a new tuple."""
    Py_INCREF(item)
    PyTuple_SET_ITEM(items, at, item)


cdef inline tuple untracked(tuple items):
    """Spare the garbage collector a tuple that can be in no cycle, as it would find out itself."""
    PyObject_GC_UnTrack(<PyObject*> items)
    return items


cdef unescaped(word):
    return unescape(word.upper()) if len(word) == 5 and word[0] == "-" else word


@cython.final
@cython.no_gc
cdef class TextColumns:
    """One text's parse, which makes a Tree's tuples when they are first read."""

    cdef vector[Row] rows
    cdef object text
    cdef tuple lemmas  # None for a name, which is its own
    cdef tuple known_words
    cdef bint was_tokenized, has_text

    def words(self):
        if self.known_words is not None:
            return self.known_words
        cdef tuple words = PyTuple_New(self.rows.size())
        cdef size_t at
        for at in range(self.rows.size()):
            put(words, at, PyUnicode_Substring(self.text, self.rows[at].start, self.rows[at].end))
        if self.was_tokenized and ("B-" in self.text or "b-" in self.text):
            words = tuple([unescaped(word) for word in words])
        self.known_words = untracked(words)
        return words

    def annotations(self):
        cdef Py_ssize_t at, count = self.rows.size()
        cdef tuple words = self.words(), ranges = self.ranges(words), tag_names = UPOS, relation_names = RELATIONS
        cdef tuple heads = PyTuple_New(count), tags = PyTuple_New(count), relations = PyTuple_New(count)
        cdef tuple lemmas = PyTuple_New(count), offsets = PyTuple_New(count)
        cdef const Row* row
        for at in range(count):
            row = &self.rows[at]
            put(heads, at, row.head)
            put(tags, at, tag_names[row.tag])
            put(relations, at, relation_names[row.relation])
            put(lemmas, at, words[at] if self.lemmas[at] is None else self.lemmas[at])
            put(offsets, at, untracked((row.start, row.end)))
        return Annotations(
            untracked(heads),
            untracked(tags),
            untracked(relations),
            untracked(lemmas),
            untracked(offsets) if self.has_text else None,
            self.text if self.has_text else None,
            None,
            Notes((), ranges) if ranges else NO_NOTES,
        )

    cdef tuple ranges(self, tuple words):
        """Return the tokens that were split: any prefixes, and then a stem, or a stem and its suffix."""
        cdef size_t at, first = 0
        cdef list found = []
        for at in range(self.rows.size()):
            if self.rows[at].role == STEM or (
                self.rows[at].role == SUFFIX and first < at and self.rows[at - 1].role == STEM_BEFORE_SUFFIX
            ):
                found.append(Range(first + 1, at + 1, "".join(words[first : at + 1])))
            if self.rows[at].role != PREFIX and self.rows[at].role != STEM_BEFORE_SUFFIX:
                first = at + 1
        return tuple(found)


cdef int trace_shapes(const vector[PyObject*]& shapes, const int32_t* starts, const int32_t* heads) except -1 nogil:
    cdef vector[int32_t] memory, parents
    cdef int32_t words, word
    cdef size_t at
    for at in range(shapes.size()):
        words = starts[at + 1] - starts[at]
        parents.resize(2 * words - 1)
        for word in range(starts[at], starts[at + 1]):
            if not 0 <= heads[word] <= words:
                raise ValueError("a head is out of range")
        if binarize_heads(heads + starts[at], words, memory, parents.data()):
            raise ValueError("the heads form a cycle")
        trace_outline(parents.data(), 2 * words - 1, (<Packed> shapes[at]).memory, &(<Packed> shapes[at]).tree.outline)
    return 0


def tree_parts(batch, Py_ssize_t first, Py_ssize_t end):
    """Return the binary shapes and the columns of the batch's texts from `first` up to `end`."""
    cdef const int32_t[:, ::1] offsets = batch.offsets
    cdef const uint8_t[::1] tags = batch.tags, relations = batch.relations, roles = batch._roles
    cdef const int32_t[::1] starts = batch.starts, heads = batch.heads
    cdef const int32_t[::1] key_ids = batch.key_ids, lemma_ids = batch.lemma_ids
    cdef list keys = batch.keys, shapes = [], parts = []
    cdef vector[PyObject*] to_trace
    cdef TextColumns columns
    cdef Py_ssize_t text, at
    texts, has_text = batch.texts, batch._has_text
    for text in range(first, end):
        if starts[text] >= starts[text + 1]:
            raise ValueError("the text is blank")
        columns = TextColumns.__new__(TextColumns)
        columns.text = texts[text]
        if not isinstance(columns.text, str):
            raise ValueError(f"a text must be a string, got {type(columns.text).__name__}")
        columns.was_tokenized = has_text is None
        columns.has_text = has_text is None or has_text[text]
        columns.lemmas = PyTuple_New(starts[text + 1] - starts[text])
        columns.rows.reserve(starts[text + 1] - starts[text])
        for at in range(starts[text], starts[text + 1]):
            columns.rows.push_back(Row(offsets[at, 0], offsets[at, 1], heads[at], tags[at], relations[at], roles[at]))
            is_name = tags[at] == PROPN and lemma_ids[at] == key_ids[at]
            put(columns.lemmas, at - starts[text], None if is_name else keys[lemma_ids[at]])
        untracked(columns.lemmas)
        parts.append(columns)
        shape = Packed(None, None)
        shapes.append(shape)
        to_trace.push_back(<PyObject*> shape)
    if not shapes:
        return shapes, parts
    cdef const int32_t* text_starts = &starts[first]
    cdef const int32_t* all_heads = &heads[0]
    if to_trace.size() < FEWEST_WITHOUT_GIL:
        trace_shapes(to_trace, text_starts, all_heads)
    else:
        with nogil:
            trace_shapes(to_trace, text_starts, all_heads)
    return shapes, parts
