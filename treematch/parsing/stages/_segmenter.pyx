"""Splits tokens into prefixes, a stem and a pronoun suffix, by ranking every possible way."""

cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libcpp.vector cimport vector

from treematch.parsing.tokens cimport (
    PREFIX, SEGMENTED, STEM, STEM_BEFORE_SUFFIX, SUFFIX, Entry, HashTable, Letter, Stage, Word, Words, close_sentence,
    fetch_slot, hash_of, hash_of_first, no_word,
)

from ._lexicon cimport Lexicon
from ._linear cimport Features, Weights, WeightTable, highest, strongest_rival

cdef enum:
    LONGEST_PREFIX = 6
    LONGEST_SUFFIX = 3
    MOST_SPLITS = 28

cdef struct Split:
    int begin, end  # the stem's letters
    int prefix, suffix  # rows in the lists of conventions, or -1
    uint64_t cuts  # bit k: a word starts at the token's letter k
    uint32_t stem
    Entry entry

cdef struct Context:
    const Letter* letters
    const Word* token
    const Word* previous
    const Word* following
    Split last  # how the previous token was split


cdef Split unsplit(const Word* token) noexcept nogil:
    return Split(token.begin, token.end, -1, -1, 0, token.form, token.entry)


cdef void describe(Features* features, WeightTable table, const Context* context, const Split* split) noexcept nogil:
    cdef const Letter* letters = context.letters
    cdef const Word* token = context.token
    cdef const Word* following = context.following
    cdef const Split* last = &context.last
    cdef Entry whole = token.entry, stem = split.entry
    cdef int prefix = split.prefix + 1, suffix = split.suffix + 1
    cdef int way = prefix * 32 + suffix, sides = (prefix > 0) + 2 * (suffix > 0)
    cdef int length = min(split.end - split.begin, 7)
    cdef int innermost = letters[split.begin - 1].code if prefix else 0
    cdef int lengths = (split.begin - token.begin) * 4 + token.end - split.end
    # A lexicon's `split` is 1 + 4 × those lengths + its confidence from 0 to 3.
    cdef int usual = 0 if not whole.split else 1 + (whole.split - 1) % 4 + 4 * ((whole.split - 1) // 4 == lengths)
    cdef int gain = (stem.frequency - whole.frequency + 256) // 2 if whole.frequency else 0
    cdef uint32_t opening = hash_of(letters, split.begin, min(split.begin + 2, split.end))
    cdef uint32_t ending = hash_of(letters, max(split.end - 2, split.begin), split.end)
    cdef uint32_t next_letter = hash_of_first(letters, following, 1)
    features.start_narrow(table, 0)
    features.add(way)
    features.add(way, token.form)
    features.add(split.stem)
    features.add(split.stem, prefix > 0)
    features.add(split.stem, suffix > 0)
    features.add(split.stem, innermost)
    features.add(usual)
    features.add(usual, sides)
    features.add(usual, innermost, suffix)
    features.add(usual, whole.frequency // 4)
    features.add(sides, length)
    features.add(sides, gain)
    features.add(innermost, gain)
    features.add(sides, stem.frequency // 2, whole.frequency > 0)
    features.add(sides, stem.split, whole.frequency > 0)
    features.add(innermost, length, stem.frequency > 0)
    features.add(innermost, stem.tag)
    features.add(innermost, stem.broad)
    features.add(innermost, stem.hint)
    features.add(innermost, opening)
    features.add(innermost, letters[split.begin].code, length)
    features.add(innermost, ending)
    features.add(suffix, stem.tag)
    features.add(suffix, whole.tag)
    features.add(suffix, ending)
    features.add(suffix, letters[split.end - 1].code, length)
    features.add(way, context.previous.form)
    features.add(way, following.form)
    features.add(way, token.form, context.previous.form)
    features.add(way, token.form, following.form)
    features.add(way, token.form, last.entry.tag // 4)
    features.add(way, token.form, next_letter)
    features.add(prefix, last.stem)
    features.add(prefix, last.prefix + 1, last.entry.tag // 4)
    features.add(innermost, stem.tag // 4, last.entry.tag // 4, last.prefix + 1)
    features.add(innermost, stem.tag // 4, last.entry.broad)
    features.add(innermost, stem.tag // 4, following.entry.tag // 4, next_letter)
    features.add(innermost, ending, context.previous.ending)
    features.add(suffix, stem.tag // 4, next_letter)
    features.add(suffix, stem.tag // 4, following.entry.tag // 4)
    features.add(suffix, innermost, last.entry.tag // 4)


cdef void append_pieces(Words batch, const Word* token, const Split* split) noexcept nogil:
    cdef int at, begin = token.begin
    if not split.cuts:
        batch.words.push_back(token[0])
        return
    for at in range(token.begin + 1, split.begin + 1):
        if split.cuts >> (at - token.begin) & 1:
            batch.append(begin, at, PREFIX)
            begin = at
    batch.append(split.begin, split.end, STEM if split.suffix < 0 else STEM_BEFORE_SUFFIX)
    if split.suffix >= 0:
        batch.append(split.end, token.end, SUFFIX)


@cython.final
cdef class Segmenter(Stage):
    """Works on tokens that `lexicon` has looked up."""

    cdef Weights weights
    cdef Lexicon lexicon
    cdef HashTable prefixes, suffixes
    cdef vector[uint64_t] prefix_cuts

    def __cinit__(self, Weights weights not None, Lexicon lexicon not None, tokenizer):
        self.weights = weights
        self.lexicon = lexicon
        self.prefixes = <HashTable?> tokenizer.table(tokenizer.conventions.prefixes)
        self.suffixes = <HashTable?> tokenizer.table(tokenizer.conventions.suffixes)
        self.prefix_cuts = [cuts_of([*run.split("|"), ""]) for run in tokenizer.conventions.prefixes]

    cdef int list_splits(self, const Letter* letters, const Word* token, Split* splits) noexcept nogil:
        """List the ways to split a token, as yet without their stems' entries, and return how many there are."""
        cdef int begin, end, count = 1
        cdef Split split
        splits[0] = unsplit(token)
        if not 1 < token.end - token.begin < 64 or letters[token.begin].kind != SEGMENTED:
            return count
        for begin in range(token.begin, min(token.begin + LONGEST_PREFIX + 1, token.end)):
            split.prefix = -1
            if begin > token.begin:
                split.prefix = self.prefixes.find(hash_of(letters, token.begin, begin))
                if split.prefix < 0 or not can_cut(letters, begin):
                    continue
            for end in range(token.end, max(token.end - LONGEST_SUFFIX - 1, begin), -1):
                split.suffix = -1
                split.cuts = self.prefix_cuts[split.prefix] if split.prefix >= 0 else 0
                if end < token.end:
                    split.suffix = self.suffixes.find(hash_of(letters, end, token.end))
                    # One letter before a suffix counts as a prefix.
                    if split.suffix < 0 or end - begin < 2 or not can_cut(letters, end):
                        continue
                    split.cuts |= 1ULL << (end - token.begin)
                if split.cuts:
                    split.begin, split.end = begin, end
                    split.stem = hash_of(letters, begin, end)
                    fetch_slot(self.lexicon.table, split.stem)
                    splits[count] = split
                    count += 1
        return count

    cdef Split choose(self, const Context* context, const uint64_t* gold) noexcept nogil:
        cdef Split splits[MOST_SPLITS]
        cdef float scores[MOST_SPLITS + 1]
        cdef Features ways[MOST_SPLITS]
        cdef int at, rival, count = self.list_splits(context.letters, context.token, splits)
        if count == 1:
            return splits[0]
        for at in range(1, count):
            splits[at].entry = self.lexicon.entry(splits[at].stem)
        # Describing them all before scoring any gives their weights time to arrive from memory.
        for at in range(count):
            describe(&ways[at], self.weights.table, context, &splits[at])
        for at in range(count):
            self.weights.score_two(&ways[at], &scores[at])
        if gold == NULL:
            return splits[highest(scores, count)]
        # Of two ways to the same cuts, the later has more prefixes.
        for at in range(count - 1, -1, -1):
            if splits[at].cuts == gold[0]:
                rival = strongest_rival(scores, count, at, self.weights.margin)
                if rival != at:
                    self.weights.update(&ways[at], 0, 1)
                    self.weights.update(&ways[rival], 0, -1)
                self.weights.tick()
                break
        return splits[highest(scores, count)]

    cdef void walk(self, Words batch, const Word* tokens, int count, const uint64_t* gold) noexcept nogil:
        """Learn from `gold`, or else append one sentence's pieces."""
        cdef Word outside = no_word()
        cdef Context context = Context(batch.letters.data(), NULL, &outside, NULL, unsplit(&outside))
        cdef int at
        for at in range(count):
            context.token = &tokens[at]
            context.following = &tokens[at + 1] if at + 1 < count else &outside
            context.last = self.choose(&context, gold + at if gold != NULL else NULL)
            context.previous = context.token
            if gold == NULL:
                append_pieces(batch, context.token, &context.last)

    cdef void run(self, Words batch) noexcept nogil:
        cdef vector[Word] tokens
        cdef vector[int32_t] starts
        cdef size_t sentence, text = 1
        tokens.swap(batch.words)
        starts.swap(batch.sentence_starts)
        batch.sentence_starts.push_back(0)
        batch.words.reserve(2 * tokens.size())
        for sentence in range(starts.size()):
            if sentence:
                self.walk(batch, &tokens[starts[sentence - 1]], starts[sentence] - starts[sentence - 1], NULL)
                close_sentence(batch, batch.words.size())
            while text < batch.text_starts.size() and batch.text_starts[text] == starts[sentence]:
                batch.text_starts[text] = batch.words.size()
                text += 1

    def learn(self, Words batch not None, sentences, const uint64_t[::1] gold not None):
        """Make one pass over `sentences`, given each token's `cuts_of`."""
        cdef vector[int32_t] order = batch.chosen(sentences)
        cdef int sentence, begin
        if gold.shape[0] != len(batch):
            raise ValueError("gold must have an entry per token")
        with nogil:
            for sentence in order:
                begin = batch.sentence_starts[sentence]
                self.walk(batch, &batch.words[begin], batch.sentence_starts[sentence + 1] - begin, &gold[begin])


cdef inline bint can_cut(const Letter* letters, int at) noexcept nogil:
    return letters[at].kind == SEGMENTED and letters[at].start != letters[at - 1].start


def cuts_of(pieces):
    """Return a number with a bit set for each letter at which a later piece starts."""
    cuts = position = 0
    for piece in pieces[:len(pieces) - 1]:
        position += len(piece)
        cuts |= 1 << min(position, 63)
    return cuts
