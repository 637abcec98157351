"""Easy-first dependency parsing (Goldberg and Elhadad 2010).

The sentence is a list of phrases. Each step joins the two neighbours that the model is surest of, so hard
attachments are made last, with structure on both sides. Training follows the model's own mistakes, and
learns the moves that lose the fewest gold arcs from there (Goldberg and Nivre 2013).
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t
from libc.string cimport memmove
from libcpp.vector cimport vector

from treematch.parsing.tokens cimport LONGEST_SENTENCE, Stage, Word, Words, no_word

from ._linear cimport Features, Weights, WeightTable
from ._phrase cimport Phrase, adopt, bucket, phrase_of

cdef enum:
    REACH = 2  # phrases seen on each side of a pair
    AT_ONCE = 2 + 2 * REACH  # pairs that one move can change
    ROOM = LONGEST_SENTENCE + 2 * REACH

# Move 2 × p + side joins the phrases at p and p + 1 of `pending`; side 0 makes the left one the head.
cdef struct State:
    const Word* words
    int length, count  # of words, and of pending phrases
    Phrase phrases[LONGEST_SENTENCE + 1]
    Phrase* pending[ROOM]  # with REACH blanks at each end
    float pair_scores[2 * ROOM]  # the part of `scores` that outlasts changes to the neighbours
    float scores[2 * ROOM]


cdef void describe_pair(Features* features, WeightTable table, const State* state, int at) noexcept nogil:
    cdef const Phrase* a = state.pending[at]
    cdef const Phrase* b = state.pending[at + 1]
    cdef const Word* a_edge = &state.words[a.last]
    cdef const Word* b_edge = &state.words[b.first]
    cdef int distance = bucket(b.position - a.position)
    features.start(table, 0)
    features.add(a.form, a.tag)
    features.add(b.form, b.tag)
    features.add(a.fine_tag, a.leftmost, a.rightmost)
    features.add(b.fine_tag, b.leftmost, b.rightmost)
    features.add(a.tag, a.left_tags)
    features.add(b.tag, b.right_tags)
    features.add(a.fine_tag, b.fine_tag)
    features.add(a.state, b.state)
    features.add(a.state, b.state, distance)
    features.add(a.fine_tag, b.fine_tag, distance)
    features.add(a.form, b.form)
    features.add(a.form, b.state)
    features.add(a.state, b.form)
    features.add(a.form, b.fine_tag, b.leftmost)
    features.add(a.fine_tag, a.rightmost, b.form)
    features.add(a.narrow, b.state)
    features.add(a.state, b.narrow)
    features.add(a.topic, a.tag, b.fine_tag)
    features.add(a.fine_tag, b.topic, b.tag)
    features.add(a.broad, b.broad)
    features.add(a.narrow, b.narrow)
    features.add(a.topic == b.topic, a.broad == b.broad, a.fine_tag == b.fine_tag, b.state)
    features.add(a.tag, b.tag, a.ending, b.ending)
    features.add(a.state, b.state, a.shape, b.shape)
    features.add(a.tag, b.tag, a.leftmost, b.leftmost)
    features.add(a.tag, b.tag, a.rightmost, b.rightmost)
    features.add(a.fine_tag, b.fine_tag, a.rightmost, b.leftmost)
    features.add(a.tag, b.tag, a.leftmost, b.rightmost)
    features.add(a.tag, b.fine_tag, b.left_tags)
    features.add(a.state, b.state, a.right_tags)
    features.add(a.tag, b.tag, a.left_tags, b.left_tags)
    features.add(a.form, b.marker)
    features.add(a.narrow, b.marker)
    features.add(a.topic, b.marker)
    features.add(a.fine_tag, b.marker, b.tag)
    features.add(a.tag, b.marker, b.form)
    features.add(a.tag, b.marker, b.narrow)
    features.add(a.tag, b.marker, distance)
    features.add(a.marker, b.marker, a.tag, b.tag)
    features.add(a.marker, a.tag, b.state)
    features.add(a.state, b.left_form, b.tag)
    features.add(a.left_form, a.tag, b.state)
    features.add(a.tag, b.tag, a.left_form, b.left_form)
    features.add(a.state, b.auxiliary, b.fine_tag)
    features.add(a.form, b.right_form, b.tag)
    features.add(a.state, b.state, a_edge.tag, b_edge.tag)
    features.add(a.tag, b.tag, b_edge.form)
    features.add(a.tag, b.tag, a_edge.form)
    features.add(a.state, b.tag, bucket(a.last - a.first))
    features.add(a.tag, b.state, bucket(b.last - b.first))


cdef void describe_surroundings(Features* features, WeightTable table, const State* state, int at) noexcept nogil:
    cdef const Phrase* far_left = state.pending[at - 2]
    cdef const Phrase* left = state.pending[at - 1]
    cdef const Phrase* a = state.pending[at]
    cdef const Phrase* b = state.pending[at + 1]
    cdef const Phrase* right = state.pending[at + 2]
    cdef const Phrase* far_right = state.pending[at + 3]
    features.start(table, 1)
    features.add(left.state, a.state, b.state)
    features.add(a.state, b.state, right.state)
    features.add(left.fine_tag, a.fine_tag, b.fine_tag)
    features.add(a.fine_tag, b.fine_tag, right.fine_tag)
    features.add(left.tag, a.tag, b.tag, right.tag)
    features.add(left.state, a.state, b.state, right.state)
    features.add(far_left.state, left.state, a.tag, b.tag)
    features.add(a.tag, b.tag, right.state, far_right.state)
    features.add(left.form, a.tag, b.tag)
    features.add(a.tag, b.tag, right.form)
    features.add(left.tag, a.form, b.tag)
    features.add(a.tag, b.form, right.tag)
    features.add(a.form, b.tag, right.tag)
    features.add(left.tag, a.tag, b.form)
    features.add(left.fine_tag, left.rightmost, a.fine_tag, a.leftmost)
    features.add(b.fine_tag, b.rightmost, right.fine_tag, right.leftmost)
    features.add(b.fine_tag, right.state, far_right.fine_tag)
    features.add(far_left.fine_tag, left.state, a.fine_tag)
    features.add(b.form, right.form)
    features.add(left.form, a.form)
    features.add(b.narrow, right.state)
    features.add(b.state, right.narrow)
    features.add(left.narrow, a.state)
    features.add(b.form, right.marker)
    features.add(b.state, right.marker, right.tag)
    features.add(left.form, b.marker)
    features.add(left.fine_tag, a.state, b.marker)
    features.add(a.tag, b.tag, right.tag, right.left_tags)
    features.add(b.tag, right.tag, b.shape, right.shape, a.tag)
    features.add(b.state, far_right.form, right.tag)


cdef inline int head_of(const State* state, int move) noexcept nogil:
    return state.pending[move // 2 + move % 2].position


cdef inline int dependent_of(const State* state, int move) noexcept nogil:
    return state.pending[move // 2 + 1 - move % 2].position


cdef inline int best_move(const State* state) noexcept nogil:
    cdef int move, best = 2 * REACH
    cdef float most = state.scores[best]
    for move in range(best + 1, 2 * (REACH + state.count - 1)):
        if state.scores[move] > most:
            best, most = move, state.scores[move]
    return best


cdef void join(State* state, int move) noexcept nogil:
    cdef int at = move // 2
    cdef Phrase* head = &state.phrases[head_of(state, move)]
    cdef size_t after = state.count + 2 * REACH - at - 2
    adopt(head, &state.phrases[dependent_of(state, move)])
    state.pending[at] = head
    memmove(&state.pending[at + 1], &state.pending[at + 2], after * sizeof(Phrase*))
    memmove(&state.scores[2 * at + 2], &state.scores[2 * at + 4], 2 * after * sizeof(float))
    memmove(&state.pair_scores[2 * at + 2], &state.pair_scores[2 * at + 4], 2 * after * sizeof(float))
    state.count -= 1


cdef void count_lost_arcs(const State* state, const int32_t* gold, int* losses) noexcept nogil:
    """For each move, count the gold arcs that could still be made before it and not after."""
    # Indexed like heads: from 1, with 0 for the root.
    cdef int waiting[LONGEST_SENTENCE + 1]
    cdef bint is_pending[LONGEST_SENTENCE + 1]
    cdef int at, move, dependent
    for at in range(state.length + 1):
        waiting[at], is_pending[at] = 0, at == 0
    for at in range(REACH, REACH + state.count):
        is_pending[state.pending[at].position + 1] = True
        waiting[gold[state.pending[at].position]] += 1
    for move in range(2 * REACH, 2 * (REACH + state.count - 1)):
        dependent = dependent_of(state, move)
        losses[move] = waiting[dependent + 1] + (
            is_pending[gold[dependent]] and gold[dependent] != head_of(state, move) + 1
        )


@cython.final
cdef class EasyFirst(Stage):
    cdef Weights weights

    def __cinit__(self, Weights weights not None):
        self.weights = weights

    cdef void rescore(self, State* state, int first, int last, int reach) noexcept nogil:
        """Score the pairs from `first` to `last` anew, and the surroundings of `reach` more on each side."""
        cdef Features pairs[AT_ONCE]
        cdef Features surroundings[AT_ONCE]
        cdef int at, begin = max(REACH, first - reach), end = min(last + reach + 1, REACH + state.count - 1)
        # Describing them all before scoring any gives their weights time to arrive from memory.
        for at in range(max(begin, first), min(end, last + 1)):
            describe_pair(&pairs[at - begin], self.weights.table, state, at)
        for at in range(begin, end):
            describe_surroundings(&surroundings[at - begin], self.weights.table, state, at)
        for at in range(begin, end):
            if first <= at <= last:
                self.weights.score_two(&pairs[at - begin], &state.pair_scores[2 * at])
            self.weights.score_two(&surroundings[at - begin], &state.scores[2 * at])
            state.scores[2 * at] += state.pair_scores[2 * at]
            state.scores[2 * at + 1] += state.pair_scores[2 * at + 1]

    cdef void reward(self, State* state, int move, float sign) noexcept nogil:
        cdef Features features
        describe_pair(&features, self.weights.table, state, move // 2)
        self.weights.update(&features, move % 2, sign)
        describe_surroundings(&features, self.weights.table, state, move // 2)
        self.weights.update(&features, move % 2, sign)

    cdef int learn_move(self, State* state, const int32_t* gold, bint explore) noexcept nogil:
        cdef int losses[2 * ROOM]
        cdef int move, good = 2 * REACH, bad = -1, end = 2 * (REACH + state.count - 1)
        count_lost_arcs(state, gold, losses)
        for move in range(2 * REACH, end):
            if losses[move] < losses[good] or (
                losses[move] == losses[good] and state.scores[move] > state.scores[good]
            ):
                good = move
        for move in range(2 * REACH, end):
            if losses[move] > losses[good] and (bad < 0 or state.scores[move] > state.scores[bad]):
                bad = move
        self.weights.tick()
        if bad < 0 or state.scores[good] - state.scores[bad] > self.weights.margin:
            return good
        move = bad if explore and state.scores[bad] > state.scores[good] else good
        self.reward(state, good, 1)
        self.reward(state, bad, -1)
        self.rescore(state, good // 2, good // 2, 0)
        self.rescore(state, bad // 2, bad // 2, 0)
        return move

    cdef void walk(self, Words batch, int sentence, const int32_t* gold, bint explore) noexcept nogil:
        cdef Word* words = &batch.words[batch.sentence_starts[sentence]]
        cdef int length = batch.sentence_starts[sentence + 1] - batch.sentence_starts[sentence]
        cdef Word outside = no_word()
        cdef State state
        cdef int at, move
        state.words, state.length, state.count = words, length, length
        state.phrases[length] = phrase_of(&outside, 0)
        for at in range(length + 2 * REACH):
            state.pending[at] = &state.phrases[length]
            state.scores[2 * at] = state.scores[2 * at + 1] = -INFINITY
            state.pair_scores[2 * at] = state.pair_scores[2 * at + 1] = 0
        for at in range(length):
            words[at].head = 0
            state.phrases[at] = phrase_of(&words[at], at)
            state.pending[REACH + at] = &state.phrases[at]
        for at in range(length // AT_ONCE + 1):
            self.rescore(&state, REACH + at * AT_ONCE, REACH + (at + 1) * AT_ONCE - 1, 0)
        while state.count > 1:
            move = best_move(&state) if gold == NULL else self.learn_move(&state, gold, explore)
            words[dependent_of(&state, move)].head = head_of(&state, move) + 1
            join(&state, move)
            self.rescore(&state, move // 2 - 1, move // 2, REACH)

    cdef void run(self, Words batch) noexcept nogil:
        cdef size_t sentence
        for sentence in range(batch.sentence_starts.size() - 1):
            self.walk(batch, sentence, NULL, False)

    def learn(self, Words batch not None, sentences, const int32_t[::1] gold not None, bint explore):
        """Make one pass over `sentences`, given each word's head; `explore` follows wrong moves too."""
        cdef vector[int32_t] order = batch.chosen(sentences)
        cdef int sentence
        batch.check_heads(gold)
        with nogil:
            for sentence in order:
                self.walk(batch, sentence, &gold[batch.sentence_starts[sentence]], explore)
