# cython: boundscheck=True
"""One text's part of a batch's arrays as a Tree's tuples. This needs the GIL, so other workers wait for it."""

from libc.stdint cimport int32_t, uint8_t

from .labels import RELATIONS, UPOS

cdef uint8_t PROPER_NOUN = UPOS.index("PROPN")


def spell(text, const int32_t[:, ::1] offsets not None):
    """Return the words at the offsets, and the offsets."""
    cdef Py_ssize_t at
    words = [text[offsets[at, 0] : offsets[at, 1]] for at in range(offsets.shape[0])]
    return tuple(words), tuple([(offsets[at, 0], offsets[at, 1]) for at in range(offsets.shape[0])])


def name_columns(batch, Py_ssize_t start, tuple words not None):
    """Return the tags, relations and lemmas of the batch's words from `start` on. A name is its own lemma."""
    cdef const uint8_t[::1] tags = batch.tags, relations = batch.relations
    cdef const int32_t[::1] key_ids = batch.key_ids, lemma_ids = batch.lemma_ids
    cdef list keys = batch.keys
    cdef Py_ssize_t at, end = start + len(words)
    lemmas = [
        words[at - start] if tags[at] == PROPER_NOUN and lemma_ids[at] == key_ids[at] else keys[lemma_ids[at]]
        for at in range(start, end)
    ]
    return (
        tuple([UPOS[tags[at]] for at in range(start, end)]),
        tuple([RELATIONS[relations[at]] for at in range(start, end)]),
        tuple(lemmas),
    )
