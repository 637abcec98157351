"""The twin of alignment/_matches.pyx and _links.pxd: what the two matches compare, and which words they link.

Links are a dict that leads from each linked word, of either text, to its partner.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from plain_analysis import either
from plain_hashes import relation_signs, role_signs, tag_signs
from plain_numbers import exceeds, single, unit, unit_sum

from treematch import Tree

BLOCK = 32
SIGNS = BLOCK - 3
TEXT_START, TEXT_END = np.eye(BLOCK)[:2]


class PhrasePair(NamedTuple):
    left: list
    right: list
    distance: float

    @property
    def width(self):
        return len(self.left) + len(self.right)


def carries_meaning(word):
    return word.has("CONTENT", "NOMINAL")


def folded(vector):
    return unit(np.bincount(np.arange(len(vector)) % BLOCK, vector, minlength=BLOCK))


def role_leaves(text, meanings, blend):
    """Return for each word its meaning, governor, neighbours, role and position, end to end."""
    contexts = {word: folded(meanings[word]) for word in text}

    def leaf(word):
        governor = word.slot.governor if word.has("CONTENT") else word.head
        tag = tag_signs("NOUN" if word.tag in ("PROPN", "PRON") else word.tag, SIGNS)
        role = role_signs(word.slot.role, SIGNS) if carries_meaning(word) else relation_signs(word.relation, SIGNS)
        angle = 3.1416 * (word.at + 0.5) / len(text)
        parts = [
            meanings[word],
            blend.governor * contexts.get(governor, TEXT_START),
            blend.neighbours * contexts.get(word.before, TEXT_START),
            blend.neighbours * contexts.get(word.after, TEXT_END),
            blend.role * np.add(tag, role) / np.sqrt(2 * SIGNS),
            [blend.position * np.cos(angle), blend.position * np.sin(angle)],
            [0],  # only phrases have this one
        ]
        return unit(np.concatenate(parts))

    return {word: leaf(word) for word in text}


def summed_tree(text, leaves, weights, phrase_mark=None):
    """Return the text's binary tree, in which a phrase has the weighted unit sum of its words."""
    tree = Tree.from_heads([word.form for word in text], [word.head.at + 1 if word.head else 0 for word in text])
    phrases = [list(tree.leaves(node)) for node in range(len(text), tree.n_nodes)]
    leaves, weights = np.array(leaves), np.array(weights)
    vectors = np.array([*leaves, *(unit_sum(weights[words], leaves[words]) for words in phrases)])
    if phrase_mark is not None:
        vectors[len(text) :, -1] = phrase_mark
    return Tree(tree.parents, vectors)


def plain_tree(text):
    return summed_tree(text, [word.form_vector.direction for word in text], [word.form_vector.rarity for word in text])


def role_tree(text, leaves, blend, is_left):
    weights = [word.weight + blend.least_weight for word in text]
    return summed_tree(text, [leaves[word] for word in text], weights, -blend.phrase if is_left else blend.phrase)


def phrase_pairs(texts, trees, node_pairs):
    def paired(nodes):
        words = ([text[at] for at in tree.leaves(node)] for text, tree, node in zip(texts, trees, nodes, strict=True))
        return PhrasePair(*words, np.linalg.norm(trees[0].vectors[nodes[0]] - trees[1].vectors[nodes[1]]))

    return [paired(nodes) for nodes in node_pairs]


def leaf_distance(leaves, one, other):
    return np.linalg.norm(leaves[one] - leaves[other])


def link(links, one, other):
    links[one], links[other] = other, one


def unlink(links, word):
    if word in links:
        del links[links.pop(word)]


def are_linked(links, one, other):
    """Either may be None, as the head of a root is."""
    return other is not None and links.get(one) is other


def linked_or_absent(links, one, other):
    return are_linked(links, one, other) or one is other is None


def link_nearest(links, distances):
    """Link the pairs of words that are both free, nearest first."""
    while free := {words: distances[words] for words in distances if links.keys().isdisjoint(words)}:
        nearest = min(free, key=free.get)
        rivals = [words for words in free if words != nearest and set(words) & set(nearest)]
        assert all(exceeds(free[words], free[nearest]) for words in rivals)  # a near tie is too close to call
        link(links, *nearest)


def match_links(pairs, leaves, likeness, blend, thresholds):
    """Link words within the paired phrases, and then give words that moved their twins back."""
    links, sure = {}, single(thresholds.sure)
    for pair in pairs:
        limit = blend.gap if pair.width == 2 else blend.inside
        distances = {words: leaf_distance(leaves, *words) for words in product(pair.left, pair.right)}
        link_nearest(links, {words: found for words, found in distances.items() if exceeds(limit, found)})

    def is_unsettled(word):
        enough = max(sure - thresholds.settled_slack, likeness.best[word] - thresholds.settled_margin)
        return carries_meaning(word) and not (word in links and likeness[word, links[word]].sameness >= enough)

    twins = {
        words: leaf_distance(leaves, *words) - thresholds.sameness_over_distance * likeness[words].sameness
        for words in product(filter(is_unsettled, likeness.left), filter(is_unsettled, likeness.right))
        if likeness[words].sameness >= sure
    }
    for word in set().union(*twins):
        unlink(links, word)
    link_nearest(links, twins)
    return links


def shown_links(links, likeness, coverage, thresholds):
    """Return the pairs of words that users see."""
    sure = single(thresholds.sure)

    def support(one, other):
        return (
            linked_or_absent(links, one.before, other.before)
            + are_linked(links, one.after, other.after)
            + are_linked(links, one.head, other.head)
        )

    def answers_too(word, other):
        return word not in links and coverage[word] >= sure and likeness.nearest[word] is other

    def is_shown(one, other):
        is_sure = likeness[one, other].sameness >= sure
        if are_linked(links, one, other):
            of_a_kind = (one.tag == "PUNCT") == (other.tag == "PUNCT")
            return is_sure or (of_a_kind and (either("CONTENT", one, other) or support(one, other)))
        fills_a_hole = one not in links and other not in links and one.tag == other.tag and support(one, other) >= 2
        return fills_a_hole or (is_sure and (answers_too(one, other) or answers_too(other, one)))

    return [words for words in product(likeness.left, likeness.right) if is_shown(*words)]
