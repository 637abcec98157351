cdef extern from "treematch/_base/aligned.h" nogil:
    cppclass AlignedFloats:
        float& operator[](size_t)
        float* data()
        size_t size()
        void assign(size_t, float) except +
        void resize(size_t) except +
        void clear()
