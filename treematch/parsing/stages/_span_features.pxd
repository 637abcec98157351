# What the phrase parser looks at when it decides what to do with the span that it has just finished.

from libc.stdint cimport uint32_t

from ._linear cimport Features, WeightTable
from ._phrase cimport bucket
from ._spans cimport NOWHERE, Node, Span, holds

cdef struct View:
    const Node* nodes
    const Span* span  # the finished one
    const Span* parent  # the innermost unfinished phrase, which ends where `span` starts
    const Span* grandparent
    const Span* whole  # `parent` with `span` as its last child


cdef inline int place_of(int at, const View* view) noexcept nogil:
    """Tell where a word lies among the phrases in view."""
    if at == NOWHERE:
        return 0
    if at >= view.span.end:
        return 1 + (at == view.nodes[view.span.end].opens)
    if holds(view.span, at):
        return 3 + (at == view.span.head)
    if holds(view.parent, at):
        return 5 + (at == view.parent.head)
    if holds(view.grandparent, at):
        return 7 + (at == view.grandparent.head)
    return 9


cdef inline uint32_t arc_of(const Node* node, const View* view) noexcept nogil:
    return 16 * node.relation + place_of(node.head, view)


cdef inline void describe_structure(Features* features, WeightTable table, const View* view) noexcept nogil:
    """These features read tags, relations and punctuation, and no other word."""
    cdef const Span* span = view.span
    cdef const Span* parent = view.parent
    cdef const Span* whole = view.whole
    cdef const Node* nodes = view.nodes
    cdef const Node* head = &nodes[span.head]
    cdef const Node* parent_head = &nodes[parent.head]
    cdef const Node* last = &nodes[span.end - 1]
    cdef const Node* after = &nodes[span.end]
    cdef const Node* coming = &nodes[after.opens]  # the head of the largest subtree that starts next
    cdef uint32_t own = span.symbol, above = parent.symbol, both = 64 * above + own
    cdef uint32_t rule = 64 * both + parent.last_child, outer = view.grandparent.symbol
    cdef uint32_t arc = arc_of(head, view), parent_arc = arc_of(parent_head, view), next_arc = arc_of(coming, view)
    cdef uint32_t missing = 64 * span.missing_left + span.missing_right
    features.start(table, 0)
    features.add(both)
    features.add(rule, parent.child_before_last)
    features.add(rule, parent.first_child, min(parent.children, 3))
    features.add(both, outer, view.grandparent.last_child)
    features.add(both, span.first_child, span.last_child, min(span.children, 3))
    features.add(own, span.child_before_last, span.last_child, span.wrappings)
    features.add(own, head.fine_tag, arc)
    features.add(both, arc)
    features.add(rule, arc, parent.last_relation)
    features.add(own, missing)
    features.add(own, arc, span.missing_left)
    features.add(own, arc, span.missing_right)
    features.add(both, head.tag, missing, span.loose)
    features.add(own, next_arc)
    features.add(both, next_arc)
    features.add(both, arc, next_arc)
    features.add(both, outer, next_arc)
    features.add(rule, next_arc, coming.tag)
    features.add(own, head.fine_tag, next_arc, coming.fine_tag)
    features.add(own, next_arc, after.fine_tag, after.relation)
    features.add(both, parent_arc, arc)
    features.add(both, parent_arc, next_arc)
    features.add(above, whole.missing_left, whole.missing_right, whole.loose)
    features.add(both, whole.missing_right, after.fine_tag)
    features.add(above, outer, arc_of(&nodes[whole.head], view), whole.missing_right)
    features.add(both, after.fine_tag)
    features.add(rule, after.fine_tag)
    features.add(own, head.fine_tag, after.fine_tag, nodes[span.end + 1].fine_tag)
    features.add(own, after.tag, nodes[span.end + 1].tag, nodes[span.end + 2].tag)
    features.add(both, head.fine_tag, parent_head.fine_tag)
    features.add(own, nodes[span.first - 1].fine_tag, nodes[span.first].fine_tag, after.fine_tag)
    features.add(above, nodes[whole.first].fine_tag, last.fine_tag, after.fine_tag)
    features.add(own, bucket(span.end - span.first), after.fine_tag)
    features.add(own, head.tag, head.dependents)
    features.add(own, arc, nodes[head.head].fine_tag, nodes[head.head].relation)
    features.add(own, arc, nodes[head.head].dependents)
    features.add(own, next_arc, coming.dependents)
    features.add(both, arc_of(&nodes[last.closes], view), next_arc)
    features.add(both, next_arc, bucket(coming.last - coming.first), nodes[coming.last + 1].fine_tag)


cdef inline void describe_words(Features* features, WeightTable table, const View* view) noexcept nogil:
    cdef const Span* span = view.span
    cdef const Span* parent = view.parent
    cdef const Node* nodes = view.nodes
    cdef const Node* head = &nodes[span.head]
    cdef const Node* parent_head = &nodes[parent.head]
    cdef const Node* parent_first = &nodes[parent.first]
    cdef const Node* before = &nodes[span.first - 1]
    cdef const Node* first = &nodes[span.first]
    cdef const Node* last = &nodes[span.end - 1]
    cdef const Node* after = &nodes[span.end]
    cdef const Node* second = &nodes[span.end + 1]
    cdef const Node* coming = &nodes[after.opens]
    cdef uint32_t own = span.symbol, above = parent.symbol, both = 64 * above + own
    cdef uint32_t outer = view.grandparent.symbol
    features.start(table, 1)
    features.add(own, head.form)
    features.add(both, head.form)
    features.add(own, head.narrow)
    features.add(own, head.form, after.treebank_tag)
    features.add(own, head.form, after.form)
    features.add(own, head.narrow, after.form)
    features.add(own, head.ending, head.treebank_tag)
    features.add(own, first.form)
    features.add(both, last.form)
    features.add(own, before.form, head.treebank_tag)
    features.add(own, after.form)
    features.add(both, after.form)
    features.add(both, outer, after.form)
    features.add(own, after.form, place_of(coming.head, view))
    features.add(own, after.narrow, head.treebank_tag)
    features.add(own, after.form, second.treebank_tag)
    features.add(own, after.treebank_tag, second.form)
    features.add(own, after.form, coming.broad)
    features.add(both, parent_first.form)
    features.add(both, parent_head.form, head.treebank_tag)
    features.add(above, parent_head.form, after.form)
    features.add(above, parent_head.narrow, after.form)
    features.add(above, nodes[view.grandparent.head].form, after.form)
    features.add(both, parent_first.form, after.treebank_tag)
    features.add(both, head.treebank_tag)
    features.add(both, parent.last_child, last.treebank_tag, after.treebank_tag)
    features.add(own, head.treebank_tag, head.fine_tag, head.relation)
    features.add(own, before.treebank_tag, first.treebank_tag, after.treebank_tag)
    features.add(own, last.treebank_tag, after.treebank_tag, second.treebank_tag)
    features.add(own, after.treebank_tag, second.treebank_tag, nodes[span.end + 2].treebank_tag)
    features.add(both, outer, parent_first.treebank_tag, after.treebank_tag)
    features.add(both, head.treebank_tag, coming.treebank_tag, after.treebank_tag)
    features.add(own, last.shape, after.shape, second.shape, after.tag)
    features.add(own, head.broad, after.broad)
