"""Splits texts into tokens by rule. A letter's kind decides which rules apply, so one text may mix scripts."""

cimport cython
from libc.stdint cimport int32_t, uint32_t
from libcpp.vector cimport vector

from ._letters cimport Alphabet
from ._sentences cimport close_sentence, split_sentences
from ._hash_table cimport HashTable
from ._words cimport (
    DIGIT, EMOJI, HYPHEN, LETTER, LINE_BREAK, SEGMENTED, WHOLE, Letter, Words, hash_of,
)

from .symbols import EMOTICONS, URL_STARTS

cdef enum:
    # No rule looks further ahead than this without consuming, so time stays linear.
    LOOKAHEAD = 64

# A run of letters between spaces.
cdef struct Chunk:
    const Letter* letters
    int begin, end
    bint ends_text
    bint quote_is_open  # a single quote; carried from chunk to chunk


cdef inline uint32_t code_at(const Chunk* chunk, int at) noexcept nogil:
    return chunk.letters[at].code if chunk.begin <= at < chunk.end else 0


cdef inline int kind_at(const Chunk* chunk, int at) noexcept nogil:
    return chunk.letters[at].kind if chunk.begin <= at < chunk.end else 0


cdef inline int run_end(const Chunk* chunk, int at, int kind) noexcept nogil:
    cdef int limit = at + LOOKAHEAD
    while at < limit and kind_at(chunk, at) == kind:
        at += 1
    return at


cdef inline bint lists(HashTable table, const Chunk* chunk, int begin, int end) noexcept nogil:
    return end - begin <= 12 and table.find(hash_of(chunk.letters, begin, end)) >= 0


cdef inline bint is_stop(uint32_t code) noexcept nogil:
    return code in (c'.', c'!', c'?')


cdef int without_closing_marks(const Chunk* chunk, int begin) noexcept nogil:
    cdef int at, end = begin, depth = 0
    cdef uint32_t code
    for at in range(begin, chunk.end):
        code = chunk.letters[at].code
        if code in (c'"', c'<', c'>', c']') or (code == c')' and not depth):
            break
        depth += (code == c'(') - (code == c')')
        if not is_stop(code) and code not in (c',', c';', c':', c"'"):
            end = at + 1
    return end


cdef int email_end(const Chunk* chunk, int begin) noexcept nogil:
    cdef int at = begin
    while at < begin + LOOKAHEAD and (
        DIGIT <= kind_at(chunk, at) <= LETTER or code_at(chunk, at) in (c'.', c'_', c'-', c'+', c'%')
    ):
        at += 1
    if code_at(chunk, at) != c'@' or kind_at(chunk, at + 1) < DIGIT:
        return 0
    at += 1
    while kind_at(chunk, at) >= DIGIT or (
        code_at(chunk, at) in (c'.', c'-') and kind_at(chunk, at + 1) >= DIGIT
    ):
        at += 1
    return at


cdef bint is_initialism(const Chunk* chunk, int begin, int end) noexcept nogil:
    """Tell whether the word is like U.S or a.m, so far."""
    return end - begin >= 3 and code_at(chunk, end - 2) == c'.' and kind_at(chunk, end - 1) >= LETTER


