"""Finds the paraphrases in a collection of texts: `mine` and `cluster`."""

import numbers
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.errors import Refusals
from .._base.parallel import thread_count
from ..execution import running
from ..inputs import as_column
from ..judging import LABELS, PARAPHRASE, Embedder, ranks_of
from ..paraphrase.judge import Judge
from .collection import Pool, Rows, prepare
from .copies import Indices
from .distinct_texts import NO_VERDICTS, SIMILARITY, Verdicts
from .groups import assign_groups
from .links import Options
from .times import duration

THRESHOLDS = {"paraphrase": 0.5, "partial": 0.5, "similar": 0.4}
ACCEPTS = tuple(THRESHOLDS)
NEIGHBORS = 256
MAX_PAIRS = 20_000_000

_PAIR_FIELDS = [("i", np.int64), ("j", np.int64), ("probability", np.float64)]


def checked_options(
    threshold: float | None,
    accept: str,
    neighbors: int,
    exact: bool,
    workers: int,
    progress: bool,
    model: Any,
    across_languages: bool,
    embedder: Any,
) -> Options:
    if accept not in ACCEPTS:
        raise ValueError(f"accept must be 'paraphrase', 'partial' or 'similar', got {accept!r}")
    threshold = THRESHOLDS[accept] if threshold is None else threshold
    if not isinstance(threshold, numbers.Real) or not 0 <= threshold <= 1:
        raise ValueError(f"threshold must be between 0 and 1, got {threshold!r}")
    if not isinstance(neighbors, numbers.Integral) or neighbors < 1:
        raise ValueError(f"neighbors must be a positive integer, got {neighbors!r}")
    threads = thread_count(workers)
    own = None if embedder is None else Embedder(embedder)
    return Options(
        threshold, accept, int(neighbors), exact, threads, progress, model is not None, across_languages, own
    )


def judge_for(options: Options, model: Any, lang: str | None) -> Judge:
    return Judge(model, lang, "similarity" if options.accept == "similar" else "paraphrase")


def _pair_array(left: Indices, right: Indices, verdicts: Verdicts, options: Options) -> NDArray[Any]:
    is_similar = options.accept == "similar"
    pairs = np.empty(len(left), [*_PAIR_FIELDS, ("similarity", np.float64)] if is_similar else _PAIR_FIELDS)
    pairs["i"], pairs["j"] = left, right
    pairs["probability"] = verdicts[:, PARAPHRASE]
    pairs[options.field] = options.chances(verdicts)
    return pairs


class Miner:
    def __init__(self, rows: Rows, judge: Judge, options: Options, errors: str, client: Any) -> None:
        if options.across_languages and not judge.chooses_languages:
            raise ValueError("pairing across languages needs the bundled models, and no lang")
        self._refusals = Refusals(errors, "text")
        self._rows, self._judge, self._options, self._errors, self._client = rows, judge, options, errors, client
        self.foreign = judge.foreign_texts("text")

    @contextmanager
    def _pools(self) -> Iterator[list[Pool]]:
        from threadpoolctl import threadpool_limits

        rows, strict, remote = self._rows, self._errors == "raise", self._client is not None
        # `workers` decides how many cores are used, not BLAS.
        with running(self._judge, self._options.workers, self._client) as run, threadpool_limits(1, "blas"):
            refused: dict[int, ValueError] = {}
            pools = prepare(rows, self._judge, run, remote, self._options, refused, strict)
            for row in sorted(refused):
                self._refusals.add(rows.place(row), refused[row])
            self._refusals.warn(len(rows.texts), stacklevel=5)
            for text in rows.texts:
                self.foreign.note([text])
            self.foreign.warn(stacklevel=5)
            yield pools

    def pairs(self) -> tuple[NDArray[Any], NDArray[np.int8]]:
        """Return what `mine` does, and each pair's position in `LABELS`."""
        none = np.empty(0, np.int64)
        blocks, labels, found, cut = [_pair_array(none, none, NO_VERDICTS, self._options)], [np.empty(0, np.int8)], 0, 0
        with self._pools() as pools:
            for copies, linker, _ in pools:
                links = linker.links(self._options.neighbors, linker.first_candidates(self._options.neighbors))
                cut += len(links.cut)
                chances = self._options.chances(links.verdicts)
                codes = ranks_of(links.verdicts[:, :SIMILARITY]).astype(np.int8)
                if self._options.accept == "partial":  # the two labels together outweigh "different"
                    codes[(codes == LABELS.index("different")) & (chances >= 0.5)] = LABELS.index("partial")
                for lower, higher, link in copies.row_pairs(links.left, links.right):
                    if (found := found + len(link)) > MAX_PAIRS:
                        raise ValueError(
                            f"there are over {MAX_PAIRS:,} pairs, since many texts are copies of each other; "
                            "group them with cluster, or --clusters"
                        )
                    blocks.append(
                        _pair_array(lower, higher - (self._rows.split or 0), links.verdicts[link], self._options)
                    )
                    labels.append(codes[link])
        if cut:
            warnings.warn(
                f"{cut:,} text(s) reached the cap of {self._options.neighbors:,} neighbors and may have more pairs; "
                "raise neighbors, or cluster the texts",
                stacklevel=3,
            )
        pairs = np.concatenate(blocks)
        order = np.lexsort((pairs["j"], pairs["i"], -pairs[self._options.field]))
        return pairs[order], np.concatenate(labels)[order]

    def groups(self) -> tuple[Indices, NDArray[np.float64]]:
        """Return what `cluster` does, and how strongly each member was accepted against its representative."""
        groups = np.full(len(self._rows.texts), -1, np.int64)
        chances = np.zeros(len(groups))
        with self._pools() as pools:
            for pool in pools:
                assign_groups(pool, self._options, groups, chances)
        return groups, chances


