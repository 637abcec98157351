"""The immutable Tree."""

import operator
from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cwembed.columns import plain_values

from . import adapters, brackets, conllu
from ._outline import Packed
from .binarize import balanced, binarize_heads, binarize_phrases

Offsets = tuple[tuple[int, int], ...]


class Annotations(NamedTuple):
    """All that a Tree knows beyond its shape, vectors and words."""

    heads: tuple[int, ...] | None = None
    tags: conllu.Column = None
    relations: conllu.Column = None
    lemmas: conllu.Column = None
    offsets: Offsets | None = None
    text: str | None = None  # what `offsets` point into
    labels: tuple[str | None, ...] | None = None  # per node, from brackets
    notes: conllu.Notes = conllu.Notes()
    phrases: brackets.Phrases | None = None  # as they were read or parsed, before binarisation


_NO_ANNOTATIONS = Annotations()


class Unread(Protocol):
    """A parse in compact form. Its tuples need the GIL and many callers read few, so they are made when asked for."""

    def words(self) -> tuple[str, ...]: ...
    def annotations(self) -> Annotations: ...


def _checked_parents(parents: ArrayLike) -> NDArray[np.int32]:
    given = np.asarray(parents)
    if given.ndim != 1 or not len(given) or given.dtype.kind not in "iu":
        raise ValueError(f"parents must be a non-empty list of integers, got {given.dtype} {given.shape}")
    if given.min() < -1 or given.max() >= len(given):
        node = np.flatnonzero((given < -1) | (given >= len(given)))[0]
        raise ValueError(f"the parent of node {node} is {given[node]}, out of range for {len(given)} nodes")
    if (roots := np.count_nonzero(given < 0)) != 1:
        raise ValueError(f"parents must have exactly one root (-1), found {roots}")
    return given.astype(np.int32)


