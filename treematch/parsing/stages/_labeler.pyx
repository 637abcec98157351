"""Names each arc's relation, once the whole tree is there to look at."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libcpp.algorithm cimport binary_search
from libcpp.vector cimport vector

from treematch.parsing.label_ids cimport (
    COP, CSUBJ, EXPL, IOBJ, NOUN, NSUBJ, NSUBJ_PASS, OBJ, OBL_AGENT, PARATAXIS, PRON, PROPN, ROOT,
)
from treematch.parsing.tokens cimport LONGEST_SENTENCE, Stage, Word, Words, no_word

from ._linear cimport COLUMNS, Features, Weights, WeightTable, highest, strongest_rival
from ._phrase cimport Phrase, adopt, bucket, phrase_of

cdef uint32_t NOMINALS = 1 << NOUN | 1 << PRON | 1 << PROPN
cdef uint64_t CORE = (
    1ULL << NSUBJ | 1ULL << NSUBJ_PASS | 1ULL << CSUBJ | 1ULL << OBJ | 1ULL << IOBJ | 1ULL << OBL_AGENT
    | 1ULL << EXPL | 1ULL << COP
)

# What lies around an arc. Words are labelled from left to right.
cdef struct Arc:
    const Phrase* dependent
    const Phrase* head
    const Phrase* grandparent
    const Phrase* next_sibling
    const Word* before  # the words on each side of the dependent
    const Word* after
    uint64_t core_so_far  # the head's core relations
    int previous_relation  # of the sibling before
    uint32_t later_bare_tags  # of later siblings on the same side that have no preposition


cdef void describe(Features* features, WeightTable table, const Arc* arc) noexcept nogil:
    cdef const Phrase* word = arc.dependent
    cdef const Phrase* head = arc.head
    cdef int side = word.position < head.position
    cdef int distance = 2 * bucket(max(word.position - head.position, head.position - word.position)) + side
    features.start(table, 0)
    features.add(side, word.fine_tag)
    features.add(side, word.form)
    features.add(side, word.form, head.tag)
    features.add(side, word.tag, head.form)
    features.add(side, word.form, head.form)
    features.add(side, word.fine_tag, head.fine_tag)
    features.add(side, word.state, head.state)
    features.add(distance, word.state, head.tag)
    features.add(side, word.narrow, word.state)
    features.add(side, word.topic, word.state)
    features.add(side, head.narrow, word.state)
    features.add(side, word.shape, head.shape, word.tag, head.tag)
    features.add(side, word.ending, head.ending)
    features.add(side, word.marker, word.tag, head.fine_tag)
    features.add(side, word.marker, head.form)
    features.add(side, word.marker, word.narrow)
    features.add(side, word.tag, word.left_tags)
    features.add(side, word.tag, word.right_tags)
    features.add(side, word.left_form, head.tag)
    features.add(side, word.tag, head.auxiliary, head.fine_tag)
    features.add(side, word.state, head.tag, head.left_tags)
    features.add(side, word.state, head.tag, head.right_tags)
    features.add(side, word.state, head.tag, arc.core_so_far)
    features.add(side, word.state, arc.previous_relation)
    features.add(side, word.state, head.tag, arc.later_bare_tags & NOMINALS)
    features.add(side, word.state, arc.next_sibling.state, arc.next_sibling.marker)
    features.add(side, word.tag, head.state, arc.grandparent.tag)
    features.add(side, word.tag, arc.before.tag, arc.after.tag)
    features.add(side, word.tag, arc.after.form)
    features.add(side, word.tag, arc.before.form)
    features.add(side, word.state, head.fine_tag, head.state)


@cython.final
cdef class Labeler(Stage):
    cdef Weights weights

    def __cinit__(self, Weights weights not None):
        self.weights = weights

    cdef int choose(self, const Arc* arc, int gold) noexcept nogil:
        cdef float scores[COLUMNS]
        cdef Features features
        cdef int rival
        describe(&features, self.weights.table, arc)
        self.weights.score_all(&features, scores)
        # The root comes last among the relations, so it is never in the running.
        if 0 <= gold < ROOT:
            rival = strongest_rival(scores, ROOT, gold, self.weights.margin)
            if rival != gold:
                self.weights.update(&features, gold, 1)
                self.weights.update(&features, rival, -1)
            self.weights.tick()
        return highest(scores, ROOT)

    cdef void walk(self, Words batch, int sentence, const uint8_t* gold) noexcept nogil:
        cdef Word* words = &batch.words[batch.sentence_starts[sentence]]
        cdef int count = batch.sentence_starts[sentence + 1] - batch.sentence_starts[sentence]
        cdef bint opens_text = binary_search(
            batch.text_starts.begin(), batch.text_starts.end(), batch.sentence_starts[sentence]
        )
        # Indexed like heads: from 1, with 0 for none.
        cdef Phrase phrases[LONGEST_SENTENCE + 1]
        cdef int next_sibling[LONGEST_SENTENCE + 1]
        cdef int first_child[LONGEST_SENTENCE + 1]
        cdef int last_relation[LONGEST_SENTENCE + 1]
        cdef uint32_t later_bare_tags[LONGEST_SENTENCE + 1]
        cdef uint64_t core[LONGEST_SENTENCE + 1]
        cdef Word outside = no_word()
        cdef Arc arc
        cdef int at, head, sibling
        for at in range(count + 1):
            phrases[at] = phrase_of(&words[at - 1] if at else &outside, at)
            first_child[at], last_relation[at], later_bare_tags[at], core[at] = 0, ROOT, 0, 0
        # A marker is known by its right dependents, and a right dependent by its marker.
        for at in range(1, count + 1):
            if 0 < words[at - 1].head < at:
                phrases[words[at - 1].head].right_form = phrases[at].form
        for at in range(count, 0, -1):
            if words[at - 1].head > at:
                adopt(&phrases[words[at - 1].head], &phrases[at])
        for at in range(1, count + 1):
            if 0 < words[at - 1].head < at:
                adopt(&phrases[words[at - 1].head], &phrases[at])
        for at in range(count, 0, -1):
            head = words[at - 1].head
            sibling = next_sibling[at] = first_child[head]
            first_child[head] = at
            if sibling and (sibling < head) == (at < head):
                later_bare_tags[at] = later_bare_tags[sibling]
                if not phrases[sibling].marker:
                    later_bare_tags[at] |= 1 << phrases[sibling].tag
        for at in range(1, count + 1):
            head = words[at - 1].head
            if not head:
                words[at - 1].relation = ROOT if opens_text else PARATAXIS
                continue
            arc = Arc(
                &phrases[at], &phrases[head], &phrases[words[head - 1].head], &phrases[next_sibling[at]],
                &outside, &outside, core[head], last_relation[head], later_bare_tags[at],
            )
            if at > 1:
                arc.before = &words[at - 2]
            if at < count:
                arc.after = &words[at]
            last_relation[head] = self.choose(&arc, gold[at - 1] if gold != NULL else -1)
            words[at - 1].relation = last_relation[head]
            core[head] |= CORE & 1ULL << last_relation[head]
        # A subject is labelled before the agent that shows it to be passive.
        for at in range(count):
            if words[at].relation == NSUBJ and core[words[at].head] >> OBL_AGENT & 1:
                words[at].relation = NSUBJ_PASS

    cdef void run(self, Words batch) noexcept nogil:
        cdef size_t sentence
        for sentence in range(batch.sentence_starts.size() - 1):
            self.walk(batch, sentence, NULL)

    def learn(self, Words batch not None, sentences, const uint8_t[::1] gold not None):
        """Make one pass over `sentences`, given each word's relation."""
        cdef vector[int32_t] order = batch.chosen(sentences)
        cdef int sentence
        if gold.shape[0] != len(batch):
            raise ValueError("gold must have a relation per word")
        with nogil:
            for sentence in order:
                self.walk(batch, sentence, &gold[batch.sentence_starts[sentence]])
