"""Chooses which pairs of distinct texts the model sees, and keeps those that it accepts.

Each text starts with a short list of its nearest neighbours, of which the hopeless count as rejected.
Where the model accepts one from the far half of a full list, there may be more beyond it, so that text gets a
longer list.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..judging import LABELS, Embedder
from ..judging.embedder import Calibration, Vectors, blended, row_cosines
from .copies import Copies, Indices
from .distinct_texts import NO_VERDICTS, SIMILARITY, DistinctTexts, MixedTexts, Verdicts
from .inverted_file import InvertedFile
from .neighbors import Hits, NeighborSearch, joined, picked, ranks
from .screening import Gaps, Screen, widest_gap

EXACT_UP_TO = 100_000**2  # comparisons of vectors

_JUDGE_ALL_UP_TO = 50_000  # pairs; cheap enough to need no candidates
_FIRST_DEPTH = 6
_FIRST_CANDIDATES = 100_000  # a small collection can afford longer lists
_GROWTH = 4
_TEMPLATES_FROM = 20_000**2  # comparisons of vectors; with fewer, partitions take longer to make than they save
_TEMPLATE_SAMPLE = 256  # texts
_TEMPLATE_SHARE = 0.75  # of their neighbours, whose values clash with theirs
_PAIRS_AT_ONCE = 8192
_LEAST_COSINE = 0.6  # the bundled models call next to no pair below this a paraphrase
_LEAST_COSINE_OTHERWISE = 0.45
_BELOW_SIMILARITY = 0.25  # a cosine is seldom further below it
_MARGIN = 0.1
_ABOVE_A_VETO = 0.25  # a threshold that no pair with a sure difference reaches


class Options(NamedTuple):
    threshold: float
    accept: str
    neighbors: int
    exact: bool
    workers: int
    progress: bool
    own_model: bool
    across_languages: bool = False
    embedder: Embedder | None = None

    @property
    def field(self) -> str:
        """The name of what the threshold applies to."""
        return "similarity" if self.accept == "similar" else "probability"

    @property
    def least_cosine(self) -> float:
        if self.accept == "similar":
            return min(_LEAST_COSINE_OTHERWISE, self.threshold - _BELOW_SIMILARITY)
        is_unusual = self.own_model or self.across_languages or self.embedder or self.threshold < 0.5
        return _LEAST_COSINE_OTHERWISE if is_unusual or self.accept == "partial" else _LEAST_COSINE

    def screen(self, has_vetoes: bool) -> Screen:
        """The bars on coverage hold only for what they were measured on: the bundled models' paraphrases."""
        return Screen(
            by_values=has_vetoes and self.accept != "similar" and self.threshold >= _ABOVE_A_VETO,
            by_coverage=self.accept == "paraphrase" and self.threshold >= 0.5 and not self.own_model,
        )

    def chances(self, verdicts: Verdicts) -> NDArray[np.float64]:
        """Return what the threshold applies to."""
        if self.accept == "similar":
            return verdicts[:, SIMILARITY]
        chances = verdicts[:, LABELS.index("paraphrase")]
        if self.accept == "partial":
            return np.minimum(chances + verdicts[:, LABELS.index("partial")], 1)
        return chances


class Embeddings(NamedTuple):
    vectors: Vectors  # of each text
    calibration: Calibration


class Links(NamedTuple):
    """Accepted pairs of texts, a text with itself where it has copies; and the texts whose lists were cut short."""

    left: Indices
    right: Indices
    verdicts: Verdicts
    cut: Indices


class Candidates(NamedTuple):
    """Lists of up to `depth` hits, and which of the hits are worth judging."""

    hits: Hits
    hopeful: NDArray[np.bool_]
    depth: int


