"""Phrase structure from a dependency parse, by rule: each word grows phrases outwards, a layer at a time."""

from collections import defaultdict
from enum import IntEnum

from treematch import Tree
from treematch.trees.brackets import Phrases


class Layer(IntEnum):
    BASE = 0
    MODIFIED = 1
    PREPOSITION = 2
    PREDICATE = 3
    AUXILIARY = 4
    CLAUSE = 5
    SUBORDINATE = 6
    COORDINATED = 7
    OUTSIDE = 8  # left for the phrase above


_BASE_LABELS = {"VERB": "VP", "AUX": "VP", "ADJ": "ADJP", "ADV": "ADVP", "INTJ": "INTJ", "ADP": "PP"}
_LAYER_LABELS = {Layer.PREPOSITION: "PP", Layer.PREDICATE: "VP", Layer.AUXILIARY: "VP", Layer.SUBORDINATE: "SBAR"}
_SUBJECTS = {"nsubj", "csubj", "expl"}
_CLAUSES = {"root", "ccomp", "advcl", "acl", "csubj", "parataxis"}
_NEVER_PHRASES = {"det", "case", "mark", "aux", "cop", "cc", "punct", "fixed", "flat", "goeswith"}
_NO_PHRASES_BEFORE_THE_HEAD = {"compound", "nummod", "amod", "nmod:poss"}
_OF_THE_BASE = {"det", "fixed", "flat", "goeswith", "compound", "nummod"}


