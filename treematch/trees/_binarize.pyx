"""Dependency heads, or phrases, to a binary tree over consecutive words, in linear time."""

from collections import namedtuple

import numpy as np

Binarized = namedtuple("Binarized", "parents word_in_cycle")


cdef int32_t join(int32_t* parts, int32_t count, int32_t* parents, int32_t* made) noexcept nogil:
    """Join neighbours round by round, and return the node on top."""
    cdef int32_t at
    while count > 1:
        for at in range(count // 2):
            parents[parts[2 * at]] = parents[parts[2 * at + 1]] = made[0]
            parts[at] = made[0]
            made[0] += 1
        if count % 2:
            parts[count // 2] = parts[count - 1]
        count = (count + 1) // 2
    return parts[0]


cdef int binarize_heads(
    const int32_t* heads, int32_t words, vector[int32_t]& memory, int32_t* parents
) except -1 nogil:
    # Index 0 stands for a head above all roots, so that word k has index k.
    cdef size_t size = words + 1
    memory.assign(8 * size, 0)
    cdef int32_t* waiting = memory.data()
    cdef int32_t* order = waiting + size
    cdef int32_t* descendants = order + size
    cdef int32_t* rank = descendants + size
    cdef int32_t* left_edge = rank + size
    cdef int32_t* right_edge = left_edge + size
    cdef int32_t* loose_phrase = right_edge + size
    cdef int32_t* parts = loose_phrase + size
    cdef int32_t word, head, at, count, step, done = 0, made = words
    cdef int32_t* edge
    cdef int32_t two[2]

    for word in range(words):
        waiting[heads[word]] += 1
    for at in range(1, words + 1):
        word = at
        while word and waiting[word] == 0:
            waiting[word] = -1
            order[done] = word
            done += 1
            head = heads[word - 1]
            descendants[head] += descendants[word] + 1
            waiting[head] -= 1
            word = head
    if done < words:
        for word in range(1, words + 1):
            if waiting[word] > 0:
                return word

    # Depth-first ranks tell in one comparison whether a word descends from another.
    waiting[0] = 1
    for at in range(words - 1, -1, -1):
        word = order[at]
        head = heads[word - 1]
        rank[word] = waiting[head]
        waiting[head] += descendants[word] + 1
        waiting[word] = rank[word] + 1

    # A head's phrase is the longest run of its descendants around it. A dependent that a crossing arc
    # cuts off is left for the nearest ancestor whose run reaches it.
    order[words] = 0
    for at in range(words + 1):
        head = order[at]
        two[0] = head - 1
        for step in range(1, -2, -2):
            edge = right_edge if step > 0 else left_edge
            edge[head] = head
            count = 0
            word = head + step
            while 1 <= word <= words and rank[head] < rank[word] <= rank[head] + descendants[head]:
                if loose_phrase[word] >= 0:
                    parts[count] = loose_phrase[word]
                    loose_phrase[word] = -1
                    count += 1
                edge[head] = edge[word]
                word = edge[word] + step
            if count:
                # A side's dependents are joined before they meet the head, which so stays near the top.
                two[1] = join(parts, count, parents, &made)
                two[0] = join(two, 2, parents, &made) if head else two[1]
        loose_phrase[head] = two[0]
    parents[2 * words - 2] = -1
    return 0


def binarize(const int32_t[::1] heads):
    """Return the parents, and 0 or the number of a word in a cycle."""
    cdef vector[int32_t] memory
    parents = np.empty(2 * heads.shape[0] - 1, dtype=np.int32)
    cdef int32_t[::1] view = parents
    return Binarized(parents, binarize_heads(&heads[0], heads.shape[0], memory, &view[0]))


cdef bint join_phrases(const int32_t[::1] old, int32_t words, int32_t* parents, int32_t* new_node) noexcept nogil:
    """Tell whether `old` is a tree in which every phrase comes after its children."""
    cdef int32_t node, word, at, count = old.shape[0], made = words
    cdef vector[int32_t] starts, filled, parts
    starts.assign(count + 1, 0)
    for node in range(count - 1):
        if not max(node + 1, words) <= old[node] < count:
            return False
        starts[old[node] + 1] += 1
    for node in range(words, count):
        if not starts[node + 1]:
            return False
        starts[node + 1] += starts[node]
    # Each node is listed under its parent when its first word is reached, which puts children in order.
    filled.assign(count, 0)
    parts.assign(count, 0)
    for word in range(words):
        node = word
        while node < count - 1:
            parts[starts[old[node]] + filled[old[node]]] = node
            node = old[node]
            filled[node] += 1
            if filled[node] > 1:
                break
        new_node[word] = word
    for node in range(words, count):
        for at in range(starts[node], starts[node + 1]):
            parts[at] = new_node[parts[at]]
        new_node[node] = join(&parts[starts[node]], filled[node], parents, &made)
    parents[2 * words - 2] = -1
    return True


def binarize_phrases(const int32_t[::1] old not None, int32_t words):
    """Return the new parents, and for each old node the new one over the same words."""
    if not 0 < words <= old.shape[0] or old[old.shape[0] - 1] != -1:
        raise ValueError("a tree needs words, and its root last")
    parents, new_nodes = np.empty(2 * words - 1, dtype=np.int32), np.empty(old.shape[0], dtype=np.int32)
    cdef int32_t[::1] parent_view = parents, node_view = new_nodes
    if not join_phrases(old, words, &parent_view[0], &node_view[0]):
        raise ValueError("a tree must have its words first, and each phrase after its children")
    return parents, new_nodes
