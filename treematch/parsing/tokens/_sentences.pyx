"""Finds where sentences end. Spacing plays almost no part, so text split by spaces is read alike."""

from libc.stdint cimport uint32_t

from treematch.parsing.label_ids cimport CAPITALIZED, LOWER, OTHER

from ._words cimport LINE_BREAK, LONGEST_SENTENCE, Letter, Word


cdef inline uint32_t last_code(const Letter* letters, const Word* word) noexcept nogil:
    return letters[word.end - 1].code if word.end > word.begin else 0


cdef void close_sentence(Words batch, int end) noexcept nogil:
    """End a sentence before word `end`; one that is too long is cut, after punctuation if possible."""
    cdef int cut, begin = batch.sentence_starts.back()
    while end - begin > LONGEST_SENTENCE:
        cut = begin + LONGEST_SENTENCE
        while cut > begin + LONGEST_SENTENCE // 2 and batch.words[cut - 1].shape != OTHER:
            cut -= 1
        batch.sentence_starts.push_back(cut)
        begin = cut
    if end > begin:
        batch.sentence_starts.push_back(end)


cdef bint blank_line_between(const Letter* letters, const Word* word, const Word* following) noexcept nogil:
    cdef int at, breaks = 0
    for at in range(word.end, following.begin):
        breaks += letters[at].kind == LINE_BREAK
    return breaks > 1


cdef bint starts_after(const Letter* letters, const Word* stop, const Word* following, bint is_ellipsis,
                       HashTable openers) noexcept nogil:
    """Tell whether `following` starts a sentence after a word that ends in . ! or ?"""
    if stop.shape != OTHER:
        return following.shape == CAPITALIZED and openers.find(following.form) >= 0
    if last_code(letters, following) in (c',', c';', c':', c'.', c'!', c'?') and following.shape == OTHER:
        return False
    if last_code(letters, stop) == c'.':
        return not is_ellipsis or following.shape == CAPITALIZED
    # "Why?" she asked.
    return not (following > stop + 1 and following.shape == LOWER)


cdef void split_sentences(Words batch, HashTable openers) noexcept nogil:
    """Divide the words after the last sentence, which are one text, into sentences."""
    cdef const Letter* letters = batch.letters.data()
    cdef const Word* words = batch.words.data()
    cdef int at, stop = -1, first = batch.sentence_starts.back(), end = batch.words.size()
    cdef bint closes, is_ellipsis, in_quotes = False
    cdef uint32_t code
    for at in range(first, end):
        code = last_code(letters, &words[at])
        closes = code in (c')', c']') or (code == c'"' and in_quotes)
        if stop >= 0 and code in (c'"', c"'") and words[at].begin == words[at - 1].end:
            closes = True
        if at > batch.sentence_starts.back() and blank_line_between(letters, &words[at - 1], &words[at]):
            close_sentence(batch, at)
            stop, in_quotes, closes = -1, False, False
        elif stop >= 0 and not (closes and words[at].shape == OTHER):
            is_ellipsis = words[stop].end - words[stop].begin > 1 or (
                stop > first and words[stop - 1].form == words[stop].form
            )
            if starts_after(letters, &words[stop], &words[at], is_ellipsis, openers):
                close_sentence(batch, at)
            stop = -1
        if code == c'"':
            in_quotes = not closes
        # The stop after a list's number ends nothing.
        elif code in (c'.', c'!', c'?') and not (
            at == batch.sentence_starts.back() + 1 and words[at - 1].end - words[at - 1].begin == 1
        ):
            stop = at
    close_sentence(batch, end)
