# A text as the kernels that compare meanings see it.

from libc.stdint cimport int16_t, int32_t, uint8_t, uint32_t, uint64_t

from treematch.analysis._fact_records cimport Fact

# A word's flags.
cdef enum:
    CONTENT = 1
    NUMBER = 2
    NAME = 4
    NOMINAL = 8
    NEGATOR = 16
    NEGATED = 32
    PASSIVE = 64
    CONTINUES = 128     # a later word of a number such as "twenty five"
    LEAD_IN = 256       # in the short lead-in before a headline's colon
    HAS_SUBJECT = 512
    HAS_OBJECT = 1024

# Who did what, whatever the voice. A preposition's role is its own hash, which is never this small.
cdef enum Role:
    NO_ROLE, AGENT, PATIENT, RECIPIENT, OWNER, MODIFIER, CLAUSE, LAST_ROLE

# What a language's spelling rules say of a letter. Several can hold.
cdef enum Trait:
    ABJAD_LETTER = 1
    OPTIONAL_LETTER = 2
    PREFIX_LETTER = 4
    EARLY_VOWEL_LETTER = 8

# A letter's sounds have a bit for each consonant that it may stand for, and this one if it may stand for none.
cdef enum:
    SILENT = 1

# A distinct normal form.
cdef struct Key:
    const float* vector
    const uint32_t* letters
    const uint32_t* ordinary    # the same without final forms
    const uint8_t* traits       # of each letter
    const uint32_t* sounds      # of each letter
    uint64_t hash
    uint64_t skeleton   # a hash that ignores what spellings of one word differ in
    double value        # NaN unless it is a number in digits
    float scale         # makes `vector` a unit vector
    float rarity        # the default encoder's weight
    float importance    # the vector's length against a typical one's
    int32_t size
    int32_t entry       # in the lexicon, or -1
    bint known
    bint is_abjad       # by its first letter

cdef struct Slot:
    uint32_t role
    int16_t governor

cdef struct Word:
    const Key* form
    const Key* lemma
    uint64_t concept    # equal for words that mean the same
    uint64_t tail       # a hash of the letters from here to the end of the written word
    double value        # of a number
    Slot slots[2]       # its own, and the one that a relative clause gives it
    float weight
    int32_t phrase      # the lexicon's entry for several words that it is one of, or -1
    int16_t head        # -1 for a root
    int16_t cluster     # the first of the conjuncts, appositions or name parts that it belongs to
    int16_t marker      # its preposition, or -1
    int16_t target      # what a negator negates
    uint32_t flags
    uint8_t tag         # these three are in parsing/label_ids.pxd
    uint8_t arc
    uint8_t shape
    uint8_t word_class
    bint has_minus
    uint8_t pieces      # how many words make up `tail`

cdef struct Text:
    Word* words
    const int32_t* heads    # as in CoNLL-U
    int32_t size
    uint64_t hash
    const Fact* facts       # in the order of their words
    int32_t fact_count


cdef inline bint is_mark(const Word* word, uint32_t letter) noexcept nogil:
    return word.form.size == 1 and word.form.letters[0] == letter
