# A hash table in one array, from hashes to numbers other than 0. It gives 0 for a key that it lacks.

from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from treematch._base.prefetch cimport prefetch

cdef struct Bucket:
    uint64_t key, value

ctypedef vector[Bucket] FlatMap


cdef inline int clear_for(FlatMap& table, size_t most_keys) except -1:
    cdef size_t size = 4
    while size < 2 * most_keys:
        size *= 2
    table.assign(size, Bucket(0, 0))
    return 0


cdef inline size_t place_of(const FlatMap& table, uint64_t key) noexcept nogil:
    cdef size_t mask = table.size() - 1, at = key & mask
    while table[at].value and table[at].key != key:
        at = (at + 1) & mask
    return at


cdef inline void put(FlatMap& table, uint64_t key, uint64_t value) noexcept nogil:
    table[place_of(table, key)] = Bucket(key, value)


cdef inline uint64_t value_of(const FlatMap& table, uint64_t key) noexcept nogil:
    return table[place_of(table, key)].value


cdef inline void fetch_bucket(const FlatMap& table, uint64_t key) noexcept nogil:
    prefetch(&table[key & (table.size() - 1)])