@cython.final
cdef class Tokenizer:
    """Threads may share one."""

    cdef readonly object conventions
    cdef Alphabet alphabet
    cdef HashTable abbreviations, sometimes_abbreviated, one_letter_words, openers, bound_prefixes, units
    cdef HashTable decade_endings, clitics, wide_clitics, fused, emoticons, url_starts
    cdef HashTable prefixes, acronym_endings, letters_with_apostrophe
    cdef vector[int32_t] fused_cuts
    cdef uint32_t decimal_mark, group_mark

    def __cinit__(self, conventions):
        self.conventions = conventions
        self.alphabet = Alphabet(conventions)
        self.abbreviations = self.table(conventions.abbreviations)
        self.sometimes_abbreviated = self.table(conventions.sometimes_abbreviated)
        self.one_letter_words = self.table(conventions.one_letter_words)
        self.openers = self.table(conventions.sentence_openers)
        self.bound_prefixes = self.table(conventions.bound_prefixes)
        self.units = self.table(conventions.units)
        self.decade_endings = self.table(conventions.decade_endings)
        self.clitics = self.table(conventions.clitics)
        self.wide_clitics = self.table(conventions.wide_clitics)
        self.fused = self.table(conventions.fused)
        self.fused_cuts = [entry.find("|") for entry in conventions.fused]
        self.emoticons = self.table(EMOTICONS)
        self.url_starts = self.table(URL_STARTS)
        self.prefixes = self.table(conventions.prefixes)
        self.acronym_endings = self.table(conventions.acronym_endings)
        self.letters_with_apostrophe = self.table(conventions.letters_with_apostrophe)
        self.decimal_mark, self.group_mark = ord(conventions.decimal_mark), ord(conventions.group_mark)

    def table(self, entries):
        """Return a table of a list of the conventions, without the marks of its cuts."""
        return HashTable(self.hashes([entry.replace("|", "") for entry in entries]))

    def hashes(self, words):
        """Return the hash that the kernels know each word by."""
        return self.take_words([words]).forms()

    def take_words(self, texts, bint find_sentences=False):
        """Take each text's words one for one. Without `find_sentences`, a text is one sentence."""
        cdef Words batch = Words()
        cdef vector[int32_t] starts
        cdef size_t at = 0
        lists = [list(words) for words in texts]
        self.alphabet.read([word for words in lists for word in words], batch.letters, starts)
        for words in lists:
            for _ in range(len(words)):
                batch.append(starts[at], starts[at + 1], WHOLE)
                at += 1
            if find_sentences:
                split_sentences(batch, self.openers)
            else:
                close_sentence(batch, at)
            batch.text_starts.push_back(at)
        return batch

    def tokenize(self, texts):
        cdef Words batch = Words()
        cdef vector[int32_t] starts
        cdef size_t text
        self.alphabet.read(list(texts), batch.letters, starts)
        batch.words.reserve(batch.letters.size() // 4)
        with nogil:
            for text in range(starts.size() - 1):
                self.split_text(batch, starts[text], starts[text + 1])
                split_sentences(batch, self.openers)
                batch.text_starts.push_back(batch.words.size())
        return batch

    cdef void split_text(self, Words batch, int begin, int end) noexcept nogil:
        cdef const Letter* letters = batch.letters.data()
        cdef Chunk chunk = Chunk(letters, begin, begin, False, False)
        while end > begin and letters[end - 1].kind <= LINE_BREAK:
            end -= 1
        while chunk.end < end:
            chunk.begin = chunk.end
            while letters[chunk.begin].kind <= LINE_BREAK:
                chunk.begin += 1
            chunk.end = chunk.begin
            while chunk.end < end and letters[chunk.end].kind > LINE_BREAK:
                chunk.end += 1
            chunk.ends_text = chunk.end == end
            self.split_chunk(batch, &chunk)

    cdef void split_chunk(self, Words batch, Chunk* chunk) noexcept nogil:
        cdef int end, kind, at = chunk.begin
        while at < chunk.end:
            kind = chunk.letters[at].kind
            if kind == SEGMENTED:
                end = self.segmented_end(chunk, at)
            elif kind >= DIGIT:
                end = self.address_end(chunk, at) or self.word_end(chunk, at)
            else:
                end = self.symbol_end(chunk, at)
            # The letters of one character stay together.
            while end < chunk.end and chunk.letters[end].start == chunk.letters[end - 1].start:
                end += 1
            if kind == LETTER or kind == DIGIT:
                self.append_with_clitics(batch, chunk, at, end)
            elif end == at + 1 and code_at(chunk, at) == c'-' and chunk.begin < at and end < chunk.end:
                batch.append(at, end, HYPHEN)
            else:
                batch.append(at, end, WHOLE)
            at = end

    cdef int address_end(self, const Chunk* chunk, int begin) noexcept nogil:
        """Return the end of a URL or an e-mail address, or 0."""
        cdef int end = run_end(chunk, begin, LETTER) + 1
        if end >= chunk.end:
            return 0
        if lists(self.url_starts, chunk, begin, end):
            return without_closing_marks(chunk, begin)
        return email_end(chunk, begin)

    cdef int word_end(self, const Chunk* chunk, int begin) noexcept nogil:
        cdef int at = begin
        cdef bint numeric = chunk.letters[begin].kind == DIGIT
        while True:
            while DIGIT <= kind_at(chunk, at) <= LETTER:
                if numeric and chunk.letters[at].kind == LETTER:
                    numeric = False
                    if self.is_unit(chunk, at):
                        return at
                at += 1
            if not (DIGIT <= kind_at(chunk, at + 1) <= LETTER and self.joins(chunk, begin, at)):
                break
            if code_at(chunk, at) == c'/' and not numeric and at - begin > 1:
                return without_closing_marks(chunk, begin)
            at += 1
        return at + (code_at(chunk, at) == c'.' and self.keeps_stop(chunk, begin, at))

    cdef bint is_unit(self, const Chunk* chunk, int begin) noexcept nogil:
        cdef int end = run_end(chunk, begin, LETTER)
        if end == begin + 1 and code_at(chunk, end) == c'.' and kind_at(chunk, end + 1) == LETTER:
            end += 2
        return kind_at(chunk, end) != DIGIT and lists(self.units, chunk, begin, end)

    cdef bint joins(self, const Chunk* chunk, int begin, int at) noexcept nogil:
        """Tell whether the mark at `at`, which has a letter or digit on both sides, is part of the word."""
        cdef uint32_t code = code_at(chunk, at)
        cdef const Letter* after = &chunk.letters[at + 1]
        cdef int back
        if chunk.letters[at - 1].kind == DIGIT and after.kind == DIGIT:
            return self.joins_digits(chunk, begin, at)
        if code == c'.':
            if at - begin == 1 or is_initialism(chunk, begin, at):
                return after.kind == LETTER and (at - begin == 1 or kind_at(chunk, at + 2) != LETTER)
            # A capital and then a small letter start a sentence whose space was forgotten.
            return after.kind == LETTER and not (
                after.upper and kind_at(chunk, at + 2) == LETTER and not chunk.letters[at + 2].upper
            )
        if code == c'-':
            return lists(self.bound_prefixes, chunk, begin, at)
        if code == c'/':  # b/c, or a path after a host name
            for back in range(3, 5):
                if at - back > begin and code_at(chunk, at - back) == c'.':
                    return run_end(chunk, at - back + 1, LETTER) == at
            return at - begin == 1 and kind_at(chunk, begin) == LETTER and kind_at(chunk, at + 2) < DIGIT
        return code in (c"'", c'&', c'_')

    cdef bint joins_digits(self, const Chunk* chunk, int begin, int at) noexcept nogil:
        cdef uint32_t code = code_at(chunk, at)
        cdef int end = run_end(chunk, at + 1, DIGIT)
        if code == self.group_mark:
            return end - at <= 4
        if code == c'-':  # telephone numbers and dates, but not ranges
            return (
                (end - at == 5 and kind_at(chunk, at - 3) == DIGIT and kind_at(chunk, at - 4) != DIGIT)
                or (code_at(chunk, end) == c'-' and kind_at(chunk, end + 1) == DIGIT)
                or (at - 3 > begin and code_at(chunk, at - 3) == c'-')
            )
        return code == self.decimal_mark or code in (c'.', c':', c'/', c'_')

    cdef bint keeps_stop(self, const Chunk* chunk, int begin, int end) noexcept nogil:
        cdef bint ends_text = chunk.ends_text and end + 1 == chunk.end
        if code_at(chunk, end + 1) == c'.' and code_at(chunk, end + 2) == c'.':
            return False
        if is_initialism(chunk, begin, end):
            return True
        if end - begin == 1:
            if ends_text or kind_at(chunk, begin) != LETTER:
                return False
            return not lists(self.one_letter_words, chunk, begin, end)
        if lists(self.abbreviations, chunk, begin, end):
            return True
        if ends_text or not lists(self.sometimes_abbreviated, chunk, begin, end):
            return False
        if end + 1 == chunk.end:  # the text goes on, so a space and one more letter follow
            return chunk.letters[end + 2].kind == DIGIT or chunk.letters[end + 2].code == c','
        return kind_at(chunk, end + 1) == DIGIT or code_at(chunk, end + 1) == c','

    cdef void append_with_clitics(self, Words batch, const Chunk* chunk, int begin, int end) noexcept nogil:
        cdef int cuts[3]
        cdef int cut, count = 0, stem_end = end
        while count < 3:
            cut = self.clitic_start(chunk, begin, stem_end)
            if not begin < cut < stem_end or chunk.letters[cut].start == chunk.letters[cut - 1].start:
                break
            cuts[count] = stem_end
            count += 1
            stem_end = cut
        batch.append(begin, stem_end, WHOLE)
        while count:
            count -= 1
            batch.append(stem_end, cuts[count], WHOLE)
            stem_end = cuts[count]

    cdef int clitic_start(self, const Chunk* chunk, int begin, int end) noexcept nogil:
        cdef int at, row
        for at in range(max(begin + 1, end - 3), end - 1):
            if chunk.letters[at].code != c"'":
                continue
            if lists(self.wide_clitics, chunk, at - 1, end):
                return at - 1
            if lists(self.clitics, chunk, at + 1, end):
                return at
        row = self.fused.find(hash_of(chunk.letters, begin, end))
        return begin + self.fused_cuts[row] if row >= 0 else end

    cdef int segmented_end(self, Chunk* chunk, int begin) noexcept nogil:
        cdef int at = begin
        while True:
            while kind_at(chunk, at) == SEGMENTED:
                at += 1
            if not self.joins_segmented(chunk, begin, at):
                return at
            at += 1
            if kind_at(chunk, at) != SEGMENTED:
                return at

    cdef bint joins_segmented(self, const Chunk* chunk, int begin, int at) noexcept nogil:
        """Tell a mark within a word, as in an acronym, from a quote or a full stop beside it."""
        cdef uint32_t code = code_at(chunk, at)
        cdef int end = run_end(chunk, at + 1, SEGMENTED)
        cdef int following = end - at - 1
        if code == c'"':
            if following <= 1:
                return following == 1
            if not lists(self.prefixes, chunk, begin, at):
                return True
            return code_at(chunk, end) != c'"' and lists(self.acronym_endings, chunk, at + 2, end)
        if code == c"'":
            if following:
                return not lists(self.prefixes, chunk, begin, at)
            return not chunk.quote_is_open or lists(self.letters_with_apostrophe, chunk, at - 1, at)
        if code == c'.' and code_at(chunk, at + 1) != c'.':
            if at - begin == 1:
                return following or not chunk.ends_text
            return following == 1 or (not following and is_initialism(chunk, begin, at))
        return False

    cdef int symbol_end(self, Chunk* chunk, int begin) noexcept nogil:
        cdef uint32_t code = chunk.letters[begin].code
        cdef int end = begin + 1
        cdef bint starts_word = kind_at(chunk, begin - 1) < DIGIT
        if chunk.letters[begin].kind == EMOJI:
            return end
        if chunk.end > end and lists(self.emoticons, chunk, begin, chunk.end):
            if code != c'<' or code_at(chunk, end) == c'3':  # all digits hash alike
                return chunk.end
        if code == c"'":
            return self.apostrophe_end(chunk, begin)
        if code == c'.' and starts_word and kind_at(chunk, end) == DIGIT:
            return run_end(chunk, end, DIGIT)
        if kind_at(chunk, end) == LETTER and (
            (code in (c'@', c'#') and starts_word)
            or (code == c'.' and (begin == chunk.begin or code_at(chunk, begin - 1) == c'<'))  # .NET
        ):
            return self.word_end(chunk, end)
        if is_stop(code):
            while is_stop(code_at(chunk, end)):
                end += 1
        elif code in (c'-', c'*', c'=', c'_', c'<', c'>', c'+', c'~', c'#', c'$', c'/', c'^'):
            while code_at(chunk, end) == code:
                end += 1
        return end

    cdef int apostrophe_end(self, Chunk* chunk, int begin) noexcept nogil:
        cdef int end = run_end(chunk, begin + 1, LETTER)
        if lists(self.clitics, chunk, begin + 1, end) and code_at(chunk, end) != c"'":
            return end
        end = run_end(chunk, begin + 1, DIGIT)
        if end == begin + 3 and begin == chunk.begin and code_at(chunk, end) != c"'":  # '68 and '90s
            return end + (end < chunk.end and lists(self.decade_endings, chunk, end, end + 1))
        chunk.quote_is_open = kind_at(chunk, begin + 1) >= DIGIT
        return begin + 1
