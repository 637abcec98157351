"""Tells whether two facts are the same, wherever they stand."""

cimport cython
from libc.math cimport fabs, isnan


cdef inline bint is_set(const double* fields, int field) noexcept nogil:
    return not isnan(fields[field])


cdef inline bint are_equal(double one, double other) noexcept nogil:
    """Allow for the rounding of a conversion, and no more. Two that are not set are equal."""
    return fabs(one - other) <= 1e-14 * fabs(one) or one == other or (isnan(one) and isnan(other))


cdef inline double in_base_unit(const double* fields, int end) noexcept nogil:
    cdef double scaled = fields[end] * fields[<int>SCALE] if is_set(fields, SCALE) else fields[end]
    return scaled + fields[<int>OFFSET] if is_set(fields, OFFSET) else scaled


cdef bint have_equal_size(const double* one, const double* other, double per, double other_per) noexcept nogil:
    return (
        are_equal(in_base_unit(one, VALUE) / per, in_base_unit(other, VALUE) / other_per)
        and are_equal(in_base_unit(one, UP_TO) / per, in_base_unit(other, UP_TO) / other_per)
    )


cdef inline bint conflict(const double* one, const double* other, int field) noexcept nogil:
    return is_set(one, field) and is_set(other, field) and one[field] != other[field]


cdef int compare_amounts(const double* one, const double* other) noexcept nogil:
    cdef bint both_rates = is_set(one, PER) and is_set(other, PER)
    cdef double per = one[<int>PER_SCALE] if both_rates else 1, other_per = other[<int>PER_SCALE] if both_rates else 1
    cdef bint as_written = (
        are_equal(one[<int>VALUE], other[<int>VALUE]) and are_equal(one[<int>UP_TO], other[<int>UP_TO])
        and are_equal(per, other_per)
    )
    cdef bint may_be_one_unit = one[<int>KIN] == other[<int>KIN] and (is_set(one, VAGUE) or is_set(other, VAGUE))
    if conflict(one, other, PER) or (conflict(one, other, DIMENSION) and not (as_written and may_be_one_unit)):
        return CLASH
    if is_set(one, DIMENSION) != is_set(other, DIMENSION) and as_written:
        return ALIKE
    if not (have_equal_size(one, other, per, other_per) or (as_written and may_be_one_unit)):
        return CLASH
    return SAME if is_set(one, PER) == is_set(other, PER) else ALIKE


cdef int compare_rates(const double* one, const double* other) noexcept nogil:
    """`one` is a bare rate. "Every 8 hours" may be put as "three times a day"."""
    if not is_set(other, PER):
        return SEPARATE
    if conflict(one, other, PER):
        return CLASH
    if are_equal(one[<int>PER_SCALE], other[<int>PER_SCALE]):
        if one[<int>KIN] == other[<int>DIMENSION] and other[<int>VALUE] != 1:  # "once a day", "twice a day"
            return CLASH
        return ALIKE if is_set(other, VALUE) else SAME
    return ALIKE if are_equal(one[<int>PER_SCALE], other[<int>PER_SCALE] / other[<int>VALUE]) else CLASH


cdef int compare_fields(const double* one, const double* other, int first, int last) noexcept nogil:
    """What only one of two dates tells does not contradict the other."""
    cdef int field, shared = 0, alone = 0
    for field in range(first, last + 1):
        if conflict(one, other, field):
            return CLASH
        shared += is_set(one, field) and is_set(other, field)
        alone += is_set(one, field) != is_set(other, field)
    return SEPARATE if not shared else ALIKE if alone else SAME


cdef int compare_dates(const double* one, const double* other) noexcept nogil:
    if is_set(one, SPELLING) or is_set(other, SPELLING):  # 03/04/2025 equals only itself
        if one[<int>SPELLING] == other[<int>SPELLING]:
            return SAME
        if (is_set(one, SPELLING) or is_set(one, DAY)) and (is_set(other, SPELLING) or is_set(other, DAY)):
            return CLASH
    if is_set(one, SHIFT) and is_set(other, SHIFT) and conflict(one, other, DIMENSION):
        return CLASH
    return compare_fields(one, other, YEAR, SHIFT)


