from treematch.alignment._findings cimport Findings
from treematch.analysis cimport Rules


cdef int find_sure_words(Findings found, Rules rules, bint has_spare_negation) except -1 nogil