def real_rows(values: ArrayLike, rows: int, name: str, per: str) -> NDArray[Any]:
    """Return a finite C-ordered copy with `rows` rows: float32 if it was given so, else float64."""
    try:
        given = np.asarray(plain_values(values))
        if given.dtype.kind not in "biufO":
            raise TypeError(f"got {given.dtype}")
        array = np.array(given, dtype=np.float32 if given.dtype == np.float32 else np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be rows of real numbers, all of one dimension ({error})") from None
    if array.ndim != 2 or len(array) != rows or not array.shape[1]:
        raise ValueError(f"{name} must have one row per {per}, shape ({rows}, dimension); got {array.shape}")
    if not np.isfinite(array).all():
        row = np.flatnonzero(~np.isfinite(array).all(axis=1))[0]
        raise ValueError(f"{name} must be finite, but row {row} holds NaN or infinity")
    return array


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.setflags(write=False)
    return array.view()  # a view of a read-only array cannot be made writeable or resized


def _strings(name: str, values: Iterable[str], count: int | None = None) -> tuple[str, ...]:
    if isinstance(values, str):
        raise ValueError(f"{name} must be a list of strings, not one string")
    column = tuple(plain_values(values))
    if count is not None and len(column) != count:
        raise ValueError(f"{name} must have one entry for each of {count} leaves, got {len(column)}")
    if not all(isinstance(value, str) for value in column):
        raise ValueError(f"{name} must all be strings")
    return column


class Tree:
    """An immutable rooted tree, with a vector on each node once encoded.

    `parents[i]` is the parent of node i, and -1 for the root. Leaves are the childless nodes; their
    positions 0, 1, … follow node number. `vectors` has a row per node and `words` an entry per leaf.
    """

    __slots__ = ("__weakref__", "_annotations", "_packed", "_parents", "_spans", "_vectors", "_words")

    def __init__(
        self, parents: ArrayLike, vectors: ArrayLike | None = None, words: Iterable[str] | None = None
    ) -> None:
        shape = _checked_parents(parents)
        rows = None if vectors is None else real_rows(vectors, len(shape), "vectors", "node")
        self._fill(Packed(shape, rows), rows, None, _NO_ANNOTATIONS)
        if words is not None:
            self._words: conllu.Column | Unread = _strings("words", words, self.n_leaves)

    def _fill(
        self,
        outlined: Packed,
        vectors: NDArray[Any] | None,
        words: conllu.Column | Unread,
        annotations: Annotations | Unread,
    ) -> None:
        self._packed = outlined
        self._vectors = None if vectors is None else _read_only(vectors)
        self._words = words
        self._annotations = annotations
        self._parents: NDArray[np.int32] | None = None
        self._spans: tuple[list[int], list[list[int]]] | None = None

    @classmethod
    def from_heads(
        cls,
        words: Iterable[str],
        heads: Iterable[int],
        *,
        tags: Iterable[str] | None = None,
        relations: Iterable[str] | None = None,
        lemmas: Iterable[str] | None = None,
    ) -> "Tree":
        """Binarise a dependency parse. Heads count from 1 and a root's is 0, as in CoNLL-U."""
        words = _strings("words", words)
        try:
            numbers = tuple(map(operator.index, plain_values(heads)))
        except TypeError as error:
            raise ValueError(f"heads must be integers ({error})") from None
        if len(numbers) != len(words):
            raise ValueError(f"there are {len(words)} words but {len(numbers)} heads")
        tags, relations, lemmas = (
            None if column is None else _strings(name, column, len(words))
            for name, column in (("tags", tags), ("relations", relations), ("lemmas", lemmas))
        )
        return from_sentence(conllu.Sentence(words, numbers, tags, relations, lemmas, conllu.Notes()))

    @classmethod
    def from_spacy(cls, doc: Any) -> "Tree":
        """Binarise a spaCy Doc or Span. One that was not parsed gets a balanced tree."""
        return from_sentence(*adapters.spacy_sentence(doc), text=doc.text)

    @classmethod
    def from_brackets(cls, text: str, *, binarize: bool = True) -> "Tree":
        """Read one Penn-style tree. Preterminals become tags, and traces are dropped."""
        if not isinstance(text, str):
            raise ValueError(f"expected brackets in a string, got {type(text).__name__}")
        found = list(brackets.parse(enumerate(text.removeprefix("\ufeff").splitlines(), 1)))
        if len(found) != 1:
            raise ValueError(f"expected one bracketed tree, found {len(found)}")
        return from_phrases(found[0], binarize)

    @classmethod
    def from_nltk(cls, tree: Any, *, binarize: bool = True) -> "Tree":
        """Convert an `nltk.Tree` as `from_brackets` would its text."""
        return from_phrases(adapters.nltk_phrases(tree), binarize)

    @property
    def parents(self) -> NDArray[np.int32]:
        if self._parents is None:
            self._parents = _read_only(self._packed.parents())
        return self._parents

    @property
    def vectors(self) -> NDArray[Any] | None:
        return self._vectors

    @property
    def words(self) -> tuple[str, ...] | None:
        words = self._words
        if words is not None and not isinstance(words, tuple):
            words = self._words = words.words()
        return words

    @property
    def heads(self) -> tuple[int, ...] | None:
        return annotations_of(self).heads

    @property
    def tags(self) -> tuple[str, ...] | None:
        return annotations_of(self).tags

    @property
    def relations(self) -> tuple[str, ...] | None:
        return annotations_of(self).relations

    @property
    def lemmas(self) -> tuple[str, ...] | None:
        return annotations_of(self).lemmas

    @property
    def offsets(self) -> Offsets | None:
        """Per word, its start and end in the text that was parsed."""
        return annotations_of(self).offsets

    @property
    def n_leaves(self) -> int:
        return self._packed.leaf_count

    @property
    def n_nodes(self) -> int:
        return self._packed.node_count

    def leaves(self, node: int) -> tuple[int, ...]:
        """Return the positions of the leaves under `node`, in rising order."""
        if not 0 <= node < self.n_nodes:
            raise ValueError(f"node {node} is out of range for a tree of {self.n_nodes} nodes")
        positions, spans = leaf_spans(self)
        start, end = spans[node]
        return tuple(sorted(positions[start:end]))

    def to_conllu(self) -> str:
        """Return a CoNLL-U sentence with its closing blank line. Missing columns are written `_`."""
        known = annotations_of(self)
        columns = known.heads, known.tags, known.relations, known.lemmas
        return conllu.write(conllu.Sentence(leaf_names(self), *columns, known.notes))

    def to_brackets(self) -> str:
        """Return the tree on one line. Nodes without a label are written `X`.

        A tree that was parsed for its constituency gives its labelled phrases, as they were before binarisation.
        """
        known = annotations_of(self)
        if known.phrases is not None and known.labels is None:
            return from_phrases(known.phrases, binarize=False).to_brackets()
        leaves = leaf_nodes(self).tolist()
        labels = list(known.labels or [None] * self.n_nodes)
        for node, tag in zip(leaves, self.tags or [None] * len(leaves), strict=True):
            labels[node] = None if tag == brackets.NO_TAG else tag
        children: list[list[int]] = [[] for _ in range(self.n_nodes + 1)]  # the last list gets the root
        parents, (_, spans) = self.parents.tolist(), leaf_spans(self)
        for node in sorted(range(self.n_nodes), key=spans.__getitem__):
            children[parents[node]].append(node)
        words = dict(zip(leaves, leaf_names(self), strict=True))
        return brackets.write(children, children[-1][0], words, labels)

    def __str__(self) -> str:
        return self.to_brackets()

    def __repr__(self) -> str:
        text = " ".join(self.words or ())
        shown = f" {text if len(text) <= 60 else text[:59] + '…'!r}" if text else ""
        encoded = "" if self._vectors is None else f", {self._vectors.shape[1]} dimensions"
        return f"<Tree{shown}: {self.n_leaves} leaves, {self.n_nodes} nodes{encoded}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Tree, (self.parents, self._vectors, self.words), annotations_of(self)

    def __setstate__(self, annotations: Annotations) -> None:
        self._annotations = annotations


def assemble(
    shape: NDArray[np.int32] | Packed,
    words: conllu.Column | Unread,
    annotations: Annotations | Unread = _NO_ANNOTATIONS,
    vectors: NDArray[Any] | None = None,
) -> Tree:
    """Make a Tree, without checks, from parts that this package made. `shape` has the parents, or holds `vectors`."""
    tree = Tree.__new__(Tree)
    tree._fill(shape if isinstance(shape, Packed) else Packed(shape, vectors), vectors, words, annotations)
    return tree


def annotations_of(tree: Tree) -> Annotations:
    known = tree._annotations
    if not isinstance(known, Annotations):
        known = tree._annotations = known.annotations()
    return known


def packed(tree: Tree) -> Packed:
    """Return the tree as kernels take it."""
    return tree._packed


def with_vectors(tree: Tree, vectors: NDArray[Any]) -> Tree:
    """Return `tree` with the finite, C-ordered `vectors` that an encoder made for it."""
    return assemble(Packed(tree._packed, vectors), tree._words, tree._annotations, vectors)


def from_sentence(sentence: conllu.Sentence, offsets: Offsets | None = None, text: str | None = None) -> Tree:
    words, heads, tags, relations, lemmas, notes = sentence
    parents = balanced(len(words)) if heads is None else binarize_heads(heads)
    return assemble(parents, words, Annotations(heads, tags, relations, lemmas, offsets, text, None, notes))


def from_phrases(phrases: brackets.Phrases, binarize: bool) -> Tree:
    parents, words = np.array(phrases.parents, dtype=np.int32), tuple(phrases.words)
    tags = tuple(phrases.labels[: len(words)])
    labels: list[str | None] = list(phrases.labels)
    if binarize:
        parents, new_node = binarize_phrases(parents, len(words))
        label_of = dict(zip(new_node.tolist(), phrases.labels, strict=True))
        labels = [label_of.get(node) for node in range(len(parents))]
    known_tags = tags if set(tags) != {brackets.NO_TAG} else None
    return assemble(parents, words, Annotations(tags=known_tags, labels=tuple(labels), phrases=phrases))


def leaf_nodes(tree: Tree) -> NDArray[np.int32]:
    """Return the node number of each leaf position."""
    return np.sort(tree._packed.spans().leaves)


def leaf_spans(tree: Tree) -> tuple[list[int], list[list[int]]]:
    """Return the leaf positions in depth-first order, and per node the start and end of its leaves there."""
    if tree._spans is None:
        nodes, spans = tree._packed.spans()
        tree._spans = np.argsort(np.argsort(nodes)).tolist(), spans.tolist()
    return tree._spans


def leaf_names(tree: Tree) -> tuple[str, ...]:
    """Return the words, or for a tree without any the leaves' positions."""
    return tree.words or tuple(map(str, range(tree.n_leaves)))
