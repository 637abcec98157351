# What the analysis's other kernels may use.
from treematch.analysis.facts._items cimport Written, written_text
from treematch.analysis.facts._reader cimport FactReader
