# cython: boundscheck=True
"""One text's part of a batch's arrays as a Tree's tuples. This needs the GIL, so other workers wait for it."""

from libc.stdint cimport int32_t, uint8_t

from treematch.parsing.label_ids cimport PROPN

from collections import namedtuple

from .labels import RELATIONS, UPOS

TreeColumns = namedtuple("TreeColumns", "words offsets tags relations lemmas")


def tree_columns(batch, Py_ssize_t start, Py_ssize_t end, text, respell):
    """Return the columns of the batch's words from `start` to `end`. `respell`, if given, mends each word."""
    cdef const int32_t[:, ::1] offsets = batch.offsets
    cdef const uint8_t[::1] tags = batch.tags, relations = batch.relations
    cdef const int32_t[::1] key_ids = batch.key_ids, lemma_ids = batch.lemma_ids
    cdef list keys = batch.keys
    cdef Py_ssize_t at
    cdef list words = [text[offsets[at, 0] : offsets[at, 1]] for at in range(start, end)]
    if respell is not None:
        words = [respell(word) for word in words]
    # A name is its own lemma.
    lemmas = [
        words[at - start] if tags[at] == PROPN and lemma_ids[at] == key_ids[at] else keys[lemma_ids[at]]
        for at in range(start, end)
    ]
    return TreeColumns(
        tuple(words),
        tuple([(offsets[at, 0], offsets[at, 1]) for at in range(start, end)]),
        tuple([UPOS[tags[at]] for at in range(start, end)]),
        tuple([RELATIONS[relations[at]] for at in range(start, end)]),
        tuple(lemmas),
    )
