from treematch.paraphrase._lexicon cimport Entries
from treematch.paraphrase._words cimport Text

# Fills in what each word means and does, from its keys, tag, head and arc.
cdef void analyse(Text* text, Entries lexicon) noexcept nogil
