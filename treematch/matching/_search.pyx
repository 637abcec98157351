"""Branch and bound over the linear relaxation. docs/algorithm.md explains it."""

cimport cython
from libc.math cimport INFINITY, fabs
from libc.string cimport memcmp

from treematch.matching._shared cimport Problem
from treematch.matching._simplex cimport CAPPED, SOLVED, Basis
from treematch.matching._table cimport cost_of
from treematch.trees cimport Outline, packed_of

# What the float32 distances may be off by, and how near the best a branch must be to be dropped. Together
# they stay well inside the 1e-5 that `Match.optimal` promises.
cdef double TABLE_ERROR = 2e-6
cdef double GOOD_ENOUGH = 1e-6
cdef double WHOLE = 1e-6


cpdef int64_t default_cap(int64_t leaves) noexcept nogil:
    """Return the cap for two trees with so many leaves together: a few seconds' work at any size."""
    return max(125_000, min(2_000_000, 200_000_000 // leaves))


cdef int compare_trees(const Encoded* one, const Encoded* other) noexcept nogil:
    """Order trees, so that a search and its mirror image do the same arithmetic. 0 means identical."""
    cdef const Outline* first = &one.outline
    cdef const Outline* second = &other.outline
    cdef size_t size = sizeof(double) if one.is_double else sizeof(float)
    return (
        first.leaves - second.leaves
        or first.phrases - second.phrases
        or first.nodes - second.nodes
        or one.is_double - other.is_double
        or memcmp(first.parent, second.parent, first.phrases * sizeof(int32_t))
        or memcmp(first.member_start, second.member_start, first.phrases * sizeof(int32_t))
        or memcmp(first.members, second.members, first.nodes * sizeof(int32_t))
        or memcmp(one.vectors, other.vectors, first.nodes * one.dim * size)
    )


@cython.final
cdef class Search:
    def __cinit__(self):
        self._table = Table()
        self._simplex = Simplex(self._table)
        self._rounding = Rounding(self._table)

    cdef int run(self, const Encoded* left, const Encoded* right, double gap, int64_t cap) except -1 nogil:
        cdef int order = compare_trees(left, right)
        cdef int32_t leaf, node
        self.pairs.clear()
        if order == 0:
            for leaf in range(left.outline.leaves):
                node = left.outline.members[left.outline.member_start[leaf]]
                self.pairs.push_back(NodePair(node, node, 0))
            self.result = Result(0, 0, 0)
            return 0
        if order > 0:
            left, right = right, left
        self._table.problem.gap = gap
        self._table.fill(left, right)
        self._simplex.start(cap if cap >= 0 else default_cap(left.outline.leaves + right.outline.leaves))
        self._best_cost = INFINITY
        self._links.assign(1, Link(left.outline.phrases - 1, self._table.starts[1] + right.outline.phrases - 1))
        self._offer(self._links)
        return self._report(order > 0, self._branch_and_bound())

    cdef double _branch_and_bound(self) except? -1 nogil:
        """Search depth first, and return a bound on every match."""
        cdef double bound = INFINITY, margin
        cdef int64_t patience = 1000 + 50 * self._simplex.basis.rows, branched_at = -1
        cdef Branch branch
        cdef int32_t slot
        cdef int outcome
        self._open.clear()
        while True:
            # Finding the tie with the most pairs can be as hard as the problem itself, so it gets a budget.
            margin = self._table.problem.bonus / 2
            if self._simplex.iterations > patience:
                margin += GOOD_ENOUGH * (self._simplex.unit + self._best_cost)
            outcome = self._simplex.optimize(self._best_cost - margin)
            if outcome == CAPPED:
                break
            if outcome == SOLVED:
                self._measure_cover()
                # In exact arithmetic a branch forces a pivot, and a solution covers every leaf once.
                if self._simplex.iterations == branched_at or not self._covers_each_leaf():
                    self._simplex.start_over()
                    continue
                slot = self._branching_slot()
                if slot >= 0:
                    if self._simplex.iterations >= self._simplex.cap:
                        break
                    branch = Branch(slot, self._covered[slot] <= 0.5, self._simplex.certified_bound())
                    self._simplex.save(self._open.size())
                    self._open.push_back(branch)
                    self._simplex.narrow(slot, not branch.merged)
                    branched_at = self._simplex.iterations
                    continue
                self._offer_solution()
            bound = min(bound, self._simplex.certified_bound())
            while not self._open.empty() and self._open.back().bound >= self._best_cost - margin:
                bound = min(bound, self._open.back().bound)
                self._open.pop_back()
            if self._open.empty():
                return bound
            if self._simplex.iterations >= self._simplex.cap:
                break
            branch = self._open.back()
            self._open.pop_back()
            self._simplex.restore(self._open.size())
            self._simplex.narrow(branch.slot, branch.merged)

        bound = min(bound, self._simplex.certified_bound())
        for branch in self._open:
            bound = min(bound, branch.bound)
        self._offer_roundings()
        return bound

    cdef int _measure_cover(self) except -1 nogil:
        """Find for each phrase how much of it, or of phrases over it, the relaxation pairs."""
        cdef Basis* basis = &self._simplex.basis
        cdef int32_t* parents = self._table.parents
        cdef int32_t row, slot
        cdef double value
        self._covered.assign(self._table.problem.slots, 0)
        cdef double* covered = self._covered.data()
        for row in range(basis.rows):
            value = max(0, basis.values[row])
            covered[basis.firsts[row]] += value
            covered[basis.seconds[row]] += value
        for slot in range(self._table.problem.slots - 1, -1, -1):
            if parents[slot] >= 0:
                covered[slot] += covered[parents[slot]]
        return 0

    cdef bint _covers_each_leaf(self) noexcept nogil:
        cdef int32_t row, rows = self._simplex.basis.rows
        for row in range(rows):
            if not fabs(self._covered[self._simplex.leaves[row]] - 1) <= WHOLE * rows:
                return False
        return True

    cdef int32_t _branching_slot(self) noexcept nogil:
        """Return the phrase that the relaxation is least sure about, or -1 if its solution is a match."""
        cdef const Outline* outline
        cdef int32_t side, slot, best = -1
        cdef double doubt, most = 0
        for side in range(2):
            outline = &self._table.trees[side].outline
            for slot in range(self._table.starts[side] + outline.leaves, self._table.starts[side] + outline.phrases):
                doubt = 0.5 - fabs(self._covered[slot] - 0.5)
                if doubt > WHOLE * self._simplex.basis.rows:
                    doubt *= self._table.problem.widths[slot]
                    if doubt > most:
                        most, best = doubt, slot
        return best

    cdef int _offer_solution(self) except -1 nogil:
        cdef Basis* basis = &self._simplex.basis
        cdef int32_t row, second
        self._links.clear()
        for row in range(basis.rows):
            second = basis.seconds[row]
            if basis.values[row] > 0.5 and second != self._simplex.unpaired and second != self._simplex.artificial:
                self._links.push_back(Link(basis.firsts[row], second))
        return self._offer(self._links)

    cdef int _offer(self, vector[Link]& links) except -1 nogil:
        """Keep `links` if they are a match, and the best so far."""
        cdef Problem* problem = &self._table.problem
        cdef int32_t lefts = self._table.trees[0].outline.leaves, unpaired = self._simplex.basis.rows
        cdef int32_t side, phrase, first, leaf
        cdef const Outline* outline
        cdef double cost = 0
        cdef Link link
        self._seen.assign(unpaired, False)
        for link in links:
            cost += cost_of(problem, link.left, link.right) - problem.bonus
            for side in range(2):
                outline = &self._table.trees[side].outline
                phrase = link.right - problem.offset if side else link.left
                first = side * lefts + outline.first[phrase]
                unpaired -= outline.width[phrase]
                for leaf in range(first, first + outline.width[phrase]):
                    if self._seen[leaf]:
                        return 0
                    self._seen[leaf] = True
        if unpaired:
            cost += problem.gap * unpaired
        if cost < self._best_cost:
            self._best_cost = cost
            self._best = links
        return 0

    cdef int _offer_roundings(self) except -1 nogil:
        """Try the best pairing of the leaves, and of the phrases that the relaxation leans to."""
        self._measure_cover()
        self._offer_rounding(NULL)
        if self._simplex.iterations:
            self._offer_rounding(self._covered.data())
        return 0

    cdef int _offer_rounding(self, const double* covered) except -1 nogil:
        self._rounding.cut(covered)
        if not self._rounding.is_even():
            if self._table.problem.gap < INFINITY:
                self._rounding.assign()
                self._offer(self._rounding.links)
            self._rounding.even_out(self._simplex.nearest)
        self._rounding.assign()
        return self._offer(self._rounding.links)

    cdef int _report(self, bint mirrored, double bound) except -1 nogil:
        """Turn the best match into node pairs, and score it in float64."""
        cdef Problem* problem = &self._table.problem
        cdef double score = 0, distance, width, unpaired = self._simplex.basis.rows
        cdef int32_t nodes[2]
        cdef Link link
        for link in self._best:
            distance = self._table.closest_nodes(link.left, link.right, nodes)
            width = problem.widths[link.left] + problem.widths[link.right]
            score += distance * width
            unpaired -= width
            self.pairs.push_back(NodePair(nodes[mirrored], nodes[not mirrored], distance))
        if unpaired:
            score += problem.gap * unpaired
        self.result = Result(score, min(score, max(0, bound * (1 - TABLE_ERROR))), self._simplex.iterations)
        return 0


def search_all(list pairs, double gap, int64_t cap, match_type):
    """Return `match_type(trees, score, lower_bound, iterations, packed_pairs)` for each checked pair of Trees."""
    cdef Search search = Search()
    cdef vector[const Encoded*] trees
    cdef vector[Result] results
    cdef vector[NodePair] found
    cdef vector[size_t] ends = [0]
    cdef size_t at
    for left, right in pairs:
        trees.push_back(&packed_of(left).tree)
        trees.push_back(&packed_of(right).tree)
    with nogil:
        for at in range(trees.size() // 2):
            if 2 * at + 2 < trees.size():
                search._table.expect(trees[2 * at + 2], trees[2 * at + 3])
            search.run(trees[2 * at], trees[2 * at + 1], gap, cap)
            results.push_back(search.result)
            found.insert(found.end(), search.pairs.begin(), search.pairs.end())
            ends.push_back(found.size())
    found.reserve(1)  # so that there is an address even when nothing was paired
    cdef const char* packed = <const char*>found.data()
    return [
        match_type(
            pairs[at], results[at].score, results[at].lower_bound, results[at].iterations,
            packed[ends[at] * sizeof(NodePair) : ends[at + 1] * sizeof(NodePair)],
        )
        for at in range(results.size())
    ]


def all_searchable(list pairs, tree_type, int most_leaves, int most_nodes, double largest):
    cdef const Encoded* tree
    cdef Py_ssize_t dim
    for pair in pairs:
        if type(pair) is not tuple or len(<tuple>pair) != 2:
            return False
        dim = 0
        for side in <tuple>pair:
            if not isinstance(side, tree_type):
                return False
            tree = &packed_of(side).tree
            if not tree.vectors or tree.largest > largest or (dim and tree.dim != dim):
                return False
            if tree.outline.leaves > most_leaves or tree.outline.nodes > most_nodes:
                return False
            dim = tree.dim
    return True
