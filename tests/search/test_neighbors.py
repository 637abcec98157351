from itertools import combinations

import numpy as np
import pytest
from plain_search import plain_cosines

from treematch.search import copies as copies_module
from treematch.search.copies import Copies, Limits
from treematch.search.neighbors import NeighborSearch
from treematch.search.rounding import rounded

COUNT = 2500
EVERY = np.arange(COUNT)


@pytest.fixture(scope="module")
def vectors():
    """Clumps of very unequal sizes."""
    generator = np.random.default_rng(0)
    centres = generator.standard_normal((400, 128))[generator.zipf(1.3, COUNT) % 400]
    points = centres + 0.5 * generator.standard_normal((COUNT, 128))
    return (points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.float32)


def limits_of(count, sources, within):
    generator = np.random.default_rng(1)
    times = np.zeros(count, np.int64) if within is None else generator.integers(-50, 50, count)
    return Limits((generator.random(count) < 0.03).astype(np.int64) if sources else None, times, within or 0)


def allowed(limits):
    sources = np.arange(len(limits.times)) if limits.sources is None else limits.sources
    return (sources[:, None] != sources) & (abs(limits.times[:, None] - limits.times) <= limits.within)


def nearest(vectors, limits, depth):
    cosines = np.where(allowed(limits), plain_cosines(rounded(vectors)), -1)
    order = np.argsort(-cosines, axis=1, kind="stable")[:, :depth]
    return {(query, target) for query in EVERY for target in order[query] if cosines[query, target] > 0.5}


def found(hits):
    return set(zip(hits.queries, hits.targets, strict=True))


@pytest.mark.parametrize(("sources", "within"), [(False, None), (True, None), (False, 3), (True, 10)])
def test_exact_search_agrees_with_a_full_matrix(vectors, sources, within):
    limits = limits_of(COUNT, sources, within)
    search = NeighborSearch(vectors, Copies(EVERY, EVERY, COUNT, limits), 0.5, workers=2)
    assert found(search.nearest(EVERY, EVERY, 5)) == nearest(vectors, limits, 5)


@pytest.mark.parametrize(("sources", "within"), [(False, None), (True, 30)])
def test_search_by_cells_is_close_and_repeatable(vectors, sources, within):
    limits = limits_of(COUNT, sources, within)
    searches = [NeighborSearch(vectors, Copies(EVERY, EVERY, COUNT, limits), 0.5, workers) for workers in (1, 2)]
    one, two = (found(search.nearest(EVERY, search.inverted_file(EVERY), 5)) for search in searches)
    expected = nearest(vectors, limits, 5)
    assert one == two
    assert len(one & expected) > 0.9 * len(expected)
    assert allowed(limits)[tuple(zip(*one, strict=True))].all()


@pytest.mark.parametrize(("sources", "within"), [(False, None), (True, None), (False, 0), (True, 20)])
def test_copies_expand_to_every_allowed_pair_once(sources, within, monkeypatch):
    monkeypatch.setattr(copies_module, "_PAIRS_AT_ONCE", 100)
    texts, limits = np.arange(120) % 4, limits_of(120, sources, within)
    links = [(0, 0), (0, 1), (1, 3), (2, 2)]
    blocks = Copies(np.arange(120), texts, 4, limits).row_pairs(*np.array(links).T)
    pairs = [pair for block in blocks for pair in zip(*block, strict=True)]
    mask = allowed(limits)
    both = {(i, j): tuple(sorted(texts[[i, j]])) for i, j in combinations(range(120), 2) if mask[i, j]}
    assert sorted(pairs) == [(*pair, links.index(link)) for pair, link in both.items() if link in links]
