from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from treematch.matching._search cimport NodePair, Result, Search
from treematch.paraphrase._likeness cimport Likeness
from treematch.trees._outline cimport Encoded, Outline

# How much each part of a role-aware leaf weighs beside its word, and the limits that go with them.
cdef struct Blend:
    float governor
    float neighbours
    float role
    float position
    float phrase        # keeps phrases a little further apart than words
    float gap
    float inside        # words of paired phrases are aligned if they are nearer than this


# The two matches of a pair of texts, and the word alignment that is read off the role-aware one.
cdef class Aligner:
    cdef Likeness likeness
    cdef Blend blend
    cdef Encoded trees[2]
    cdef vector[int32_t] parents[2]
    cdef vector[float] vectors[2]      # of the role-aware match
    cdef Result plain_result, result
    cdef vector[NodePair] plain_pairs, pairs
    cdef vector[int32_t] partners[2]   # per word, the other side's word that it is aligned with, or -1
    cdef Search _search
    cdef vector[int32_t] _outlines[2]
    cdef vector[int32_t] _memory
    cdef vector[float] _weights[2]
    cdef vector[float] _contexts
    cdef vector[NodePair] _candidates

    cdef int run(self) except -1 nogil
    cdef int _encode_plain(self, int side) except -1 nogil
    cdef int _encode_roles(self, int side) except -1 nogil
    cdef float leaf_distance(self, int32_t left, int32_t right) noexcept nogil
    cdef int _align(self) except -1 nogil
    cdef int _link_nearest(self) except -1 nogil


cdef inline void span_of(const Outline* outline, int32_t node, int32_t* first, int32_t* last) noexcept nogil:
    """Find a node's words. The trees here are binary, so each phrase is one node."""
    cdef int32_t phrase = node
    if node >= outline.leaves:
        phrase = outline.leaves
        while outline.members[phrase] != node:
            phrase += 1
    first[0] = outline.first[phrase]
    last[0] = first[0] + outline.width[phrase] - 1
