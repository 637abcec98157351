import math

import numpy as np
import pytest
from generated import encoded_pairs, joined, random_tree, reworded_pair
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import all_scores, brute_force, greedy_leaves, partition_model, solve

from treematch import Tree, best_match, best_matches, encode, match_score, read_conllu
from treematch.matching._table import phrase_distances
from treematch.trees.tree import packed

GAPS = st.sampled_from([None, None, 0, 0.3, 1, 2.5, 1e20])


def close(score):
    return pytest.approx(score, rel=1e-5, abs=1e-5)


def assert_valid(match, gap):
    assert match.score == pytest.approx(match_score(*match.trees, match.pairs, gap), rel=1e-12, abs=1e-12)
    assert 0 <= match.lower_bound <= match.score


@settings(max_examples=400)
@given(encoded_pairs(), GAPS)
def test_equals_brute_force(trees, gap):
    match, best = best_match(*trees, gap=gap), brute_force(*trees, gap)
    assert_valid(match, gap)
    assert match.optimal
    assert match.score == close(best)
    assert match.lower_bound <= best + 1e-12


@settings(max_examples=60)
@given(encoded_pairs(most_nodes=36), st.sampled_from([None, None, 0.7, 3]))
def test_equals_milp(trees, gap):
    match = best_match(*trees, gap=gap)
    assert_valid(match, gap)
    assert match.optimal
    assert match.score == close(solve(partition_model(*trees, gap)))


@pytest.mark.parametrize("seed", range(8))
def test_equals_milp_where_much_branching_is_needed(seed):
    random = np.random.default_rng(seed)
    trees = random_tree(random, 16), random_tree(random, 21)
    match = best_match(*trees)
    assert match.optimal
    assert match.score == close(solve(partition_model(*trees)))


@pytest.mark.parametrize("gap", [None, 1])
def test_large_trees_find_the_sum_of_their_parts(gap):
    """Parts that lie far apart are matched one by one, so small searches are the twin of a large one."""
    random = np.random.default_rng(6)
    pairs = [reworded_pair(random, 14, dim=6) for _ in range(12)]

    def together(trees, root):
        parents, rows = [-1], [np.full(6, root)]
        for number, tree in enumerate(trees):
            parents += [parent + len(parents) if parent >= 0 else 0 for parent in tree.parents.tolist()]
            rows += list(tree.vectors.astype(float) + 100 * number)
        return Tree(parents, rows)

    lefts, rights = zip(*pairs, strict=True)
    match = best_match(together(lefts, 1e4), together(rights, -1e4), gap=gap)
    assert match.optimal
    assert match.score == close(sum(part.score for part in best_matches(pairs, gap=gap)))


@given(
    st.integers(1, 20),
    st.integers(1, 20),
    st.sampled_from([5, 48, 50, 128, 256, 500]),
    st.sampled_from([1e-6, 1, 1e9]),
    st.integers(0, 2**32),
)
def test_distances_are_good_to_two_millionths(lefts, rights, dim, scale, seed):
    random = np.random.default_rng(seed)
    centres = random.normal(size=(random.integers(1, 30), dim)) + random.choice([0, 0, 3])
    trees = []
    for leaves in (lefts, rights):
        parents = random_tree(random, leaves).parents
        noise = random.normal(size=(len(parents), dim)) * random.choice([0, 1e-5, 0.1, 0.6], (len(parents), 1))
        trees.append(Tree(parents, ((random.choice(centres, len(parents)) + noise) * scale).astype(np.float32)))
    left, right = (tree.vectors[packed(tree).children_first()].astype(float) for tree in trees)
    expected = np.linalg.norm(left[:, None] - right, axis=2)
    np.testing.assert_allclose(phrase_distances(*map(packed, trees)), expected, rtol=2e-6)


def test_long_searches_stay_exact():
    random = np.random.default_rng(0)
    matches = best_matches([(random_tree(random, 50), random_tree(random, 60)) for _ in range(40)])
    assert max(match.iterations for match in matches) > 2000
    assert all(match.optimal for match in matches)


@given(encoded_pairs(most_nodes=24), GAPS)
def test_every_cap_gives_a_valid_mirrored_match_and_a_true_bound(trees, gap):
    best, greedy = best_match(*trees, gap=gap), greedy_leaves(*trees, gap)
    for cap in range(best.iterations + 2):
        match = best_match(*trees, gap=gap, max_iterations=cap)
        assert_valid(match, gap)
        assert match.iterations <= cap
        assert match.lower_bound <= best.score + 1e-12
        assert match.score <= greedy + 1e-5 * (1 + greedy)
        mirror = best_match(*reversed(trees), gap=gap, max_iterations=cap)
        assert (mirror.score, mirror.lower_bound) == (match.score, match.lower_bound)
        assert {(right, left) for left, right, _ in mirror.pairs} == {pair[:2] for pair in match.pairs}
    assert match.score == best.score


