# What other packages' kernels may use.
from treematch.parsing.tokens._hash_table cimport HashTable, fetch_slot
from treematch.parsing.tokens._sentences cimport close_sentence
from treematch.parsing.tokens._words cimport (
    LONGEST_SENTENCE, PREFIX, SEGMENTED, STEM, STEM_BEFORE_SUFFIX, SUFFIX, TAG_COUNT, Entry, Letter, Stage, Word, Words,
    hash_of, hash_of_first, hash_of_last, no_word,
)
