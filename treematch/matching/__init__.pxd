# What other packages' kernels may use.
from treematch.matching._search cimport NodePair, Result, Search