@given(st.integers(1, 30), st.integers(1, 30), st.integers(0, 999), st.sampled_from([None, 0.8]))
def test_no_iterations_give_the_best_pairing_of_leaves(lefts, rights, seed, gap):
    random = np.random.default_rng(seed)
    t1, t2 = (
        Tree([-1] + [0] * leaves, np.vstack([[root, root], random.normal(size=(leaves, 2))]))
        for leaves, root in ((lefts, 1e3), (rights if gap else lefts, -1e3))
    )
    if min(t1.n_leaves, t2.n_leaves) > 1:
        assert best_match(t1, t2, gap=gap, max_iterations=0).score == close(best_match(t1, t2, gap=gap).score)


@settings(max_examples=300)
@given(encoded_pairs(), st.sampled_from([None, 0, 1]))
def test_ties_go_to_smaller_phrases(trees, gap):
    t1, t2 = (Tree(tree.parents, tree.vectors[:, :1] > 0.5) for tree in trees)
    scores = all_scores(t1, t2, gap)
    most_pairs = max(pairs for score, pairs in scores if score == min(scores)[0])
    assert len(best_match(t1, t2, gap=gap).pairs) == most_pairs


@pytest.mark.parametrize("cap", [None, 0])
def test_equal_trees_pair_leaf_to_leaf(cap):
    tree = Tree.from_brackets("(S (NP the cat) (VP saw (NP the cat)))")
    match = best_match(tree, tree, max_iterations=cap)
    assert match.score == 0
    assert [pair[:2] for pair in match.pairs] == [(leaf, leaf) for leaf in range(5)]


def test_a_match_is_unordered():
    match = best_match(Tree.from_brackets("(r x y)"), Tree.from_brackets("(r y x)"))
    assert match.score == 0
    assert match.phrases == (("x", "x"), ("y", "y"))


def test_one_iteration_is_not_enough():
    random = np.random.default_rng(1)
    trees = random_tree(random, 20), random_tree(random, 24)
    match = best_match(*trees, max_iterations=1)
    assert_valid(match, None)
    assert not match.optimal
    assert match.lower_bound <= best_match(*trees).score < match.score


@pytest.mark.parametrize("gap", [None, 0.5, 2])
@pytest.mark.parametrize("distance", [0, 1])
def test_equal_distances_end_and_are_optimal(distance, gap):
    random = np.random.default_rng(2)
    left, right = random_tree(random, 60).parents, random_tree(random, 45).parents
    match = best_match(Tree(left, np.zeros((119, 1))), Tree(right, np.full((89, 1), distance)), gap=gap)
    assert match.optimal
    assert match.score == close(105 * min(distance, gap or math.inf))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("scale", [1e-25, 1e-6, 1e6, 1e25])
def test_the_scale_of_the_vectors_does_not_matter(scale, dtype):
    random = np.random.default_rng(3)
    trees = random_tree(random, 15), random_tree(random, 18)
    scaled = best_match(*(Tree(tree.parents, tree.vectors.astype(dtype) * dtype(scale)) for tree in trees))
    assert scaled.optimal
    assert scaled.score / scale == close(best_match(*trees).score)


def test_small_distances_between_large_vectors_are_kept():
    random = np.random.default_rng(4)
    trees = random_tree(random, 12), random_tree(random, 12)
    moved = best_match(*(Tree(tree.parents, tree.vectors.astype(float) + 1e8) for tree in trees))
    assert moved.score == close(best_match(*trees).score)


def test_the_largest_trees_are_accepted():
    random = np.random.default_rng(5)
    trees = []
    for tree in reworded_pair(random, 2000, dim=8):
        above = np.arange(tree.n_nodes) + tree.n_nodes  # a unary parent for every node
        parents = np.concatenate([above, tree.parents])
        trees.append(Tree(parents, np.vstack([tree.vectors, -tree.vectors])))
    assert trees[0].n_nodes == 7998
    assert_valid(best_match(*trees, gap=1, max_iterations=500), 1)


@pytest.mark.parametrize("gap", [None, 1])
def test_all_of_msrp_is_proved(data, gap):
    left, right = (list(read_conllu(data / f"en/msrp/parsed/test.{side}.conllu.gz")) for side in ("left", "right"))
    tens = [(joined(left[at : at + 10]), joined(right[at : at + 10])) for at in range(0, 200, 10)]
    left, right = list(map(encode, left)), list(map(encode, right))
    matches = best_matches(zip(left, right, strict=True), gap=gap)
    assert len(matches) == 1725
    assert np.mean([len(match.pairs) == 1 and not any(match.unmatched) for match in matches]) <= 0.05
    matches += best_matches(zip(left, reversed(right), strict=True), gap=gap) + best_matches(tens, gap=gap)
    assert all(match.optimal for match in matches)
