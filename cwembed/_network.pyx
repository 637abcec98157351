"""The Collobert & Weston network's loops. A window is a row of word numbers, then its corrupting word."""

from libc.stdint cimport int32_t

from collections import namedtuple

import numpy as np

Gradient = namedtuple("Gradient", "loss table dense")


cdef extern from "cwembed/network.h" nogil:
    const int C_BATCH "BATCH"
    int padded(int size)

    cdef struct Network:
        int dim, ngram, hidden, corrupted
        float* table
        float* dense

    cdef struct Steps:
        float word_rate, dense_rate
        float* word_squares
        float* dense_squares

    void score_windows "SIMD_PICK(score_windows)"(Network, const int32_t*, Py_ssize_t, float*) except +
    double add_gradient "SIMD_PICK(add_gradient)"(Network, const int32_t*, int, Network) except +
    double train_windows "SIMD_PICK(train_windows)"(Network, Steps, const int32_t*, Py_ssize_t) except +


BATCH = C_BATCH
MAX_WEIGHTS = 2**28


cdef class Kernel:
    """Computes on the padded arrays of a `network.Network`, which it keeps alive."""

    cdef Network net
    cdef float[:, ::1] table, dense

    def __cinit__(self, float[:, ::1] table not None, float[:, ::1] dense not None, int dim, int ngram,
                  int hidden, int corrupted):
        if not (
            0 < min(dim, hidden) and 0 <= corrupted < ngram and <double>dim * ngram * hidden <= MAX_WEIGHTS
            and max(dim, hidden, ngram) < 2**16
            and table.shape[0] > 0 and table.shape[1] == padded(dim)
            and dense.shape[0] == ngram * dim + 2 and dense.shape[1] == padded(hidden)
            and dense.shape[0] * dense.shape[1] < 2**31
        ):
            raise ValueError("the network's arrays do not have the shapes that its settings call for")
        self.table, self.dense = table, dense
        self.net = Network(dim, ngram, hidden, corrupted, &table[0, 0], &dense[0, 0])

    cdef const int32_t* checked(self, const int32_t[:, ::1] windows) except? NULL:
        if windows.shape[1] != self.net.ngram + 1:
            raise ValueError(f"a window needs {self.net.ngram + 1} word numbers, got {windows.shape[1]}")
        if windows.shape[0] == 0:
            return NULL
        cdef const int32_t* words = &windows[0, 0]
        cdef unsigned int highest = 0
        cdef Py_ssize_t i
        with nogil:
            for i in range(windows.shape[0] * windows.shape[1]):
                highest = max(highest, <unsigned int>words[i])
        if highest >= self.table.shape[0]:
            raise ValueError("a window holds a word number outside the vocabulary")
        return words

    def score(self, const int32_t[:, ::1] windows not None):
        """Return a row per window: its score and its corrupt twin's."""
        cdef const int32_t* words = self.checked(windows)
        result = np.empty((windows.shape[0], 2), dtype=np.float32)
        cdef float[:, ::1] scores = result
        if words != NULL:
            with nogil:
                score_windows(self.net, words, windows.shape[0], &scores[0, 0])
        return result

    def gradient(self, const int32_t[:, ::1] windows not None):
        """Return the loss of one batch, and its gradients for the table and the dense layers."""
        cdef const int32_t* words = self.checked(windows)
        if windows.shape[0] > C_BATCH:
            raise ValueError(f"a batch has at most {C_BATCH} windows")
        table_gradient, dense_gradient = np.zeros_like(self.table), np.zeros_like(self.dense)
        cdef float[:, ::1] table = table_gradient, dense = dense_gradient
        cdef Network gradient = self.net
        gradient.table, gradient.dense = &table[0, 0], &dense[0, 0]
        return Gradient(add_gradient(self.net, words, windows.shape[0], gradient), table_gradient, dense_gradient)

    def train(self, const int32_t[:, ::1] windows not None, float[::1] word_squares not None,
              float[:, ::1] dense_squares not None, float word_rate, float dense_rate):
        """Take an AdaGrad step per batch, and return the summed loss. Threads may call it at once."""
        cdef const int32_t* words = self.checked(windows)
        if (word_squares.shape[0] != self.table.shape[0] or dense_squares.shape[0] != self.dense.shape[0]
                or dense_squares.shape[1] != self.dense.shape[1]):
            raise ValueError("the sums of squares do not have the shapes of the weights")
        cdef Steps steps = Steps(word_rate, dense_rate, &word_squares[0], &dense_squares[0, 0])
        cdef double loss
        with nogil:
            loss = train_windows(self.net, steps, words, windows.shape[0])
        return loss
