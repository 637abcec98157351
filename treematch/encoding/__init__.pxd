# What other packages' kernels may use.
from treematch.encoding._weighted cimport add_up
