# What other packages' kernels may use.
from treematch.trees._binarize cimport binarize_heads
from treematch.trees._outline cimport Encoded, Outline, Packed, largest_magnitude, packed_of, trace_outline