cdef int compare_clocks(const double* one, const double* other) noexcept nogil:
    if conflict(one, other, SPELLING):  # 9:00 may be in the evening, but not beside 21:00
        return CLASH
    cdef int found = compare_fields(one, other, HOUR, ZONE)
    return SAME if found == ALIKE and is_set(one, ZONE) == is_set(other, ZONE) else found


cdef int compare_with_time(const double* number, const double* time) noexcept nogil:
    """A bare number may be a year, a day or an hour."""
    cdef double value = number[<int>VALUE]
    if is_set(number, DIMENSION) or value % 1 != 0:
        return SEPARATE
    if value in (time[<int>YEAR], time[<int>YEAR] % 100, time[<int>DAY], time[<int>QUARTER]):
        return ALIKE
    if is_set(time, HOUR):
        return SEPARATE if value > 24 else ALIKE if value % 12 == time[<int>HOUR] else DIFFER
    return DIFFER if is_set(time, DAY if value <= 31 else YEAR) else SEPARATE


cdef int compare_values(int form, const double* one, int other_form, const double* other) noexcept nogil:
    """`form` is not after `other_form`."""
    if other_form in (CALENDAR, CLOCK):
        if form == other_form:
            return compare_clocks(one, other) if form == CLOCK else compare_dates(one, other)
        return compare_with_time(one, other) if form < CODE else SEPARATE
    if other_form == RATE:
        return compare_rates(other, one)
    if other_form == CODE:
        if form == CODE:
            return SAME if one[<int>SPELLING] == other[<int>SPELLING] else CLASH
        return ALIKE if one[<int>VALUE] == other[<int>VALUE] else DIFFER if form == LABEL else SEPARATE
    if other_form == LABEL and not is_set(one, DIMENSION) and not are_equal(one[<int>SPELLING], other[<int>SPELLING]):
        return CLASH
    cdef int found = compare_amounts(one, other)
    return DIFFER if found == SAME and form == AMOUNT and other_form == RANK else found


cdef bint has_unit(const Fact* fact) noexcept nogil:
    return is_set(&fact.values.fields[0], DIMENSION)


cdef bint is_end_of(const Fact* single, const Fact* whole) noexcept nogil:
    """Tell whether one fact is a number at which the other, a range, starts or ends."""
    cdef const double* one = &single.values.fields[0]
    cdef const double* other = &whole.values.fields[0]
    return is_set(other, UP_TO) and not is_set(one, UP_TO) and one[<int>VALUE] in (other[<int>VALUE], other[<int>UP_TO])


@cython.final
cdef class MeaningTable:
    def __cinit__(
        self, meanings, const uint8_t[:, ::1] agreements not None, const uint8_t[:, ::1] complements not None
    ):
        """`meanings` are dicts with the fields of a Meaning."""
        self.meanings = meanings
        self.meanings.resize(MOST_MEANINGS)
        if {agreements.shape[0], agreements.shape[1], complements.shape[0], complements.shape[1]} != {MOST_MEANINGS}:
            raise ValueError(f"the tables must have {MOST_MEANINGS} rows and columns")
        self.agreements, self.complements = agreements, complements

    cdef int agreement(self, const Fact* one, const Fact* other) noexcept nogil:
        cdef int form = self.meanings[one.meaning].form, other_form = self.meanings[other.meaning].form
        if form == MARKER or other_form == MARKER or (form == other_form == CODE and one.meaning != other.meaning):
            return self.agreements[one.meaning, other.meaning]
        if form <= other_form:
            return compare_values(form, &one.values.fields[0], other_form, &other.values.fields[0])
        return compare_values(other_form, &other.values.fields[0], form, &one.values.fields[0])


TABLE_SIZE = MOST_MEANINGS
