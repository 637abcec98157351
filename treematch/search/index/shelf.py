"""The texts of an index that one query may meet, as the numbers by which they are found and ranked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cwembed import storage

from ...judging.embedder import Vectors
from ...judging.judgements import Indices, Numbers
from ._scan import highest
from .byte_vectors import ByteVectors, in_bytes, with_room
from .postings import Postings, Segment
from .profiles import Profiles

ANY_GROUP = -1

_REMOVED = -1  # in place of a group
_GRID = 1024  # sums of whole numbers do not depend on the order of adding and removing
_TEXTS_FOR_A_MEAN = 5  # with this many, half of their mean is taken off
_TERMS_SHARE, _EMBEDDER_SHARE = 0.6, 3.0  # in choosing candidates, beside the cosine of our vectors
_SPARE_CANDIDATES, _NEAR = 5, 0.9  # judging takes most of a search's time, so these must have such a score


class Nearness(NamedTuple):
    """Of each candidate, in this collection."""

    cosine: Numbers  # to the query, without what all the texts have in common
    terms: Numbers  # the cosine of their terms, weighted by rarity
    crowding: Numbers  # how near it is to all the texts, and so to any query


def _moments(vectors: Vectors) -> Numbers:
    """Return the sums of products of all two columns, with a last column of ones."""
    whole = np.column_stack([np.rint(vectors * _GRID), np.ones(len(vectors))])
    return whole.T @ whole


class Shelf:
    """One thread may write while others read: rows are only appended, and they count once `_size` covers them."""

    def __init__(self) -> None:
        self._size = 0
        self.positions = np.zeros(0, np.int64)  # of each row, in the index; they rise
        self._groups = np.zeros(0, np.int32)
        self._shortness = np.zeros(0, np.float32)
        self._vectors, self._postings = ByteVectors(), Postings()
        self._moments: Numbers = np.zeros((1, 1))
        self.embeddings = np.zeros((0, 0), np.float32)
        self._embedded = ByteVectors()

    def _append(
        self, positions: Indices, groups: ArrayLike, sizes: NDArray[np.int64], embeddings: Vectors | None
    ) -> None:
        start, end = self._size, self._size + len(positions)
        self.positions, self._groups = with_room(self.positions, end), with_room(self._groups, end)
        self._shortness = with_room(self._shortness, end)
        self.positions[start:end], self._groups[start:end], self._shortness[start:end] = positions, groups, sizes**-0.5
        if embeddings is not None:
            self.embeddings = with_room(self.embeddings if start else embeddings[:0], end)
            self.embeddings[start:end] = embeddings
            self._embedded.append(*in_bytes(embeddings))
        self._size = end

    def add(self, positions: Indices, groups: Sequence[int], profiles: Profiles, embeddings: Vectors | None) -> None:
        rows = np.arange(self._size, self._size + len(positions), dtype=np.uint32)
        self._vectors.append(*in_bytes(profiles.vectors))
        self._postings.add(Segment.of(profiles.terms, np.repeat(rows, profiles.sizes)))
        self._moments = self._moments + _moments(profiles.vectors)
        self._append(positions, groups, profiles.sizes, embeddings)

    def rows_of(self, positions: Sequence[int]) -> Indices:
        return np.searchsorted(self.positions[: self._size], positions)

    def remove(self, positions: Sequence[int], profiles: Profiles) -> None:
        self._groups[self.rows_of(positions)] = _REMOVED
        self._postings.discount(profiles.terms)
        self._moments = self._moments - _moments(profiles.vectors)

    def candidates(self, query: Profiles, embedding: Vectors | None, group: int, count: int) -> list[int]:
        """Return the positions that are nearest by vector and by rare terms together; more than `count` if many are."""
        size = self._size
        if not size:
            return []
        scores = np.zeros(size, np.float32)
        squares = self._postings.weights(query.terms, int(self._moments[-1, -1])) ** 2
        # Nearly the cosine of the terms, if a text's are as rare as the query's.
        self._postings.add_shared(query.terms, squares * (_TERMS_SHARE * len(squares) ** 0.5 / squares.sum()), scores)
        scores *= self._shortness[:size]
        self._vectors.add_cosines(query.vectors[0], 1, scores)
        if embedding is not None:
            self._embedded.add_cosines(embedding, _EMBEDDER_SHARE, scores)
        rows = highest(scores, self._groups, group, min(count + _SPARE_CANDIDATES, size))
        return self.positions[rows[:count] + [row for row in rows[count:] if scores[row] >= _NEAR]].tolist()

    def nearness(self, query: Profiles, found: Profiles) -> Nearness:
        moments = self._moments
        texts = max(int(moments[-1, -1]), 1)
        centred = np.vstack([query.vectors, found.vectors]) - moments[-1, :-1] / (_GRID * (texts + _TEXTS_FOR_A_MEAN))
        lengths = np.maximum(np.sqrt((centred * centred).sum(axis=1)), 1e-9)
        spread = (found.vectors @ moments[:-1, :-1] * found.vectors).sum(axis=1) / (texts * _GRID**2)

        ours, theirs = (self._postings.weights(terms, texts) ** 2 for terms in (query.terms, found.terms))
        starts = found.sizes.cumsum() - found.sizes
        are_shared = query.terms.take(query.terms.searchsorted(found.terms), mode="clip") == found.terms
        shared, totals = (np.add.reduceat(squares, starts) for squares in (theirs * are_shared, theirs))
        return Nearness(
            centred[1:] @ centred[0] / (lengths[1:] * lengths[0]),
            shared / np.sqrt(totals * ours.sum()),
            np.sqrt(np.maximum(spread, 0)),
        )

    def to_arrays(self) -> storage.Arrays:
        """Nothing of a removed text is among them."""
        is_kept = self._groups[: self._size] != _REMOVED
        rows = np.flatnonzero(is_kept)
        vectors, scales = self._vectors.rows(rows)
        arrays: storage.Arrays = {
            "positions": self.positions[rows],
            "vectors": vectors,
            "scales": scales,
            "moments": self._moments,
        }
        arrays["sizes"] = np.rint(self._shortness[rows].astype(np.float64) ** -2).astype(np.int64)
        if len(self.embeddings):
            arrays["embeddings"] = self.embeddings[rows]
        return arrays | self._postings.of_rows(is_kept)._asdict()

    @classmethod
    def from_arrays(cls, arrays: storage.Arrays, groups: ArrayLike, embeddings: Vectors | None) -> "Shelf":
        shelf = cls()
        shelf._vectors.append(arrays["vectors"], arrays["scales"])
        shelf._postings.add(Segment(*(arrays[name] for name in Segment._fields)))
        shelf._moments = arrays["moments"]
        shelf._append(arrays["positions"], groups, arrays["sizes"], embeddings)
        return shelf
