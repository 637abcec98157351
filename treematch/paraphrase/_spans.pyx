"""From the positions of words to stretches of their text."""

from libc.stdint cimport int32_t

from unicodedata import category


cdef tuple quoted(str text, const int32_t[:, :] offsets, tuple positions, bint across_hyphens):
    cdef Py_ssize_t position, previous = -2, start = 0, end = 0
    cdef list spans = [], pieces = []
    for position in positions:
        if not 0 <= position < offsets.shape[0] or offsets.shape[1] != 2:
            raise IndexError(f"the text has no word {position}")
        if previous < 0:
            start = offsets[position, 0]
        elif position != previous + 1 and not (
            across_hyphens and offsets[position, 0] == end + 1 and 0 <= end < len(text) and category(text[end]) == "Pd"
        ):
            spans.append((start, end))
            pieces.append(text[start:end])
            start = offsets[position, 0]
        previous, end = position, offsets[position, 1]
    if positions:
        spans.append((start, end))
        pieces.append(text[start:end])
    return tuple(spans), " … ".join(pieces)


def spans_of(str text not None, const int32_t[:, :] offsets not None, choices, bint across_hyphens):
    """For each tuple of positions, return the spans of its runs of words, and those runs with an ellipsis between them.

    A hyphen is no part of a difference, but reads better than an ellipsis in its place.
    """
    return [quoted(text, offsets, <tuple?>positions, across_hyphens) for positions in choices]
