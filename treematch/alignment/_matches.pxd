from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from treematch._base.aligned cimport AlignedFloats
from treematch.alignment._likeness cimport Likeness
from treematch.alignment._settings cimport Blend, Thresholds
from treematch.matching cimport NodePair, Result, Search
from treematch.trees cimport Encoded, Outline


# The two matches of a pair of texts, and the word links that are read off the role-aware one.
cdef class TreeMatcher:
    cdef Likeness likeness
    cdef Blend blend
    cdef Thresholds thresholds
    cdef Encoded trees[2]
    cdef vector[int32_t] parents[2]
    cdef AlignedFloats vectors[2]      # of the match that ran last
    cdef Result plain_result, result
    cdef vector[NodePair] plain_pairs, pairs
    cdef vector[int32_t] links[2]      # per word, the other side's word that it is linked to, or -1
    cdef Search _search
    cdef object _word_matcher
    cdef vector[int32_t] _outlines[2]
    cdef vector[int32_t] _memory
    cdef vector[float] _weights[2]
    cdef AlignedFloats _contexts
    cdef vector[NodePair] _candidates

    cdef int build_trees(self) except -1 nogil
    cdef int match_plain(self) except -1 nogil
    cdef int match_roles(self) except -1 nogil
    cdef object node_vectors(self, int side)
    cdef float leaf_distance(self, int32_t left, int32_t right) noexcept nogil
    cdef int _match(self, double gap, Result* result, vector[NodePair]& pairs) except -1 nogil
    cdef int _match_words(self, double gap, Result* result, vector[NodePair]& pairs) except -1
    cdef int _encode_plain(self, int side) except -1 nogil
    cdef int _encode_roles(self, int side) except -1 nogil
    cdef int _link_words(self) except -1 nogil
    cdef int _link_nearest(self) except -1 nogil
    cdef bint _is_settled(self, int side, int32_t word) noexcept nogil


cdef inline void span_of(const Outline* outline, int32_t node, int32_t* first, int32_t* last) noexcept nogil:
    """Find a node's words. The trees here are binary, so each phrase is one node."""
    cdef int32_t phrase = node
    if node >= outline.leaves:
        phrase = outline.leaves
        while outline.members[phrase] != node:
            phrase += 1
    first[0] = outline.first[phrase]
    last[0] = first[0] + outline.width[phrase] - 1
