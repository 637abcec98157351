from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libcpp.vector cimport vector

from treematch._base.flat_map cimport FlatMap
from treematch.analysis.facts._expressions cimport Expression
from treematch.analysis.facts._items cimport Items, Signs

# What an edge of the patterns' automaton asks for. The last four take no item.
cpdef enum Test:
    LITERAL
    CASED           # a literal with capitals, which must be there
    HAS_CATEGORY
    HAS_TAG
    IN_CAPITALS     # a word with no other letters
    ANY
    TOUCHING
    APART
    BEGIN           # what comes before this, and after FINISH, is context and stays
    FINISH

cdef struct Edge:
    uint64_t key        # of its test and that test's value
    Signs next          # the target's
    int32_t source, target
    int32_t variable    # that takes the item, or -1
    uint8_t test, class_bit

cdef struct Node:
    Signs signs         # of the items that can be taken next, so that most dead ends need no look-up
    uint32_t end_of_edges
    uint32_t tests      # a bit for each Test that an edge from here has
    int32_t rule        # that has matched here, or -1

cdef struct Rule:
    int32_t condition   # an expression, or -1
    int32_t counted     # a variable, or -1
    int32_t first_assignment, assignments
    uint16_t category

cdef struct Assignment:
    int32_t field, expression


# The first nodes are where the stages start.
cdef class Cascade:
    cdef int32_t stages
    cdef vector[Node] nodes
    cdef vector[Edge] edges         # in the order of their sources, and then of their keys
    cdef FlatMap first_edges        # from 1, by key and source
    cdef FlatMap stages_by_literal
    cdef dict _starting_literals
    cdef uint64_t stages_by_capitals
    cdef vector[uint64_t] stages_by_pair    # by the bit of an item's class, and a bit of the next one's Signs
    cdef vector[Rule] rules
    cdef vector[Assignment] assignments
    cdef vector[Expression] expressions

    cdef int rewrite(self, Items text) except -1 nogil
