# Whether a word in a script of consonants spells the sounds of a word in another script.

from libc.stdint cimport int32_t, uint32_t

from treematch.analysis cimport CONTENT, NAME, OPTIONAL_LETTER, PREFIX_LETTER, SILENT, Key, Text, Word
from treematch.parsing.label_ids cimport CAPITALIZED

cdef enum:
    LONGEST_SOUNDED = 24
    LEAST_IN_NAME = 2       # consonants in common; fewer would be chance
    LEAST_IN_LOANWORD = 4
    NO_WAY = -100


cdef inline uint32_t sound_at(const Key* key, int32_t at) noexcept nogil:
    """A mark that comes and goes, such as an apostrophe, is silent."""
    return key.sounds[at] or (SILENT if key.traits[at] & OPTIONAL_LETTER else 0)


cdef inline int shared_consonants(const uint32_t* sounds, int32_t size, const Key* other) noexcept nogil:
    """Return the most consonants on which two words can agree, or a negative number if they cannot agree throughout.

    Letters that may be silent can be passed over, and several letters in a row can have one sound.
    """
    cdef int row[LONGEST_SOUNDED + 1]
    cdef int32_t down, across
    cdef int diagonal, above, best
    cdef uint32_t theirs
    row[0] = 0
    for across in range(other.size):
        row[across + 1] = row[across] if sound_at(other, across) & SILENT else NO_WAY
    for down in range(size):
        diagonal = row[0]
        row[0] = diagonal if sounds[down] & SILENT else NO_WAY
        for across in range(other.size):
            above, theirs, best = row[across + 1], sound_at(other, across), NO_WAY
            if sounds[down] & theirs & ~SILENT:
                best = max(diagonal + 1, above, row[across])
            if sounds[down] & SILENT:
                best = max(best, above)
            if theirs & SILENT:
                best = max(best, row[across])
            row[across + 1], diagonal = best, above
    return row[other.size]


cdef inline bint is_transcription(const Text* text, int32_t at, const Word* other) noexcept nogil:
    """A prefix may have stayed on the word, or its first letter may have been cut off as one."""
    cdef const Key* key = text.words[at].form
    cdef uint32_t sounds[LONGEST_SOUNDED + 1]
    cdef int32_t letter
    cdef int32_t least = LEAST_IN_NAME if other.flags & NAME or other.shape == CAPITALIZED else LEAST_IN_LOANWORD
    if max(key.size, other.form.size) > LONGEST_SOUNDED or not text.words[at].flags & CONTENT:
        return False
    for letter in range(key.size):
        sounds[letter + 1] = sound_at(key, letter)
    if shared_consonants(sounds + 1, key.size, other.form) >= least:
        return True
    if key.traits[0] & PREFIX_LETTER and shared_consonants(sounds + 2, key.size - 1, other.form) >= least:
        return True
    if at == 0 or text.words[at - 1].pieces == 1 or text.words[at - 1].form.size != 1:
        return False
    sounds[0] = sound_at(text.words[at - 1].form, 0)
    return shared_consonants(sounds, key.size + 1, other.form) >= least
