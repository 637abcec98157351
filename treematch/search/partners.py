"""For clustering: the order in which texts become representatives, and the texts that pass against each."""

import numpy as np
from numpy.typing import NDArray

from .collection import Pool
from .copies import Indices
from .links import Candidates, Options
from .neighbors import ranks

Chances = NDArray[np.float64]

_FIRST_DEEPEST = 24  # only representatives are searched further, so the work stays linear with many near copies
_JUDGE_FIRST_UP_TO = 5_000  # candidates
_NEAR_COPY = 0.9  # a cosine
_PAIRS_AHEAD = 1024


class _Graph:
    """Pairs of texts, listed under both of theirs. `pairs` has each entry's position among those that were given."""

    def __init__(self, left: Indices, right: Indices, count: int) -> None:
        keys, firsts = np.unique(np.r_[left * count + right, right * count + left], return_index=True)
        self.tails, self.heads = np.divmod(keys, count)
        self.pairs = np.tile(np.arange(len(left)), 2)[firsts]
        self._starts = np.searchsorted(self.tails, np.arange(count + 1)).tolist()

    def of(self, text: int) -> tuple[Indices, Indices]:
        """Return the texts that are paired with one, and the positions of those pairs."""
        own = slice(self._starts[text], self._starts[text + 1])
        return self.heads[own], self.pairs[own]

    def reach(self, counts: Indices) -> NDArray[np.number]:
        """Count the rows of each text, and of those that it is paired with."""
        return counts + np.bincount(self.tails, counts[self.heads] * (self.tails != self.heads), len(counts))


def _largest_first(texts: Indices, reach: NDArray[np.number]) -> list[int]:
    return texts[np.argsort(-reach[texts], kind="stable")].tolist()


def _unsettled(waiting: Indices, settled: Indices) -> Indices:
    is_open = waiting > 0
    is_open[settled] = False
    return np.flatnonzero(is_open)


class JudgedPartners:
    """Judges every candidate first, so the texts with the most partners lead."""

    def __init__(self, pool: Pool, options: Options, depth: int, first: Candidates | None) -> None:
        self._linker, self._depth, counts = pool.linker, depth, pool.copies.counts
        left, right, verdicts, cut = pool.linker.links(depth, first)
        self._graph = graph = _Graph(left, right, len(counts))
        self._chances, self._unfinished = options.chances(verdicts), set(cut.tolist())
        reach = graph.reach(counts)
        if options.accept == "similar":  # here most lists are full, so their length tells little
            margins = self._chances[graph.pairs] - options.threshold
            reach = np.bincount(graph.tails, counts[graph.heads] * margins, len(counts))
        self.order = _largest_first(pool.texts, reach)

    def of(self, place: int, waiting: Indices) -> tuple[Indices, Chances]:
        """Return the partners of the text at a place in `order`. `waiting` counts each text's rows without a group."""
        text = self.order[place]
        linked, pairs = self._graph.of(text)
        if text not in self._unfinished:
            return linked, self._chances[pairs]
        more, chances = self._linker.all_partners(text, _unsettled(waiting, linked), self._depth)
        return np.r_[linked, more], np.r_[self._chances[pairs], chances]


class LazyPartners:
    """Judges only a representative against texts that have no group yet. The texts with the most candidates lead."""

    def __init__(self, pool: Pool, options: Options, first: Candidates) -> None:
        self._linker, self._threshold, self._depth = pool.linker, options.threshold, first.depth
        hits, counts = first.hits, pool.copies.counts
        count, repeated = len(counts), pool.texts[counts[pool.texts] > 1]
        left, right = (np.r_[side[first.hopeful], repeated] for side in (hits.queries, hits.targets))
        keys = np.unique(np.minimum(left, right) * count + np.maximum(left, right))
        self._left, self._right = np.divmod(keys, count)
        self._graph = _Graph(self._left, self._right, count)
        self._chances = np.full(len(keys), np.nan)  # until a pair is judged
        self.order = _largest_first(pool.texts, self._graph.reach(counts))
        self._judged_up_to = 0  # a place in `order`
        self._representatives: set[int] = set()
        # The hopeful texts in the far half of each full list.
        places = ranks(hits.queries)
        is_full = np.isin(hits.queries, hits.queries[places == first.depth - 1])
        is_far = first.hopeful & is_full & (places >= first.depth // 2)
        self._far: dict[int, list[int]] = {}
        for query, target in zip(hits.queries[is_far].tolist(), hits.targets[is_far].tolist(), strict=True):
            self._far.setdefault(query, []).append(target)

    def _open_pairs(self, text: int, waiting: Indices) -> tuple[Indices, Indices]:
        linked, pairs = self._graph.of(text)
        is_open = (waiting[linked] > 0) & np.isnan(self._chances[pairs])
        return linked[is_open], pairs[is_open]

    def _pairs_ahead(self, place: int, waiting: Indices) -> Indices:
        """The model is quicker in batches, so guess the next representatives. A wrong guess changes no result."""
        linked, pairs = self._open_pairs(self.order[place], waiting)
        may_join, wanted = set(linked.tolist()), pairs.tolist()
        self._judged_up_to = max(self._judged_up_to, place + 1)
        while self._judged_up_to < len(self.order) and len(wanted) < _PAIRS_AHEAD:
            text = self.order[self._judged_up_to]
            self._judged_up_to += 1
            if waiting[text] and text not in may_join:
                linked, pairs = self._open_pairs(text, waiting)
                may_join.update(linked.tolist())
                wanted += pairs.tolist()
        return np.unique(wanted)

    def of(self, place: int, waiting: Indices) -> tuple[Indices, Chances]:
        """Return the partners of the text at a place in `order`. `waiting` counts each text's rows without a group."""
        text = self.order[place]
        if len(self._open_pairs(text, waiting)[1]):
            pairs = self._pairs_ahead(place, waiting)
            self._chances[pairs] = self._linker.chances(self._left[pairs], self._right[pairs])
        linked, pairs = self._graph.of(text)
        is_accepted = (waiting[linked] > 0) & (self._chances[pairs] >= self._threshold)
        partners, chances = linked[is_accepted], self._chances[pairs[is_accepted]]
        self._representatives.add(text)
        # A member of another group was not judged, and may have been a partner.
        far = [other for other in self._far.get(text, ()) if other not in self._representatives]
        if any(other in partners or not waiting[other] for other in far):
            more, more_chances = self._linker.all_partners(text, _unsettled(waiting, linked), self._depth)
            return np.r_[partners, more], np.r_[chances, more_chances]
        return partners, chances


def _are_many_near_copies(first: Candidates) -> bool:
    cosines = first.hits.cosines[first.hopeful]
    return len(cosines) > _JUDGE_FIRST_UP_TO and bool(np.median(cosines) > _NEAR_COPY)


def partners_in(pool: Pool, options: Options) -> JudgedPartners | LazyPartners:
    """Counting accepted partners picks better representatives, but near-copies have far too many to judge."""
    depth = min(options.neighbors, _FIRST_DEEPEST)
    first = pool.linker.first_candidates(depth)
    if first is not None and options.accept != "similar" and _are_many_near_copies(first):
        return LazyPartners(pool, options, first)
    return JudgedPartners(pool, options, depth, first)
