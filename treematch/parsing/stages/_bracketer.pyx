"""Finds labelled phrases, from left to right, with the dependency parse in view.

The actions are those of in-order parsing (Liu and Zhang 2017), with each shift folded into the action before it. A
beam keeps the best few sequences of them, and learning compares whole sequences (Collins and Roark 2004).
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from treematch.parsing.tokens cimport Words

from ._linear cimport COLUMNS, Features, Weights
from ._span_features cimport View, describe_structure, describe_words
from ._spans cimport (
    FIRST_WORD_SYMBOL, NOWHERE, Node, Span, extended, no_span, phrase_over, read_nodes, word_span,
)

from collections import namedtuple

import numpy as np

# What to do with the span that has just been finished. OPEN and WRAP are followed by those for further labels, in turn.
cpdef enum Action:
    CONTINUE  # make it a middle child of the innermost unfinished phrase, and read a word; or end the sentence
    CLOSE  # make it that phrase's last child; after the end, wait for the rest of the beam
    OPEN  # make it the first child of a new phrase, and read a word
    WRAP  # make it the only child of a new phrase

cdef enum:
    LABELS = (COLUMNS - OPEN) // 2
    WRAPPINGS = 3
    BEAM = 32

MAX_LABELS = LABELS
MAX_WRAPPINGS = WRAPPINGS

Bracketed = namedtuple("Bracketed", "starts parents labels")

cdef struct State:
    Span span
    Span parent  # the innermost unfinished phrase, if its symbol is not 0
    int outer  # the state whose `parent` is the next unfinished phrase
    int previous, action
    bint ended
    double score

cdef struct Move:
    double score
    int state, action

# The search in one sentence. States refer to each other by their places, and the beam is the last of them.
cdef struct Search:
    vector[Node] padded_nodes
    const Node* nodes
    int count
    vector[State] states
    int beam_start


cdef void start(Search* search, Words batch, int sentence, const uint8_t* treebank_tags) noexcept nogil:
    cdef int first = batch.sentence_starts[sentence]
    search.count = batch.sentence_starts[sentence + 1] - first
    # A phrase that is not there starts at -1, and features look up to three words past a span.
    search.padded_nodes.resize(search.count + 4)
    read_nodes(&batch.words[first], treebank_tags + first, search.count, &search.padded_nodes[1])
    search.nodes = &search.padded_nodes[1]
    search.states.clear()
    search.states.push_back(State(word_span(0, search.nodes), no_span(), 0, NOWHERE, 0, False, 0))
    search.beam_start = 0


cdef inline bint allows(const State* state, int action, int count) noexcept nogil:
    cdef bint has_parent = state.parent.symbol != 0, has_words_left = state.span.end < count
    if state.ended:
        return action == CLOSE
    if action == CONTINUE:
        return has_parent if has_words_left else not has_parent and state.span.symbol < FIRST_WORD_SYMBOL
    if action == CLOSE:
        return has_parent
    return has_words_left if action % 2 == OPEN % 2 else state.span.wrappings < WRAPPINGS


cdef void make(Search* search, Move move) noexcept nogil:
    """Add the state that a move leads to."""
    cdef State state = search.states[move.state]
    cdef int label = (move.action - OPEN) // 2
    state.previous, state.action, state.score = move.state, move.action, move.score
    if move.action <= CLOSE and not state.parent.symbol:
        state.ended = True
    elif move.action == CONTINUE:
        state.parent = extended(&state.parent, &state.span, search.nodes)
        state.span = word_span(state.span.end, search.nodes)
    elif move.action == CLOSE:
        state.span = extended(&state.parent, &state.span, search.nodes)
        state.parent = search.states[state.outer].parent
        state.outer = search.states[state.outer].outer
    elif move.action % 2 == OPEN % 2:
        state.parent, state.outer = phrase_over(&state.span, label, search.nodes), move.state
        state.span = word_span(state.span.end, search.nodes)
    else:
        state.span = phrase_over(&state.span, label, search.nodes)
    search.states.push_back(state)


cdef inline int ranked(Move* moves, int count, int most, Move move) noexcept nogil:
    """Put a move after those that score as much, in place of the last if there is no room. Return their number."""
    cdef int at = min(count, most - 1)
    while at and moves[at - 1].score < move.score:
        moves[at] = moves[at - 1]
        at -= 1
    moves[at] = move
    return min(count + 1, most)


cdef bint has_ended(const Search* search) noexcept nogil:
    cdef size_t at
    for at in range(search.beam_start, search.states.size()):
        if not search.states[at].ended:
            return False
    return True


cdef int write_phrases(
    const Search* search, int first_word, int first_node, vector[int32_t]& parents, vector[uint8_t]& labels
) noexcept nogil:
    """Add the best state's phrases to the text whose nodes start at `first_node`. Return the top one's number."""
    cdef vector[int] actions, children, child_starts, open_labels
    cdef int action, state = search.beam_start, finished = first_word, word = first_word
    while state:
        if not search.states[state].ended:
            actions.push_back(search.states[state].action)
        state = search.states[state].previous
    while not actions.empty():
        action = actions.back()
        actions.pop_back()
        if action >= OPEN:
            child_starts.push_back(children.size())
            open_labels.push_back((action - OPEN) // 2)
        children.push_back(finished)
        if action % 2 == OPEN % 2:  # so does CONTINUE
            word += 1
            finished = word
            continue
        finished = parents.size() - first_node
        while <int> children.size() > child_starts.back():
            parents[first_node + children.back()] = finished
            children.pop_back()
        parents.push_back(NOWHERE)
        labels.push_back(open_labels.back())
        child_starts.pop_back()
        open_labels.pop_back()
    return finished


@cython.final
cdef class Bracketer:
    cdef Weights weights
    cdef int actions, beam
    cdef double lead
    cdef bint reads_words

    def __cinit__(self, Weights weights not None, int labels, int beam, double lead, bint reads_words):
        """The beam holds up to `beam` states, and none that is more than `lead` behind the best."""
        if not 0 < labels <= LABELS:
            raise ValueError(f"a phrase parser needs 1 to {LABELS} labels, got {labels}")
        if not 0 < beam <= BEAM or not lead >= 0:
            raise ValueError(f"a beam needs a size from 1 to {BEAM} and a lead of 0 or more, got {beam} and {lead}")
        self.weights, self.actions, self.reads_words = weights, OPEN + 2 * labels, reads_words
        self.beam, self.lead = beam, lead

    cdef void describe(self, const Search* search, int at, Features* groups) noexcept nogil:
        cdef const State* state = &search.states[at]
        cdef Span whole = extended(&state.parent, &state.span, search.nodes) if state.parent.symbol else state.parent
        cdef View view = View(search.nodes, &state.span, &state.parent, &search.states[state.outer].parent, &whole)
        describe_structure(&groups[0], self.weights.table, &view)
        if self.reads_words:
            describe_words(&groups[1], self.weights.table, &view)

    cdef void score(self, const Search* search, int at, float* scores) noexcept nogil:
        cdef Features groups[2]
        cdef float more[COLUMNS]
        cdef int action
        self.describe(search, at, groups)
        self.weights.score_all(&groups[0], scores)
        if self.reads_words:
            self.weights.score_all(&groups[1], more)
            for action in range(COLUMNS):
                scores[action] += more[action]

    cdef void advance(self, Search* search, Move* gold) noexcept nogil:
        """Replace the beam by its best successors. In training `gold` gets its score, and its rivals the margin."""
        cdef Move moves[BEAM]
        cdef float scores[COLUMNS]
        cdef const State* state
        cdef double score, least = -1e300
        cdef int at, action, count = 0, end = search.states.size()
        for at in range(search.beam_start, end):
            state = &search.states[at]
            self.score(search, at, scores)
            if gold != NULL and at == gold.state:
                gold.score = state.score + scores[gold.action]
                for action in range(self.actions):
                    scores[action] += self.weights.margin * (action != gold.action)
            for action in range(self.actions):
                score = state.score + scores[action]
                if score < least or count == self.beam and score <= moves[count - 1].score:
                    continue
                if allows(state, action, search.count):
                    count = ranked(moves, count, self.beam, Move(score, at, action))
                    least = moves[0].score - self.lead
        search.beam_start = end
        for at in range(count):
            if moves[at].score >= least:
                make(search, moves[at])

    cdef void reward(self, const Search* search, int state, float sign) noexcept nogil:
        """Shift the weights of the action that led to a state."""
        cdef Features groups[2]
        cdef int group
        self.describe(search, search.states[state].previous, groups)
        for group in range(1 + self.reads_words):
            self.weights.update(&groups[group], search.states[state].action, sign)

    cdef void correct(self, const Search* search, int gold, int rival) noexcept nogil:
        while gold != rival:
            self.reward(search, gold, 1)
            self.reward(search, rival, -1)
            gold, rival = search.states[gold].previous, search.states[rival].previous

    cdef bint follow(self, Search* search, const uint8_t* actions, int count) noexcept nogil:
        """Learn from a sentence, and tell whether its actions make a tree."""
        cdef Move gold = Move(0, 0, 0)
        cdef int at, kept, step = 0
        while step < count or not has_ended(search):
            gold.action = actions[step] if step < count else CLOSE
            if gold.action >= self.actions or not allows(&search.states[gold.state], gold.action, search.count):
                return False
            step += 1
            self.advance(search, &gold)
            kept = NOWHERE
            for at in range(search.beam_start, <int> search.states.size()):
                if search.states[at].previous == gold.state and search.states[at].action == gold.action:
                    kept = at
            if kept == NOWHERE:  # it fell off the beam, so learn from that and go on from it alone
                make(search, gold)
                kept = search.states.size() - 1
                self.correct(search, kept, search.beam_start)
                search.beam_start = kept
            gold.state = kept
            self.weights.tick()
        self.correct(search, gold.state, search.beam_start)
        return True

    def learn(self, Words batch not None, const uint8_t[::1] treebank_tags not None, sentences,
              const uint8_t[::1] actions not None, const int32_t[::1] starts not None):
        """Make one pass over `sentences`. The right actions for sentence k are from `starts[k]` to `starts[k + 1]`."""
        cdef vector[int32_t] order = batch.chosen(sentences)
        cdef Search search
        cdef int sentence
        check_tags(batch, treebank_tags)
        if <size_t> starts.shape[0] != batch.sentence_starts.size() or (np.diff(starts) <= 0).any():
            raise ValueError("starts must rise, and have an entry per sentence and one for the end")
        if np.min(starts) < 0 or np.max(starts) > actions.shape[0]:
            raise ValueError("starts must point into actions")
        with nogil:
            for sentence in order:
                start(&search, batch, sentence, &treebank_tags[0])
                if not self.follow(&search, &actions[starts[sentence]], starts[sentence + 1] - starts[sentence]):
                    with gil:
                        raise ValueError(f"the actions of sentence {sentence} make no tree over its words")

    def parse(self, Words batch not None, const uint8_t[::1] treebank_tags not None):
        """Return each text's nodes, from `starts[k]` to `starts[k + 1]`: its words, and then each phrase after its
        children. Parents count within the text, and a word's label is 0. Sentences are joined under the label 0.
        """
        cdef vector[int32_t] starts, parents, tops
        cdef vector[uint8_t] labels
        cdef Search search
        cdef size_t text, sentence = 0
        cdef int first_word, first_node, top
        check_tags(batch, treebank_tags)
        with nogil:
            for text in range(batch.text_starts.size() - 1):
                first_word, first_node = batch.text_starts[text], parents.size()
                starts.push_back(first_node)
                parents.resize(first_node + batch.text_starts[text + 1] - first_word, NOWHERE)
                labels.resize(parents.size(), 0)
                tops.clear()
                while batch.sentence_starts[sentence] < batch.text_starts[text + 1]:
                    start(&search, batch, sentence, &treebank_tags[0])
                    while not has_ended(&search):
                        self.advance(&search, NULL)
                    top = write_phrases(
                        &search, batch.sentence_starts[sentence] - first_word, first_node, parents, labels
                    )
                    tops.push_back(top)
                    sentence += 1
                if tops.size() > 1:
                    for top in tops:
                        parents[first_node + top] = parents.size() - first_node
                    parents.push_back(NOWHERE)
                    labels.push_back(0)
            starts.push_back(parents.size())
        return Bracketed(
            np.array(starts, dtype=np.int32), np.array(parents, dtype=np.int32), np.array(labels, dtype=np.uint8)
        )


cdef check_tags(Words batch, const uint8_t[::1] treebank_tags):
    if <size_t> treebank_tags.shape[0] != batch.words.size():
        raise ValueError("treebank_tags must have an entry per word")
