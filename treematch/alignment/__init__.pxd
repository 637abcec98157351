# What other packages' kernels may use.
from treematch.alignment._aligner cimport Aligner
from treematch.alignment._differences cimport Differences
from treematch.alignment._findings cimport Findings, Link
from treematch.alignment._likeness cimport EQUAL, RESPELLED, Likeness, WordPair, best_sameness, word_pair
from treematch.alignment._matches cimport TreeMatcher, span_of
from treematch.alignment._settings cimport Thresholds
from treematch.alignment._swaps cimport DISPLACES, INVERTED, MIRRORED, MOVED, RECAST, STAYED, SWAPPED, TRADED
