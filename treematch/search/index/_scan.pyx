"""One query against every text of an index. `scores` has an entry for each text that the query may see."""

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memset
from libcpp.algorithm cimport lower_bound, pop_heap, push_heap, sort
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from treematch._base.bytes cimport add_products

cdef enum:
    WIDTH = 64

BLOCK = WIDTH


def add_cosines(
    const int8_t[:, :, :, ::1] blocks not None, const float[::1] scales not None, const float[::1] biases not None,
    const uint8_t[::1] query not None, float factor, float[::1] scores not None,
):
    """Add `factor * (scales * (query @ vectors) + biases)`. A block holds vectors as (numbers / 4, BLOCK, 4)."""
    cdef float sums[WIDTH]
    cdef Py_ssize_t block, at, first, count = (scores.shape[0] + WIDTH - 1) // WIDTH
    if (
        blocks.shape[2] != WIDTH or blocks.shape[3] != 4 or not 0 < 4 * blocks.shape[1] == query.shape[0] < 1 << 17
        or count > blocks.shape[0] or count * WIDTH > min(scales.shape[0], biases.shape[0])
    ):
        raise ValueError("the vectors, the query and the scores do not fit together")
    with nogil:
        for block in range(count):
            first = block * WIDTH
            memset(sums, 0, sizeof(sums))
            add_products(
                &query[0], 1, query.shape[0], &blocks[block, 0, 0, 0], &scales[first], &biases[first], WIDTH, sums
            )
            for at in range(min(<Py_ssize_t>WIDTH, scores.shape[0] - first)):
                scores[first + at] += factor * sums[at]


def add_postings(
    const uint32_t[::1] terms not None, const int64_t[::1] starts not None, const uint32_t[::1] rows not None,
    const uint32_t[::1] query not None, const float[::1] weights not None, float[::1] scores not None,
):
    """Add the weight of each term of the query to the rows that have it: those of `terms[i]` begin at `starts[i]`."""
    cdef Py_ssize_t asked, place, at
    if starts.shape[0] != terms.shape[0] + 1 or weights.shape[0] != query.shape[0]:
        raise ValueError("each term needs its start, and each of the query's its weight")
    with nogil:
        for asked in range(query.shape[0] if terms.shape[0] else 0):
            place = lower_bound(&terms[0], &terms[0] + terms.shape[0], query[asked]) - &terms[0]
            if place < terms.shape[0] and terms[place] == query[asked]:
                for at in range(max(starts[place], 0), min(starts[place + 1], rows.shape[0])):
                    if rows[at] < scores.shape[0]:
                        scores[rows[at]] += weights[asked]


def highest(const float[::1] scores not None, const int32_t[::1] groups not None, int32_t group, size_t count):
    """Return the best rows of a group, or of any if it is negative; of equals, the earlier. A negative group is none."""
    cdef vector[pair[float, Py_ssize_t]] best  # a heap of negated scores, with the worst on top
    cdef Py_ssize_t row
    cdef float bar = -1e30
    if groups.shape[0] < scores.shape[0]:
        raise ValueError("each row needs its group")
    with nogil:
        for row in range(scores.shape[0] if count else 0):
            if scores[row] > bar and groups[row] >= 0 and (group < 0 or groups[row] == group):
                if best.size() == count:
                    pop_heap(best.begin(), best.end())
                    best.pop_back()
                best.push_back(pair[float, Py_ssize_t](-scores[row], row))
                push_heap(best.begin(), best.end())
                if best.size() == count:
                    bar = -best[0].first
        sort(best.begin(), best.end())
    return [found.second for found in best]
