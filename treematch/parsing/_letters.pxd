from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from ._words cimport Letter


cdef int read_letters(list texts, vector[Letter]& letters, vector[int32_t]& starts) except -1
