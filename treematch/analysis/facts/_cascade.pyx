"""Applies rules in stages. Each stage goes through the text once, and replaces the longest match at each place."""

cimport cython
from libc.math cimport isnan
from libcpp.algorithm cimport stable_sort

from treematch._base.flat_map cimport clear_for, put, value_of
from treematch.analysis._lexicon cimport hash_of, mixed
from treematch.analysis.facts._expressions cimport *
from treematch.analysis.facts._items cimport NO_TAG, WORD, Item, as_field
from treematch.analysis._fact_records cimport FIELD_COUNT, WEAK, Values

cdef enum:
    MOST_STAGES = 64
    MOST_STEPS = 32
    MOST_PIECES = 5
    SIGN_BITS = 128
    MOST_CATEGORIES = 1024

# How far a pattern has got. The variables hold items, or -1.
cdef struct Progress:
    int32_t variables[MOST_VARIABLES]
    int32_t taken       # the last item
    int32_t stage, steps
    int32_t rule
    bint has_finished


def literal_field(str literal not None):
    """Return what a rule reads as the `form` of an item that is spelled so."""
    return as_field(hash_of(literal))


cdef inline uint64_t edge_key(int test, uint64_t value) noexcept nogil:
    return value << 4 | test


cdef inline uint64_t from_node(uint64_t key, uint64_t node) noexcept nogil:
    return mixed(key, node << 32)  # above the keys of categories and tags, which are small


cdef inline uint64_t extended(uint64_t state, Items text, const Item* item) noexcept nogil:
    cdef int32_t piece, at
    for piece in range(item.first, item.last + 1):
        for at in range(text.items[piece].size):
            state = mixed(state, text.items[piece].letters[at])
    return state


cdef int32_t written_word(Items text, int32_t at, uint64_t* hash) noexcept nogil:
    """Join an item to the pieces after it, in case a word was cut that should not have been. Return the last."""
    cdef int pieces = 1
    hash[0] = text.items[at].hash
    while hash[0] and text.items[at].next >= 0 and text.items[text.items[at].next].continues:
        at, pieces = text.items[at].next, pieces + 1
        hash[0] = extended(hash[0], text, &text.items[at]) if text.items[at].hash and pieces <= MOST_PIECES else 0
    return at


cdef bint comes_first(const Edge& one, const Edge& other) noexcept nogil:
    return one.source < other.source or (one.source == other.source and one.key < other.key)


cdef inline uint64_t literal_sign(uint64_t hash) noexcept nogil:
    return 1ULL << (hash >> 58) if hash else 0


cdef inline int class_bit(int test, uint64_t value) noexcept nogil:
    """The last is for what any item passes."""
    if test == HAS_CATEGORY:
        return value % 44
    return 44 + value % 18 if test == HAS_TAG else 62 if test == IN_CAPITALS else 63


cdef inline uint64_t class_sign(int test, uint64_t value) noexcept nogil:
    return 1ULL << class_bit(test, value)


cdef inline void add_signs(Signs* signs, const Signs* more) noexcept nogil:
    signs.literals |= more.literals
    signs.classes |= more.classes


cdef inline bint overlap(const Signs* one, const Signs* other) noexcept nogil:
    return (one.literals & other.literals | one.classes & other.classes) != 0


cdef void prepare(Cascade cascade, Items text, int32_t at) noexcept nogil:
    """Work out once what every pattern will ask of an item. The item after it must be prepared."""
    cdef int bit
    cdef Item* item = &text.items[at]
    item.last_piece = written_word(text, at, &item.joined)
    if item.last_piece == at:
        item.joined = 0
    item.signs = Signs(
        literal_sign(item.hash) | literal_sign(item.joined),
        class_sign(ANY, 0) | class_sign(HAS_CATEGORY, item.category) | class_sign(HAS_TAG, item.tag),
    )
    item.stages = (
        (value_of(cascade.stages_by_literal, item.hash) if item.hash else 0)
        | (value_of(cascade.stages_by_literal, item.joined) if item.joined else 0)
    )
    if item.category == WORD and item.size < 32 and item.capitals == (1U << item.size) - 1:
        item.signs.classes |= class_sign(IN_CAPITALS, 0)
        item.stages |= cascade.stages_by_capitals
    if item.next < 0:
        return
    # Many patterns start with any word, but few go on with the item after it.
    cdef const Item* second = &text.items[item.next]
    cdef const uint64_t* by_category = &cascade.stages_by_pair[SIGN_BITS * class_bit(HAS_CATEGORY, item.category)]
    cdef const uint64_t* by_tag = &cascade.stages_by_pair[SIGN_BITS * class_bit(HAS_TAG, item.tag)]
    cdef int bits[6]
    bits[:] = [
        second.hash >> 58, (second.joined or second.hash) >> 58, 64 + class_bit(HAS_CATEGORY, second.category),
        64 + class_bit(HAS_TAG, second.tag), 64 + class_bit(ANY, 0),
        64 + class_bit(IN_CAPITALS if second.capitals else ANY, 0),
    ]
    for bit in bits:
        item.stages |= by_category[bit] | by_tag[bit]


