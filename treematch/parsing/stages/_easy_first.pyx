"""Easy-first dependency parsing (Goldberg and Elhadad 2010).

The sentence is a list of phrases. Each step joins the two neighbours that the model is surest of, so hard
attachments are made last, with structure on both sides. Training follows the model's own mistakes, and
learns the moves that lose the fewest gold arcs from there (Goldberg and Nivre 2013).
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int8_t, int16_t, int32_t
from libc.string cimport memmove
from libcpp.vector cimport vector

from treematch.parsing.tokens cimport LONGEST_SENTENCE, Stage, Word, Words, no_word

from ._linear cimport Features, Learner, Weights, WeightTable, highest
from ._phrase cimport Phrase, adopt, phrase_of

cdef extern from "pair_features.h" nogil:
    enum:
        CELLS_PER_PAIR

    struct Lookup:
        pass

    void describe_pair(Features*, WeightTable, Phrase** pair, const Word* words)
    void describe_surroundings(Features*, WeightTable, Phrase** pair, const Word* words)
    Lookup* list_all(Lookup*, WeightTable, Phrase** pair, const Word* words)
    Lookup* list_after_move(
        Lookup*, WeightTable, Phrase** joined, const Word* words, int before, int after, bint grew_left)

cdef extern from * nogil:
    """
    #define SIMD_BODY "treematch/parsing/stages/cell_sums.h"
    #include "cwembed/simd/each_target.h"
    """
    void fill_cells "SIMD_PICK(fill_cells)"(const int8_t* table, const Lookup* start, const Lookup* end, int16_t* cells)
    void sum_cells "SIMD_PICK(sum_cells)"(const int16_t* cells, float* scores)

cdef enum:
    REACH = 2  # phrases seen on each side of a pair
    AT_ONCE = 2 + 2 * REACH  # pairs that one move can change
    ROOM = LONGEST_SENTENCE + 2 * REACH

# Move 2 × p + side joins the phrases at p and p + 1 of `pending`; side 0 makes the left one the head.
cdef struct State:
    Word* words
    int length, count  # of words, and of pending phrases
    Phrase phrases[LONGEST_SENTENCE + 1]
    Phrase* pending[ROOM]  # with REACH blanks at each end
    float pair_scores[2 * ROOM]  # for a learner, the part of `scores` that outlasts changes to the neighbours
    float scores[2 * ROOM]
    int16_t cells[LONGEST_SENTENCE * CELLS_PER_PAIR]  # for finished weights, those of each pair's features


cdef inline int head_of(const State* state, int move) noexcept nogil:
    return state.pending[move // 2 + move % 2].position


cdef inline int dependent_of(const State* state, int move) noexcept nogil:
    return state.pending[move // 2 + 1 - move % 2].position


cdef inline int best_move(const State* state) noexcept nogil:
    return 2 * REACH + highest(&state.scores[2 * REACH], 2 * (state.count - 1))


cdef void join(State* state, int move) noexcept nogil:
    cdef int at = move // 2
    cdef Phrase* head = &state.phrases[head_of(state, move)]
    cdef size_t after = state.count + 2 * REACH - at - 2
    state.words[dependent_of(state, move)].head = head.position + 1
    adopt(head, &state.phrases[dependent_of(state, move)])
    state.pending[at] = head
    memmove(&state.pending[at + 1], &state.pending[at + 2], after * sizeof(Phrase*))
    memmove(&state.scores[2 * at + 2], &state.scores[2 * at + 4], 2 * after * sizeof(float))
    state.count -= 1


cdef inline void settle(State* state, WeightTable table, const Lookup* lookups, const Lookup* last, int begin,
                        int end) noexcept nogil:
    """Read the weights that were listed, and score the pairs from `begin` up to `end`."""
    cdef int at
    fill_cells(<const int8_t*> table.weights, lookups, last, state.cells)
    for at in range(begin, end):
        sum_cells(&state.cells[state.pending[at].last * CELLS_PER_PAIR], &state.scores[2 * at])


cdef void parse(State* state, WeightTable table) noexcept nogil:
    """With finished weights, only the features that a move changes are looked up again."""
    cdef Lookup lookups[AT_ONCE * CELLS_PER_PAIR]
    cdef Lookup* last
    cdef int at, move, before, after, begin = REACH, end
    while begin < REACH + state.count - 1:
        last, end = lookups, min(begin + AT_ONCE, REACH + state.count - 1)
        for at in range(begin, end):
            last = list_all(last, table, &state.pending[at], state.words)
        settle(state, table, lookups, last, begin, end)
        begin = end
    while state.count > 1:
        move = best_move(state)
        join(state, move)
        at = move // 2
        before, after = at - REACH, REACH + state.count - 1 - at
        last = list_after_move(lookups, table, &state.pending[at], state.words, before, after, move % 2)
        settle(state, table, lookups, last, at - min(before, REACH + 1), at + min(after, REACH + 1))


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
    cdef bint is_learning

    def __cinit__(self, Weights weights not None):
        self.weights = weights
        self.is_learning = isinstance(weights, Learner)

    cdef void rescore(self, State* state, int first, int last, int reach) noexcept nogil:
        """Score the pairs from `first` to `last` anew, and the surroundings of `reach` more on each side."""
        cdef Features pairs[AT_ONCE]
        cdef Features surroundings[AT_ONCE]
        cdef int at, begin = max(REACH, first - reach), end = min(last + reach + 1, REACH + state.count - 1)
        # Describing them all before scoring any gives their weights time to arrive from memory.
        for at in range(max(begin, first), min(end, last + 1)):
            describe_pair(&pairs[at - begin], self.weights.table, &state.pending[at], state.words)
        for at in range(begin, end):
            describe_surroundings(&surroundings[at - begin], self.weights.table, &state.pending[at], state.words)
        for at in range(begin, end):
            if first <= at <= last:
                self.weights.score_two(&pairs[at - begin], &state.pair_scores[2 * at])
            self.weights.score_two(&surroundings[at - begin], &state.scores[2 * at])
            state.scores[2 * at] += state.pair_scores[2 * at]
            state.scores[2 * at + 1] += state.pair_scores[2 * at + 1]

    cdef void reward(self, State* state, int move, float sign) noexcept nogil:
        cdef Features features
        describe_pair(&features, self.weights.table, &state.pending[move // 2], state.words)
        self.weights.update(&features, move % 2, sign)
        describe_surroundings(&features, self.weights.table, &state.pending[move // 2], state.words)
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
        if gold == NULL and not self.is_learning:
            parse(&state, self.weights.table)
            return
        for at in range(length // AT_ONCE + 1):
            self.rescore(&state, REACH + at * AT_ONCE, REACH + (at + 1) * AT_ONCE - 1, 0)
        while state.count > 1:
            move = best_move(&state) if gold == NULL else self.learn_move(&state, gold, explore)
            join(&state, move)
            at = move // 2
            memmove(&state.pair_scores[2 * at + 2], &state.pair_scores[2 * at + 4],
                    2 * (state.count + 2 * REACH - at - 1) * sizeof(float))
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