class _Conversion:
    """Words count from 0. A phrase is numbered when it is made, so it comes after its children."""

    def __init__(self, tree: Tree, flat_clauses: bool) -> None:
        self.tags, self.subtypes, self.flat_clauses = tree.tags, tree.relations, flat_clauses
        self.relations = [relation.partition(":")[0] for relation in tree.relations]
        self.heads = [head - 1 for head in tree.heads]
        self.dependents: defaultdict[int, list[int]] = defaultdict(list)
        for word, head in enumerate(self.heads):
            self.dependents[head].append(word)
        self.parents, self.labels = [-1] * len(self.tags), list(self.tags)
        self.nodes: dict[int, list[int]] = {}  # what each word's subtree has become

    def has(self, word: int, *relations: str) -> bool:
        return any(self.relations[dependent] in relations for dependent in self.dependents[word])

    def is_verb(self, word: int) -> bool:
        return self.tags[word] in ("VERB", "AUX")

    def is_clause(self, word: int) -> bool:
        if self.has(word, "cop", *_SUBJECTS):
            return True
        if self.flat_clauses:
            return self.is_verb(word) and self.relations[word] in {"conj", *_CLAUSES}
        return self.is_verb(word) and self.relations[word] in {"xcomp", *_CLAUSES} and not self.is_reduced(word)

    def is_reduced(self, word: int) -> bool:
        return self.subtypes[word] == "acl" and not self.has(word, "mark")

    def is_relative_word(self, word: int) -> bool:
        head = self.heads[word]
        if self.flat_clauses or head < word or self.subtypes[head] != "acl:relcl":
            return False
        first = next((other for other in self.dependents[head] if self.relations[other] != "punct"), None)
        return word == first and self.tags[word] in ("PRON", "ADV")

    def conjunct_layer(self, word: int, head: int) -> Layer:
        if self.has(word, *_SUBJECTS) or (self.flat_clauses and self.is_clause(word)):
            return Layer.COORDINATED
        if self.is_verb(word):
            return Layer.AUXILIARY if self.has(word, "aux") else Layer.MODIFIED
        return Layer.COORDINATED if self.has(word, "case") and not self.is_clause(head) else Layer.MODIFIED

    def layer(self, word: int, head: int) -> Layer | None:
        """Return None for a mark, which goes with what lies beyond it."""
        relation, is_before, in_clause = self.relations[word], word < head, self.is_clause(head)
        verbal = Layer.CLAUSE if self.flat_clauses and in_clause else Layer.BASE
        if relation == "punct":
            return None
        if self.is_relative_word(word):
            return Layer.SUBORDINATE
        if relation == "cc":
            return Layer.OUTSIDE if self.relations[head] == "conj" else Layer.CLAUSE if in_clause else Layer.MODIFIED
        if relation == "conj":
            return self.conjunct_layer(word, head)
        if relation == "mark":
            return Layer.AUXILIARY if self.tags[word] == "PART" and not self.flat_clauses else Layer.SUBORDINATE
        if relation == "case":
            return Layer.PREPOSITION if self.tags[word] != "PART" else Layer.BASE
        if relation in ("aux", "cop"):
            return verbal if self.flat_clauses else Layer.AUXILIARY if relation == "aux" else Layer.PREDICATE
        if relation in _SUBJECTS:
            return Layer.CLAUSE
        if relation in _OF_THE_BASE or (is_before and self.subtypes[word] in _NO_PHRASES_BEFORE_THE_HEAD):
            return Layer.BASE
        if self.is_verb(head):
            return verbal if not is_before else Layer.CLAUSE if in_clause else Layer.BASE
        if in_clause and relation not in ("nmod", "amod", "acl", "appos"):
            return Layer.CLAUSE if is_before or self.flat_clauses else Layer.PREDICATE
        return Layer.BASE if is_before or self.tags[head] in ("ADJ", "ADV") else Layer.MODIFIED

    def layers(self, head: int, inwards: list[int]) -> dict[int, Layer]:
        """Return the layers of one side's dependents. None lies in a higher layer than one further out."""
        is_top = self.heads[head] < 0
        highest, found = Layer.OUTSIDE, {}
        for word in inwards:
            wanted = self.layer(word, head)
            highest = found[word] = highest if wanted is None else min(highest, wanted)
        outermost = max([Layer.CLAUSE * self.is_clause(head), *(at for at in found.values() if at < Layer.OUTSIDE)])
        return {word: Layer(min(layer, outermost)) if is_top else layer for word, layer in found.items()}

    def phrase(self, label: str, children: list[int]) -> list[int]:
        for child in children:
            self.parents[child] = len(self.parents)
        self.parents.append(-1)
        self.labels.append(label)
        return [len(self.parents) - 1]

    def is_phrase(self, word: int) -> bool:
        if self.heads[word] < 0:
            return True
        if self.tags[word] == "PART" or self.relations[word] in _NEVER_PHRASES:
            return False
        return (
            word > self.heads[word] or self.subtypes[word] not in _NO_PHRASES_BEFORE_THE_HEAD or self.has(word, "case")
        )

    def grow(self, head: int) -> None:
        before = [word for word in self.dependents[head] if word < head]
        after = self.dependents[head][len(before) :]
        layers = self.layers(head, before) | self.layers(head, after[::-1])
        label, nodes = _BASE_LABELS.get(self.tags[head], "NP"), [head]
        if self.subtypes[head] == "compound:prt":
            label = "PRT"
        if self.is_relative_word(head):
            label = "WH" + label
        always = {Layer.BASE: True, Layer.CLAUSE: self.is_clause(head)}
        always[Layer.SUBORDINATE] = self.subtypes[head] in ("acl:relcl", "ccomp") and head > self.heads[head]
        for layer in Layer:
            left = [node for word in before if layers[word] == layer for node in self.nodes[word]]
            right = [node for word in after if layers[word] == layer for node in self.nodes[word]]
            while (
                layer == Layer.AUXILIARY and len(left) > 1 and self.labels[left[-1]] == "AUX" and self.is_phrase(head)
            ):
                nodes = self.phrase("VP", [left.pop(), *nodes])
            nodes = [*left, *nodes, *right]
            if (left or right or always.get(layer)) and layer != Layer.OUTSIDE and self.is_phrase(head):
                label = "S" if layer == Layer.CLAUSE else _LAYER_LABELS.get(layer, label)
                nodes = self.phrase(label, nodes)
        self.nodes[head] = nodes


def phrases_by_rule(tree: Tree, flat_clauses: bool) -> Phrases:
    """Convert a parse with one root and no crossing arcs. With `flat_clauses` a verb's objects and adjuncts are
    its subject's siblings, which suits a free word order; without, they lie in its VP.
    """
    conversion = _Conversion(tree, flat_clauses)
    downwards = list(conversion.dependents[-1])
    for word in downwards:
        downwards += conversion.dependents[word]
    for word in reversed(downwards):
        conversion.grow(word)
    return Phrases(conversion.parents, list(tree.words), conversion.labels)