cdef void follow(
    Cascade cascade, Items text, int32_t node, int test, uint64_t value, int32_t first, int32_t last,
    const Progress* before, Progress* best,
) noexcept nogil:
    """Take the items from `first` to `last` along each edge that fits. If `last` is -1, take none."""
    cdef uint64_t key = edge_key(test, value)
    cdef uint32_t found = value_of(cascade.first_edges, from_node(key, node)), end = cascade.nodes[node].end_of_edges
    if not found:
        return
    found -= 1
    cdef int32_t coming = text.items[last].next if last >= 0 else first
    cdef Signs signs = text.items[coming].signs if coming >= 0 else Signs(0, class_sign(ANY, 0))
    cdef const Edge* edge
    cdef Progress progress
    while found < end and cascade.edges[found].key == key:
        edge = &cascade.edges[found]
        if overlap(&edge.next, &signs):
            progress = before[0]
            progress.steps += 1
            if last >= 0:
                progress.taken = last
                if not progress.has_finished:
                    progress.variables[<int>LAST] = last
                if edge.variable >= 0:
                    progress.variables[edge.variable] = first
            elif test == BEGIN:
                progress.variables[<int>FIRST], progress.variables[<int>LAST] = first, -1
            elif test == FINISH:
                progress.has_finished = True
            advance(cascade, text, edge.target, coming, &progress, best)
        found += 1


cdef void consider(Cascade cascade, Items text, int32_t rule, Progress* progress, Progress* best) noexcept nogil:
    """Keep a match if it is the longest so far, or as long and of an earlier rule."""
    cdef int32_t* variables = progress.variables
    cdef int32_t reach = text.items[progress.taken].last, condition = cascade.rules[rule].condition
    if variables[<int>LAST] < 0:
        return
    if variables[<int>FIRST] == variables[<int>LAST] and text.items[variables[<int>LAST]].made_in == progress.stage:
        return
    if best.rule >= 0:
        if reach < text.items[best.taken].last or (reach == text.items[best.taken].last and rule >= best.rule):
            return
    variables[<int>BEFORE] = text.items[variables[<int>FIRST]].previous
    variables[<int>AFTER] = text.items[variables[<int>LAST]].next
    variables[<int>WHOLE] = variables[<int>FIRST]
    if variables[<int>BEFORE] < 0 or variables[<int>AFTER] < 0:
        return  # the start and the end are context only
    if condition < 0 or is_true(evaluate(cascade.expressions.data(), condition, text, variables)):
        best[0] = progress[0]
        best.rule = rule


cdef void advance(
    Cascade cascade, Items text, int32_t node, int32_t at, Progress* progress, Progress* best
) noexcept nogil:
    """Try all ways on from a node, where `at` is the next item. It recurses on a pattern's length alone."""
    if cascade.nodes[node].rule >= 0 and progress.taken >= 0:
        consider(cascade, text, cascade.nodes[node].rule, progress, best)
    cdef uint32_t tests = cascade.nodes[node].tests
    if at < 0 or progress.steps >= MOST_STEPS or not tests:
        return
    cdef const Item* item = &text.items[at]
    cdef Signs signs = cascade.nodes[node].signs
    if signs.literals & literal_sign(item.hash):
        if tests >> LITERAL & 1:
            follow(cascade, text, node, LITERAL, item.hash, at, at, progress, best)
        if tests >> CASED & 1 and item.capitals:
            follow(cascade, text, node, CASED, mixed(item.hash, item.capitals), at, at, progress, best)
    if signs.literals & literal_sign(item.joined):
        follow(cascade, text, node, LITERAL, item.joined, at, item.last_piece, progress, best)
    if signs.classes & class_sign(HAS_CATEGORY, item.category):
        follow(cascade, text, node, HAS_CATEGORY, item.category, at, at, progress, best)
    if signs.classes & class_sign(HAS_TAG, item.tag):
        follow(cascade, text, node, HAS_TAG, item.tag, at, at, progress, best)
    if signs.classes & item.signs.classes & class_sign(IN_CAPITALS, 0):
        follow(cascade, text, node, IN_CAPITALS, 0, at, at, progress, best)
    if tests >> ANY & 1:
        follow(cascade, text, node, ANY, 0, at, at, progress, best)
    cdef int test
    for test in range(TOUCHING, FINISH + 1):
        if tests >> test & 1 and test != (APART if item.touches or item.continues else TOUCHING):
            follow(cascade, text, node, test, 0, at, -1, progress, best)


