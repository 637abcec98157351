from itertools import combinations

import numpy as np
import pytest
from generated import encoded_pairs, random_tree
from hypothesis import given
from hypothesis import strategies as st
from oracles import all_scores

from treematch import best_match, find_match, match_score, reductions


def subsets(items):
    return (chosen for size in range(len(items) + 1) for chosen in combinations(items, size))


@given(st.lists(st.integers(0, 30), max_size=7), st.integers(0, 90))
def test_subset_sum(numbers, target):
    t1, t2, score = reductions.subset_sum(numbers, target)
    found = find_match(t1, t2, score)
    assert (found is not None) == any(sum(chosen) == target for chosen in subsets(numbers))
    assert found is None or match_score(t1, t2, found.pairs) == found.score == target
    assert best_match(t1, t2).score == 0


def test_subset_sum_of_ten_large_numbers():
    numbers = (2 * np.random.default_rng(0).integers(10**11, 10**12, 10)).tolist()
    assert find_match(*reductions.subset_sum(numbers, sum(numbers[::3]))).score == sum(numbers[::3])
    assert find_match(*reductions.subset_sum(numbers, sum(numbers[::3]) + 1)) is None


@given(st.data(), st.integers(3, 9))
def test_exact_cover(data, n):
    triples = data.draw(st.lists(st.permutations(range(n)).map(lambda order: order[:3]), max_size=8))
    match = best_match(*reductions.exact_cover(n, triples))
    assert match.optimal
    covers = any(sorted(e for triple in chosen for e in triple) == list(range(n)) for chosen in subsets(triples))
    assert (match.score == 0) == covers


@pytest.mark.parametrize(
    "triples",
    [
        [[0, 1, 4], [0, 5, 2], [5, 0, 4], [0, 1, 6], [0, 2, 4], [4, 5, 2], [5, 3, 4]],
        [[0, 1, 2], [0, 1, 2], [3, 2, 1], [0, 1, 2], [0, 1, 2], [0, 1, 2], [0, 1, 2]],
    ],
)
def test_rounding_errors_do_not_grow_over_a_long_search(triples):
    match = best_match(*reductions.exact_cover(7, triples))
    assert match.optimal
    assert match.score > 0


@pytest.mark.parametrize("seed", range(5))
def test_a_planted_cover_is_found(seed):
    random = np.random.default_rng(seed)
    triples = [*random.permutation(30).reshape(-1, 3), *(random.choice(30, 3, replace=False) for _ in range(30))]
    assert best_match(*reductions.exact_cover(30, random.permutation(triples))).score == 0


def test_reductions_only_build_trees():
    assert reductions.subset_sum(range(5000), 7)[0].n_leaves == 5000
    assert reductions.exact_cover(3000, [(at, at + 1, at + 2) for at in range(2998)])[0].n_leaves == 3 * 2998 + 1


@given(encoded_pairs(most_nodes=8), st.floats(0, 30))
def test_find_match_finds_exactly_the_scores_that_exist(trees, guess):
    scores = sorted({score for score, _ in all_scores(*trees)})
    for score in (*scores[:: len(scores) // 4 + 1], scores[-1]):
        assert match_score(*trees, find_match(*trees, score).pairs) == pytest.approx(score, abs=1e-6)
    assert (find_match(*trees, guess, tolerance=0.123) is not None) == any(abs(s - guess) <= 0.123 for s in scores)


def test_find_match_takes_ten_leaves_and_refuses_many():
    random = np.random.default_rng(0)
    trees = random_tree(random, 10), random_tree(random, 10)
    score = match_score(*trees, enumerate(random.permutation(10)))
    assert find_match(*trees, score).score == pytest.approx(score, abs=1e-6)
    with pytest.raises(ValueError, match="too large for find_match"):
        find_match(random_tree(random, 13), trees[0], 1.0)


@pytest.mark.parametrize(
    "build",
    [
        lambda: reductions.subset_sum([-1], 1),
        lambda: reductions.subset_sum([1.5], 1),
        lambda: reductions.subset_sum([2**53], 1),
        lambda: reductions.exact_cover(3, [(0, 1, 1)]),
        lambda: reductions.exact_cover(3, [(0, 1, 3)]),
    ],
)
def test_bad_instances_are_refused(build):
    with pytest.raises(ValueError, match="must"):
        build()
