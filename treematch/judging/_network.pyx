"""The forward pass, row by row, so that a pair's result does not depend on the rest of its batch."""

from libc.math cimport copysignf, exp, fabsf, log1pf
from libcpp.vector cimport vector

from treematch._base.products cimport all_dots


def predict(
    const float[:, ::1] features,
    const float[::1] centres,
    const float[::1] scales,
    float farthest,
    const float[:, ::1] hidden,
    const float[:, ::1] output,
    double[:, ::1] results,
):
    """`results` comes with offsets to the logits, and leaves with probabilities."""
    cdef Py_ssize_t inputs = features.shape[1], units = hidden.shape[0], outputs = output.shape[0], row, at
    cdef vector[float] memory = vector[float](inputs + 1 + units + outputs, 1)
    cdef float* values = memory.data()   # the inputs, a constant 1, the hidden units, the outputs
    cdef float* logits = values + inputs + 1 + units
    cdef float value
    with nogil:
        for row in range(features.shape[0]):
            for at in range(inputs):
                value = features[row, at]
                value = copysignf(log1pf(fabsf(value)), value) if value else 0
                values[at] = max(-farthest, min(farthest, (value - centres[at]) * scales[at]))
            all_dots(values, 1, &hidden[0, 0], units, inputs + 1, values + inputs + 1)
            for at in range(inputs + 1, inputs + 1 + units):
                values[at] = max(values[at], <float>0)
            all_dots(values, 1, &output[0, 0], outputs, inputs + 1 + units, logits)
            for at in range(outputs):
                results[row, at] = 1 / (1 + exp(-(logits[at] + results[row, at])))