cdef inline int32_t next_start(const Item* items, int32_t at, int32_t stage) noexcept nogil:
    while at >= 0 and not items[at].stages >> stage & 1:
        at = items[at].next
    return at


cdef int32_t replace(Cascade cascade, Items text, const Progress* match, uint64_t* stages) except -1 nogil:
    """Put one item in place of those that matched, and return it. It has their fields, unless the rule sets others.

    `stages` gains those in which a pattern can now start.
    """
    cdef const Rule* rule = &cascade.rules[match.rule]
    cdef int32_t first = match.variables[<int>FIRST], last = match.variables[<int>LAST], at = first, field, step
    cdef Item item = text.items[first]
    cdef Values values = text.values[item.values]
    cdef bint is_piece, has_values = item.values != 0 or rule.assignments > 0
    while at != last:
        at = text.items[at].next
        item.counted = max(item.counted, text.items[at].counted)
        if text.items[at].values:
            has_values = True
            for field in range(FIELD_COUNT):
                if isnan(values.fields[field]):
                    values.fields[field] = text.values[text.items[at].values].fields[field]
    values.fields[<int>WEAK] = text.values[0].fields[<int>WEAK]
    for step in range(rule.first_assignment, rule.first_assignment + rule.assignments):
        values.fields[cascade.assignments[step].field] = evaluate(
            cascade.expressions.data(), cascade.assignments[step].expression, text, match.variables
        )
    if has_values:
        item.values = text.values.size()
        text.values.push_back(values)
    if rule.counted >= 0 and match.variables[rule.counted] >= 0:
        item.counted = text.items[match.variables[rule.counted]].word
    if first != last:
        # The pieces of one written word stay a literal, which a later rule may read in another way.
        if written_word(text, first, &item.hash) != last:
            item.hash = 0
        item.tag = NO_TAG
    item.category, item.last, item.next = rule.category, text.items[last].last, text.items[last].next
    item.made_in = match.stage
    at = text.items.size()
    text.items.push_back(item)
    text.items[item.previous].next = text.items[item.next].previous = at
    prepare(cascade, text, at)
    stages[0] |= text.items[at].stages
    first = at
    while text.items[first].previous >= 0:  # the pieces of its word before it, and the item before those, lead here
        is_piece, first = text.items[first].continues, text.items[first].previous
        prepare(cascade, text, first)
        stages[0] |= text.items[first].stages
        if not is_piece:
            break
    return at


