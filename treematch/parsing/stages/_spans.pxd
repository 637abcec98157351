# Runs of words, and how they lie in the dependency parse.

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from treematch.parsing.label_ids cimport PUNCT
from treematch.parsing.tokens cimport TAG_COUNT, Word

cdef enum:
    NOWHERE = -1
    NO_RELATION = 63
    FIRST_WORD_SYMBOL = 32  # below it, 0 is nothing and the rest are labels

# A word. Positions count from 0. Marks hang from the parse by convention alone, so they are nobody's dependents.
cdef struct Node:
    uint32_t form, ending, broad, narrow, shape, tag, fine_tag, treebank_tag, relation
    int head, depth
    int first_dependent, next_sibling
    uint64_t dependents  # a bit for each of their relations
    int first, last  # of its subtree
    int opens, closes  # the highest word whose subtree starts here (for a mark, at the next word), or ends here

# A word, a phrase, or the children that an unfinished phrase has so far.
cdef struct Span:
    int first, end
    int head  # the word that is highest in the dependency parse
    int loose  # how many children hang from none of their neighbours
    int wrappings  # how many phrases of one child lie on top of each other here
    uint32_t symbol  # 1 + its label, or FIRST_WORD_SYMBOL + a word's tag
    uint32_t children, first_child, last_child, child_before_last  # their number, and symbols
    uint32_t last_relation  # of the last child's head
    uint32_t missing_left, missing_right  # the relation of the head's nearest dependent beyond each end


cdef inline Node no_node() noexcept nogil:
    return Node(
        1, 1, 255, 255, 255, TAG_COUNT, 255, 255, NO_RELATION, NOWHERE, 0, NOWHERE, NOWHERE, 0, NOWHERE, NOWHERE,
        NOWHERE, NOWHERE,
    )


cdef inline void read_nodes(const Word* words, const uint8_t* treebank_tags, int count, Node* nodes) noexcept nogil:
    """Fill in `nodes` from -1 to `count` + 2; those beyond the sentence stand for no word."""
    cdef const Word* word
    cdef Node* node
    cdef int at, above
    for at in range(-1, count + 3):
        nodes[at] = no_node()
    for at in range(count):
        word, node = &words[at], &nodes[at]
        node.form, node.ending, node.shape = word.form, word.ending, word.shape
        node.broad, node.narrow = word.entry.broad, word.entry.narrow
        node.tag, node.relation, node.head = word.tag, word.relation, word.head - 1
        # Which mark it is says as much as another word's tag.
        node.fine_tag = word.form if word.tag == PUNCT else word.fine_tag
        node.treebank_tag = treebank_tags[at]
        node.first = node.last = at
    for at in range(count - 1, -1, -1):
        node = &nodes[at]
        if node.tag == PUNCT:
            node.depth = count + 1
            continue
        above = node.head
        if above != NOWHERE:
            node.next_sibling = nodes[above].first_dependent
            nodes[above].first_dependent = at
            nodes[above].dependents |= 1ULL << node.relation
        while above != NOWHERE and node.depth < count:  # the second test ends a cycle
            nodes[above].first = min(nodes[above].first, at)
            nodes[above].last = max(nodes[above].last, at)
            node.depth += 1
            above = nodes[above].head
    for at in range(count):
        node = &nodes[at]
        if node.tag != PUNCT:
            if nodes[node.first].opens == NOWHERE or node.depth < nodes[nodes[node.first].opens].depth:
                nodes[node.first].opens = at
            if nodes[node.last].closes == NOWHERE or node.depth < nodes[nodes[node.last].closes].depth:
                nodes[node.last].closes = at
    for at in range(count):
        if nodes[at].tag == PUNCT:
            nodes[at].closes = nodes[at - 1].closes
        if nodes[count - 1 - at].tag == PUNCT:
            nodes[count - 1 - at].opens = nodes[count - at].opens


cdef inline void find_missing(Span* span, const Node* nodes) noexcept nogil:
    cdef int dependent = nodes[span.head].first_dependent
    span.missing_left = NO_RELATION
    while dependent != NOWHERE and dependent < span.end:
        if dependent < span.first:
            span.missing_left = nodes[dependent].relation
        dependent = nodes[dependent].next_sibling
    span.missing_right = nodes[dependent].relation


cdef inline Span no_span() noexcept nogil:
    return Span(NOWHERE, NOWHERE, NOWHERE, 0, 0, 0, 0, 0, 0, 0, NO_RELATION, NO_RELATION, NO_RELATION)


cdef inline Span word_span(int at, const Node* nodes) noexcept nogil:
    cdef Span span = Span(at, at + 1, at, 1, 0, FIRST_WORD_SYMBOL + nodes[at].tag, 0, 0, 0, 0, NO_RELATION, 0, 0)
    find_missing(&span, nodes)
    return span


cdef inline Span phrase_over(const Span* child, int label, const Node* nodes) noexcept nogil:
    cdef Span span = child[0]
    span.symbol, span.children, span.wrappings = 1 + label, 1, child.wrappings + 1
    span.first_child = span.last_child = child.symbol
    span.child_before_last, span.last_relation = 0, nodes[child.head].relation
    return span


cdef inline bint holds(const Span* span, int at) noexcept nogil:
    return span.first <= at < span.end


cdef inline Span extended(const Span* phrase, const Span* child, const Node* nodes) noexcept nogil:
    cdef Span span = phrase[0]
    cdef const Node* old = &nodes[phrase.head]
    cdef const Node* new = &nodes[child.head]
    span.end, span.wrappings, span.children = child.end, 0, phrase.children + 1
    span.child_before_last, span.last_child, span.last_relation = phrase.last_child, child.symbol, new.relation
    if new.depth < old.depth:
        span.head = child.head
    if holds(child, old.head):
        span.loose = child.loose
    elif not holds(phrase, new.head) and new.tag != PUNCT:
        span.loose = min(phrase.loose + 1, 3)
    find_missing(&span, nodes)
    return span
