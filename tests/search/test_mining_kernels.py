"""The kernels that choose candidates, against plain twins."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_search import have_clash, plain_cosines, plain_nearest, plain_weights
from sentence_pairs import drawn_case
from twinned import kernel_facts, plain_texts

from treematch.judging import bundled_model
from treematch.languages import language_of
from treematch.search import _screening
from treematch.search._nearest import NearestLists
from treematch.search.copies import Reach
from treematch.search.rounding import rounded

SEEDS = st.integers(0, 2**32 - 1)
FIRST, SECOND = np.array([0]), np.array([1])


def drawn_texts(generator, count, size):
    """Some vectors are equal, and some are zero."""
    vectors = generator.standard_normal((count, size)).astype(np.float32) * (generator.random((count, 1)) > 0.05)
    earliest = generator.integers(-9, 9, count)
    reach = Reach(generator.integers(0, 5, count), earliest, earliest + generator.integers(0, 3, count), 6)
    return rounded(vectors[generator.integers(0, count, count)]), reach


@given(SEEDS, st.integers(1, 150), st.integers(1, 70), st.integers(1, 9), st.sampled_from([-2, 0, 0.25]))
def test_nearest_lists(seed, count, size, depth, floor):
    generator = np.random.default_rng(seed)
    vectors, reach = drawn_texts(generator, count, size)
    queries, targets = generator.permutation(count)[:40], np.flatnonzero(generator.random(count) < 0.9)
    lists, expected = NearestLists(vectors, reach, queries, depth, floor), []
    some = np.flatnonzero(generator.random(len(queries)) < 0.5)
    early, late = np.split(targets, [generator.integers(0, count)])
    lists.offer(np.arange(len(queries)), early)
    lists.offer(some, late)
    for slot, query in enumerate(queries):
        found = plain_nearest(vectors, reach, query, targets if slot in some else early, depth, floor)
        expected += [(query, *hit) for hit in found]
    assert list(zip(*lists.hits(), strict=True)) == expected


def test_bytes_keep_cosines():
    vectors = np.random.default_rng(0).standard_normal((200, 128)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    assert np.abs(plain_cosines(rounded(vectors)) - vectors @ vectors.T).max() < 0.008


@pytest.mark.skipif("TREEMATCH_SIMD" in os.environ, reason="one instruction set was chosen")
@pytest.mark.parametrize("level", ["portable", "avx2"])
def test_other_instruction_sets(level):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", f"{__file__}::test_nearest_lists"]
    result = subprocess.run(command, env={**os.environ, "TREEMATCH_SIMD": level}, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_nearest_lists_refuse_what_does_not_fit():
    vectors, reach = drawn_texts(np.random.default_rng(0), 5, 8)
    for wrong in (
        (vectors._replace(target_scales=vectors.target_scales[:4]), reach, FIRST, 1),
        (vectors._replace(target_numbers=vectors.target_numbers[:, :4].copy()), reach, FIRST, 1),
        (vectors, reach._replace(latest=None), FIRST, 1),
        (vectors, reach, np.array([5]), 1),
        (vectors, reach, FIRST, 0),
    ):
        with pytest.raises((ValueError, IndexError)):
            NearestLists(*wrong, 0)
    for slots, targets in ((SECOND, FIRST), (FIRST, np.array([-1]))):
        with pytest.raises(IndexError):
            NearestLists(vectors, reach, FIRST, 1, 0).offer(slots, targets)


@given(SEEDS)
def test_screening(seed):
    case = drawn_case(seed)
    texts, plain = case.analyzer.analyze(case.sides).texts, plain_texts(case)
    facts = [kernel_facts(texts, 0), kernel_facts(texts, 1)]
    assert _screening.clashes(texts, FIRST, SECOND)[0] == have_clash(plain, facts)
    assert _screening.weights(texts, FIRST, SECOND)[0] == pytest.approx(plain_weights(plain), abs=1e-4)


VALUES = st.sampled_from(
    ["5", "five", "6", "5 km", "5000 m", "5 to 6", "a", "May 5", "5:00", "x5", "x6", "over 5", "all"]
)


@given(st.lists(st.tuples(VALUES, st.sampled_from(["and", "for"]), VALUES), min_size=2, max_size=2))
def test_clashes_of_values(fillings):
    analyzer = bundled_model(language_of("en")).extractor.analyzer
    texts = analyzer.analyze([f"We took {' '.join(filling)}" for filling in fillings]).texts
    expected = have_clash([texts.words(0), texts.words(1)], [kernel_facts(texts, 0), kernel_facts(texts, 1)])
    assert _screening.clashes(texts, FIRST, SECOND)[0] == expected


@pytest.mark.parametrize("kernel", [_screening.clashes, _screening.weights])
def test_screening_refuses_other_positions(kernel):
    texts = bundled_model(language_of("en")).extractor.analyzer.analyze(["It took 5 days", " "]).texts
    assert len(kernel(texts, FIRST, SECOND)) == 1
    for right in ([2], [-1], [0, 0]):
        with pytest.raises((ValueError, IndexError)):
            kernel(texts, FIRST, np.array(right))