def _column(name: str, values: Any, other_values: Any, lengths: list[int]) -> list[Any] | None:
    if values is None and other_values is None:
        return None
    if len(lengths) == 1 and other_values is not None:
        raise ValueError(f"other_{name} needs others")
    if len(lengths) == 2 and (values is None or other_values is None):
        raise ValueError(f"with others, pass both {name} and other_{name}")
    column = []
    for label, given, length in zip((name, f"other_{name}"), (values, other_values), lengths, strict=False):
        if len(items := as_column(given, label)) != length:
            raise ValueError(f"{label} has {len(items):,} entries for {length:,} texts")
        column += items
    return column


def _rows(texts: Any, others: Any, sources: tuple[Any, Any], times: tuple[Any, Any], within: Any) -> Rows:
    if (times[0] is None) != (within is None):
        raise ValueError("times and within go together")
    sides = [as_column(texts, "texts")]
    if others is not None:
        sides.append(as_column(others, "others"))
    lengths = [len(side) for side in sides]
    return Rows(
        [text for side in sides for text in side],
        _column("sources", *sources, lengths),
        _column("times", *times, lengths),
        0 if within is None else duration(within),
        None if others is None else lengths[0],
        lambda at: f"text {at}" if at < lengths[0] else f"text {at - lengths[0]} of others",
        not isinstance(within, numbers.Real) or isinstance(within, np.timedelta64),
    )


def mine(
    texts: Any,
    others: Any = None,
    *,
    threshold: float | None = None,
    accept: str = "paraphrase",
    sources: Any = None,
    times: Any = None,
    within: Any = None,
    other_sources: Any = None,
    other_times: Any = None,
    neighbors: int = NEIGHBORS,
    exact: bool = False,
    across_languages: bool = False,
    lang: str | None = None,
    model: Any = None,
    embedder: Any = None,
    workers: int = 1,
    client: Any = None,
    progress: bool = False,
    errors: str = "raise",
) -> NDArray[Any]:
    """Return the pairs whose probability reaches `threshold`, as an array of `i`, `j` and `probability`, best first.

    With `accept="similar"`, the threshold and the order go by a fourth field, `similarity`: one story or one intent.
    The threshold is by default 0.5, or 0.4 for that.

    `i` is a position in `texts`; `j` is a later one, or one in `others`. `accept="partial"` adds the probability of
    that label. With `sources`, a pair's two texts have different ones; with `times`, they are at most `within`
    apart, given as "6h", a timedelta or seconds. `other_sources` and `other_times` belong to `others`. Texts of
    two languages pair only if `across_languages`.

    The model sees only pairs with near sentence vectors, at most `neighbors` for a text; a warning tells when that cap
    may have lost pairs. Past 100,000 texts, or 20,000 filled-in templates, the search for them is approximate, unless
    `exact`. `client` is a Dask client. With `errors="skip"`, unusable texts are in no pair.
    """
    options = checked_options(threshold, accept, neighbors, exact, workers, progress, model, across_languages, embedder)
    rows = _rows(texts, others, (sources, other_sources), (times, other_times), within)
    return Miner(rows, judge_for(options, model, lang), options, errors, client).pairs()[0]


def cluster(
    texts: Any,
    *,
    threshold: float | None = None,
    accept: str = "paraphrase",
    sources: Any = None,
    times: Any = None,
    within: Any = None,
    neighbors: int = NEIGHBORS,
    exact: bool = False,
    across_languages: bool = False,
    lang: str | None = None,
    model: Any = None,
    embedder: Any = None,
    workers: int = 1,
    client: Any = None,
    progress: bool = False,
    errors: str = "raise",
) -> Indices:
    """Return for each text the position of its group's representative; the options are those of `mine`.

    A text and its representative are a pair that `mine` would accept, and a representative is its own. Texts with the
    most partners, or among near-copies the most candidates, become representatives first. With
    `errors="skip"`, an unusable text gets -1.
    """
    options = checked_options(threshold, accept, neighbors, exact, workers, progress, model, across_languages, embedder)
    rows = _rows(texts, None, (sources, None), (times, None), within)
    return Miner(rows, judge_for(options, model, lang), options, errors, client).groups()[0]