def _promising(hits: Hits, accepted: NDArray[np.bool_], depth: int) -> Indices:
    places = ranks(hits.queries)
    return np.intersect1d(hits.queries[places == depth - 1], hits.queries[accepted & (places >= depth // 2)])


class Linker:
    """`queries` and `targets` are the same texts within one collection, and have none in common across two."""

    def __init__(
        self,
        distinct: DistinctTexts | MixedTexts,
        embeddings: Embeddings | None,
        copies: Copies,
        queries: Indices,
        targets: Indices,
        options: Options,
        screen: Screen,
    ) -> None:
        self._texts, self._copies, self._options, self._screen = distinct, copies, options, screen
        self._queries, self._targets = queries, targets
        self._alone = queries is targets
        self._judge_all = len(queries) * len(targets) <= _JUDGE_ALL_UP_TO * (2 if self._alone else 1)
        self._embeddings, vectors = embeddings, distinct.vectors
        if embeddings is not None:
            vectors = np.hstack([vectors, embeddings.vectors]) * np.float32(0.5**0.5)
        self._search = NeighborSearch(vectors, copies, options.least_cosine, options.workers)
        self._count = len(copies.counts)
        self._widest_gap = 0.0  # until `first_candidates` has tried some
        self._judged = np.empty(0, np.int64)
        self._accepted = [np.empty(0, np.int64)]
        self._verdicts = [NO_VERDICTS]

    def _verdicts_on(self, left: Indices, right: Indices, progress: bool = False) -> Verdicts:
        verdicts = self._texts.verdicts(left, right, progress)
        if self._embeddings is not None and self._options.accept == "similar":
            vectors, calibration = self._embeddings
            for cut in (slice(start, start + _PAIRS_AT_ONCE) for start in range(0, len(left), _PAIRS_AT_ONCE)):
                theirs = calibration.scaled(row_cosines(vectors[left[cut]], vectors[right[cut]]))
                verdicts[cut, SIMILARITY] = blended(verdicts[cut, SIMILARITY], theirs)
        return verdicts

    def _judge(self, left: Indices, right: Indices) -> NDArray[np.bool_]:
        """Tell which pairs are accepted. No pair is judged twice, in either order."""
        keys = np.minimum(left, right) * self._count + np.maximum(left, right)
        new = np.setdiff1d(keys, self._judged)
        verdicts = self._verdicts_on(new // self._count, new % self._count, self._options.progress)
        accepted = self._options.chances(verdicts) >= self._options.threshold
        self._judged = np.concatenate([self._judged, new])
        self._accepted.append(new[accepted])
        self._verdicts.append(verdicts[accepted])
        return np.isin(keys, np.concatenate(self._accepted))

    def _may_approximate(self, most_exact: int) -> bool:
        copies = self._copies
        share = min(1, (2 * copies.within + 1) / (float(copies.latest.max()) - float(copies.earliest.min()) + 1))
        return not self._options.exact and share * len(self._queries) * len(self._targets) > most_exact

    @cached_property
    def _inverted_file(self) -> InvertedFile:
        return self._search.inverted_file(self._targets)

    def _gaps(self, hits: Hits) -> Gaps:
        if not any(self._screen):
            return np.zeros(len(hits.queries))
        return self._texts.gaps(hits.queries, hits.targets, self._screen)

    def _are_mostly_templates(self, queries: Indices, depth: int) -> bool:
        sample = queries[:: max(len(queries) // _TEMPLATE_SAMPLE, 1)]
        clashes = np.isinf(self._gaps(self._search.nearest(sample, self._targets, depth)))
        return bool(clashes.sum() > _TEMPLATE_SHARE * depth * len(sample))

    def _nearest(self, queries: Indices, depth: int) -> Hits:
        search, progress = self._search, self._options.progress
        if self._may_approximate(EXACT_UP_TO):
            return search.nearest(queries, self._inverted_file, depth, progress)
        if not (self._may_approximate(_TEMPLATES_FROM) and self._are_mostly_templates(queries, depth)):
            return search.nearest(queries, self._targets, depth, progress)
        # A filled-in template's partner has its values too, and so lies in a near partition. Only the texts that find
        # no crowd there are compared with all.
        hits = search.nearest(queries, self._inverted_file, depth, progress)
        in_crowds = hits.queries[ranks(hits.queries) == depth - 1]
        others = search.nearest(queries[~np.isin(queries, in_crowds)], self._targets, depth, progress)
        return joined([picked(hits, np.isin(hits.queries, in_crowds)), others])

    def _hits(self, queries: Indices, depth: int) -> Hits:
        hits, clearly_near = self._nearest(queries, depth), self._options.least_cosine + _MARGIN
        # A text that is barely near enough is seldom accepted, and then it is nearly always among the nearest.
        return picked(hits, (ranks(hits.queries) <= (depth - 1) // 3) | (hits.cosines > clearly_near))

    def _screened(self, hits: Hits, depth: int) -> Candidates:
        return Candidates(hits, self._gaps(hits) <= self._widest_gap, depth)

    def first_candidates(self, deepest: int) -> Candidates | None:
        """Also fit the screen to the collection. Return None if there are so few texts that every pair is judged."""
        if self._judge_all:
            return None
        depth = min(max(_FIRST_DEPTH, _FIRST_CANDIDATES // len(self._queries)), deepest)
        hits = self._hits(self._queries, depth)
        gaps, threshold = self._gaps(hits), self._options.threshold
        self._widest_gap = widest_gap(gaps, lambda some: self.chances(*picked(hits, some)[:2]) >= threshold)
        return Candidates(hits, gaps <= self._widest_gap, depth)

    def _judge_neighbors(self, candidates: Candidates, deepest: int) -> Indices:
        while True:
            hits, hopeful, depth = candidates
            accepted = np.zeros(len(hopeful), bool)
            accepted[hopeful] = self._judge(hits.queries[hopeful], hits.targets[hopeful])
            queries = _promising(hits, accepted, depth)
            if not len(queries) or depth >= len(self._targets) - self._alone:
                return queries[:0]
            if depth == deepest:
                return queries
            depth = min(depth * _GROWTH, deepest)
            candidates = self._screened(self._hits(queries, depth), depth)

    def links(self, deepest: int, first: Candidates | None) -> Links:
        """`first` is what `first_candidates` gave."""
        if self._alone:
            repeated = self._queries[self._copies.counts[self._queries] > 1]
            self._judge(repeated, repeated)
        if first is None:
            left, right = (grid.ravel() for grid in np.meshgrid(self._queries, self._targets))
            allowed = self._copies.may_pair(left, right)
            self._judge(left[allowed], right[allowed])
        cut = self._queries[:0] if first is None else self._judge_neighbors(first, deepest)
        keys = np.concatenate(self._accepted)
        return Links(keys // self._count, keys % self._count, np.concatenate(self._verdicts), cut)

    def chances(self, left: Indices, right: Indices) -> NDArray[np.float64]:
        """Judge pairs afresh, in the order of their texts as `links` does."""
        return self._options.chances(self._verdicts_on(np.minimum(left, right), np.maximum(left, right)))

    def all_partners(self, text: int, targets: Indices, depth: int) -> tuple[Indices, NDArray[np.float64]]:
        """Go on with one text whose list was cut at `depth`, for as long as the model accepts."""
        partners, strengths = [], []
        while True:
            depth *= _GROWTH
            hits, hopeful, _ = self._screened(self._search.nearest(np.array([text]), targets, depth), depth)
            chances = np.full(len(hopeful), -1.0)
            chances[hopeful] = self.chances(hits.queries[hopeful], hits.targets[hopeful])
            accepted = chances >= self._options.threshold
            partners.append(hits.targets[accepted])
            strengths.append(chances[accepted])
            if not len(_promising(hits, accepted, depth)):
                return np.concatenate(partners), np.concatenate(strengths)
            targets = np.delete(targets, np.searchsorted(targets, hits.targets))
