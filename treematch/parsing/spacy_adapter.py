"""Other parsers' annotations in UD's terms.

spaCy's English models follow ClearNLP, where prepositions and copulas are heads. In UD they depend on
their object and predicate.
"""

from ..trees import Tree
from .labels import RELATION_IDS, TAG_IDS, UPOS, relation_id

_RENAMED = {
    "acomp": "xcomp",
    "agent": "obl:agent",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "meta": "dep",
    "neg": "advmod",
    "npadvmod": "obl:unmarked",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "pcomp": "advcl",
    "pobj": "obl",
    "poss": "nmod:poss",
    "preconj": "cc",
    "predet": "det",
    "prep": "obl",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
}
_NOMINALS = {"NOUN", "PROPN", "PRON", "NUM", "SYM"}
_BE = {"be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m", "’s", "’re", "’m"}


class _Arcs:
    """Heads that count from 0, with -1 for the root, and the dependents of each word."""

    def __init__(self, heads: list[int], relations: list[str]) -> None:
        self.heads, self.relations = heads, relations
        self.dependents: list[set[int]] = [set() for _ in range(len(heads) + 1)]
        for word, head in enumerate(heads):
            self.dependents[head].add(word)

    def first(self, head: int, *relations: str) -> int | None:
        return min((word for word in self.dependents[head] if self.relations[word] in relations), default=None)

    def move(self, word: int, head: int, relation: str | None = None) -> None:
        self.dependents[self.heads[word]].remove(word)
        self.dependents[head].add(word)
        self.heads[word] = head
        self.relations[word] = relation or self.relations[word]

    def demote(self, word: int, heir: int, relation: str) -> None:
        """Put a dependent in the place of `word`, over it and its other dependents."""
        self.move(heir, self.heads[word], self.relations[word])
        for other in list(self.dependents[word]):
            self.move(other, heir)
        self.move(word, heir, relation)


def _promote_objects(arcs: _Arcs, tags: list[str]) -> None:
    for word in range(len(tags)):
        heir = arcs.first(word, "pobj", "pcomp")
        if heir is None:
            continue
        clausal = arcs.relations[heir] == "pcomp" and tags[heir] in ("VERB", "AUX")
        arcs.demote(word, heir, "mark" if clausal else "case")
        if arcs.relations[heir] == "dative":
            arcs.relations[heir] = "obl"
        elif arcs.relations[heir] == "prep" and arcs.heads[heir] >= 0:
            if tags[arcs.heads[heir]] in _NOMINALS:
                arcs.relations[heir] = "acl" if clausal else "nmod"
            elif clausal:
                arcs.relations[heir] = "advcl"


def _promote_predicates(arcs: _Arcs, words: tuple[str, ...]) -> None:
    for word, form in enumerate(words):
        if form.lower() not in _BE or arcs.first(word, "expl") is not None:
            continue
        heir = arcs.first(word, "acomp", "attr")
        heir = arcs.first(word, "prep") if heir is None else heir
        if heir is not None:
            arcs.demote(word, heir, "cop")


def _flatten_conjuncts(arcs: _Arcs) -> None:
    """Hang a conjunction from the conjunct after it, and every conjunct from the first."""
    for word, relation in enumerate(arcs.relations):
        head = arcs.heads[word]
        if relation == "cc" and head >= 0:
            later = [other for other in arcs.dependents[head] if other > word and arcs.relations[other] == "conj"]
            if later:
                arcs.move(word, min(later))
        elif relation == "conj" and head >= 0 and arcs.relations[head] == "conj" and arcs.heads[head] >= 0:
            arcs.move(word, arcs.heads[head])


def _from_clear(arcs: _Arcs, words: tuple[str, ...], tags: list[str]) -> None:
    _promote_objects(arcs, tags)
    _promote_predicates(arcs, words)
    _flatten_conjuncts(arcs)
    for word, relation in enumerate(arcs.relations):
        head = arcs.heads[word]
        if relation == "aux" and words[word].lower() == "to":
            arcs.relations[word] = "mark"
        elif relation == "attr" and head >= 0 and arcs.first(head, "expl") is not None:
            arcs.relations[word] = "nsubj"
        else:
            arcs.relations[word] = _RENAMED.get(relation, relation)


def universal_columns(
    tree: Tree, our_tags: list[int], our_heads: list[int], our_relations: list[int]
) -> tuple[list[int], list[int], list[int]]:
    """Return a tree's tags, heads and relations, numbered, with one root; ours fill in what it lacks."""
    tags = our_tags
    # Penn tags share SYM with UPOS, so it is all of them or none.
    if tree.tags and all(tag in TAG_IDS or tag in ("_", "SPACE") for tag in tree.tags):
        tags = [TAG_IDS.get(tag, ours) for tag, ours in zip(tree.tags, our_tags, strict=True)]
    if tree.heads is None:
        return tags, our_heads, our_relations

    names = [name.lower() for name in tree.relations or "_" * len(tags)]
    arcs = _Arcs([head - 1 for head in tree.heads], names)
    if tree.relations and ("ROOT" in tree.relations or not _RENAMED.keys().isdisjoint(names)):
        _from_clear(arcs, tree.words or (), [UPOS[tag] for tag in tags])
    root, *later_roots = sorted(arcs.dependents[-1])
    for word in later_roots:
        arcs.move(word, root, "parataxis")
    relations = [ours if name == "_" else relation_id(name) for name, ours in zip(names, our_relations, strict=True)]
    relations = [RELATION_IDS["dep"] if number == RELATION_IDS["root"] else number for number in relations]
    relations[root] = RELATION_IDS["root"]
    return tags, [head + 1 for head in arcs.heads], relations