@cython.final
cdef class Cascade:
    """Threads may share one, once it is built."""

    def __cinit__(self, int32_t stages):
        if not 0 <= stages <= MOST_STAGES:
            raise ValueError(f"there can be at most {MOST_STAGES} stages")
        self.stages = stages
        self.nodes.assign(stages, Node(Signs(0, 0), 0, 0, -1))
        self._starting_literals = {}
        self.finish()

    def add_node(self):
        self.nodes.push_back(Node(Signs(0, 0), 0, 0, -1))
        return self.nodes.size() - 1

    def add_edge(self, size_t source, size_t target, Test test, value=0, int32_t variable=-1):
        """`value` is a literal in its normal form, a (literal, capitals), a category or a tag."""
        cdef uint64_t literal = 0, code
        cdef bint starts_stage = source < <size_t>self.stages
        if max(source, target) >= self.nodes.size() or not LITERAL <= test <= FINISH:
            raise ValueError("there is no such node or test")
        if not -1 <= variable < MOST_VARIABLES or 0 <= variable <= WHOLE:
            raise ValueError(f"a rule can name at most {MOST_VARIABLES - WHOLE - 1} items")
        if starts_stage and test > IN_CAPITALS:
            raise ValueError("a pattern must start with a word, a category or a tag")
        if test in (LITERAL, CASED):
            literal = hash_of(value if test == LITERAL else value[0])
            code = literal if test == LITERAL else mixed(literal, value[1])
        else:
            code = value
        if starts_stage and test == IN_CAPITALS:
            self.stages_by_capitals |= 1ULL << source
        elif starts_stage and test <= CASED:
            self._starting_literals[literal] = self._starting_literals.get(literal, 0) | 1ULL << source
        self.edges.push_back(
            Edge(edge_key(test, code), Signs(0, 0), source, target, variable, test, class_bit(test, code))
        )
        self.nodes[source].signs.literals |= literal_sign(literal)
        if test in (HAS_CATEGORY, HAS_TAG, IN_CAPITALS, ANY):
            self.nodes[source].signs.classes |= class_sign(test, code)
        self.nodes[source].tests |= 1U << test

    def add_expression(self, Operation operation, int32_t left=0, int32_t right=0, double constant=0):
        cdef int32_t lefts = self.expressions.size(), rights = lefts
        if operation <= LETTER:
            lefts, rights = MOST_VARIABLES, FIELD_COUNT
        if not (0 <= left < lefts and 0 <= right < rights and (operation != LETTER or abs(constant) < 1000)):
            raise ValueError("an operand is out of range")
        self.expressions.push_back(Expression(constant, left, right, operation))
        return self.expressions.size() - 1

    def add_rule(self, ends, size_t category, assignments, int32_t condition, int32_t counted):
        """`ends` are the nodes where its pattern has matched, and `assignments` are pairs of field and expression."""
        cdef Rule rule = Rule(condition, counted, self.assignments.size(), 0, category)
        cdef size_t node, field, expression
        if category >= MOST_CATEGORIES:
            raise ValueError("there are too many categories")
        if condition >= <int32_t>self.expressions.size() or counted >= MOST_VARIABLES:
            raise ValueError("there is no such expression or variable")
        for field, expression in assignments:
            if field >= FIELD_COUNT or expression >= self.expressions.size():
                raise ValueError("there is no such field or expression")
            self.assignments.push_back(Assignment(field, expression))
            rule.assignments += 1
        self.rules.push_back(rule)
        for node in ends:
            self.nodes.at(node).rule = self.rules.size() - 1

    def finish(self):
        """Make the tables for what was added. Until then no rule applies."""
        cdef size_t at, bit
        cdef Edge* edge
        for at in range(self.nodes.size()):
            if self.nodes[at].rule >= 0:
                self.nodes[at].signs.classes |= class_sign(ANY, 0)
        for _ in range(MOST_STEPS):  # signs pass back over the edges that take no item
            for at in range(self.edges.size()):
                edge = &self.edges[at]
                edge.next = self.nodes[edge.target].signs
                if edge.test > ANY:
                    add_signs(&self.nodes[edge.source].signs, &edge.next)
        self.stages_by_pair.assign(64 * SIGN_BITS, 0)
        for at in range(self.edges.size()):
            edge = &self.edges[at]
            if edge.source < self.stages and edge.test in (HAS_CATEGORY, HAS_TAG):
                for bit in range(SIGN_BITS):
                    if (edge.next.literals if bit < 64 else edge.next.classes) >> bit % 64 & 1:
                        self.stages_by_pair[SIGN_BITS * edge.class_bit + bit] |= 1ULL << edge.source
        stable_sort(self.edges.begin(), self.edges.end(), &comes_first)
        clear_for(self.first_edges, self.edges.size())
        for at in range(self.edges.size()):
            edge = &self.edges[at]
            if at == 0 or comes_first(self.edges[at - 1], edge[0]):
                put(self.first_edges, from_node(edge.key, edge.source), at + 1)
            self.nodes[edge.source].end_of_edges = at + 1
        clear_for(self.stages_by_literal, 2 * len(self._starting_literals))  # most words are not there, so leave room
        for literal, stages in self._starting_literals.items():
            put(self.stages_by_literal, literal, stages)

    cdef int rewrite(self, Items text) except -1 nogil:
        cdef int32_t stage, at, variable, made
        cdef Progress start, best
        cdef uint64_t stages = 0
        for variable in range(MOST_VARIABLES):
            start.variables[variable] = -1
        start.taken, start.steps, start.rule, start.has_finished = -1, 0, -1, False
        for at in range(<int32_t>text.items.size() - 1, -1, -1):
            prepare(self, text, at)
            stages |= text.items[at].stages
        for stage in range(self.stages):
            start.stage = stage
            at = 0 if stages >> stage & 1 else -1
            while at >= 0:
                at = next_start(text.items.data(), at, stage)
                if at < 0:
                    break
                best.rule, start.variables[<int>FIRST] = -1, at
                advance(self, text, stage, at, &start, &best)
                if best.rule < 0:
                    at = text.items[at].next
                    continue
                # Try the same place again: what was joined may be joined further, as the groups of 1,000,000 are.
                made = replace(self, text, &best, &stages)
                if at == best.variables[<int>FIRST]:
                    at = made
        return 0
