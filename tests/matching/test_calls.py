"""What `best_match` and `best_matches` accept, refuse and return."""

import copy
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from generated import random_tree

from treematch import Tree, best_match, best_matches, encode, match_score

PARENTS = [4, 4, 3, -1, 3]
VECTORS = np.arange(15).reshape(5, 3) % 7
OTHER = Tree([2, 2, -1], [[1, 0, 2], [5, 5, 0], [9, 9, 9]])


@pytest.fixture(scope="module")
def pairs():
    random = np.random.default_rng(0)
    return [(random_tree(random, 8), random_tree(random, 11)) for _ in range(300)]


def scores(matches):
    return [match.score for match in matches]


@pytest.mark.parametrize(
    "vectors",
    [
        VECTORS.tolist(),
        VECTORS.astype(np.float32),
        VECTORS.astype(np.float16),
        VECTORS.astype(">f8"),
        np.asfortranarray(VECTORS, dtype=float),
        np.repeat(VECTORS.astype(float), 2, axis=1)[:, ::2],
        np.frombuffer(VECTORS.astype(float).tobytes()).reshape(5, 3),
    ],
)
def test_any_layout_of_vectors_gives_the_same_score(vectors):
    before = copy.deepcopy(vectors)
    assert best_match(Tree(PARENTS, vectors), OTHER).score == best_match(Tree(PARENTS, VECTORS), OTHER).score
    assert np.array_equal(vectors, before)


@pytest.mark.parametrize(
    ("tree", "options", "cause"),
    [
        (Tree([-1], [[1.0]]), {}, "unequal dimensions: 1 and 3"),
        (OTHER, {"gap": -1}, "gap"),
        (OTHER, {"gap": float("nan")}, "gap"),
        (OTHER, {"max_iterations": -1}, "max_iterations"),
        (OTHER, {"max_iterations": 1.5}, "max_iterations"),
        (OTHER, {"lang": "fr"}, "lang"),
        (Tree([-1], words=["a"]), {}, "one tree has vectors"),
        (Tree([-1], [[1e31, 0, 0]]), {}, "limit"),
        (Tree([-1] + [0] * 2001, np.zeros((2002, 3))), {}, "2,000 leaves"),
        (Tree(np.arange(8001) - 1, np.zeros((8001, 3))), {}, "8,000 nodes"),
        (7, {}, "got int"),
    ],
)
def test_refusals_name_the_cause(tree, options, cause):
    with pytest.raises(ValueError, match=cause):
        best_match(tree, OTHER, **options)


def test_vectors_and_an_encoder_conflict():
    from cwembed import Vectors

    with pytest.raises(ValueError, match="already have vectors"):
        best_match(OTHER, OTHER, encoder=Vectors(["a"], [[1.0]]))


def test_pairs_come_in_any_container_and_workers_change_nothing(pairs):
    expected = [best_match(*pair).score for pair in pairs]
    frame = pd.DataFrame(pairs, index=range(len(pairs), 0, -1))
    for given in (pairs, iter(pairs), list(map(list, pairs)), frame, frame.to_numpy(), pd.Series(pairs)):
        assert scores(best_matches(given)) == expected
    assert scores(best_matches(pairs, workers=3)) == scores(best_matches(pairs, workers=-1)) == expected
    assert best_matches([]) == []


@pytest.mark.parametrize("bad", ["ab", (OTHER,), (OTHER, None), 5])
def test_a_bad_pair_is_named_by_position(pairs, bad):
    with pytest.raises(ValueError, match="pair 200"):
        best_matches([*pairs[:200], bad], workers=2)


def test_bad_workers_are_refused(pairs):
    with pytest.raises(ValueError, match="workers"):
        best_matches(pairs, workers=0)


def test_a_match_prints_its_phrases_and_survives_pickling():
    match = best_match(Tree.from_brackets("(S <b> dogs bark)"), Tree.from_brackets("(S dogs bark)"), gap=0.5)
    assert match.unmatched == ((0,), ())
    assert [line.split() for line in str(match).splitlines()[3:]] == [
        ["dogs", "dogs", "0.000"],
        ["bark", "bark", "0.000"],
        ["<b>", "unmatched"],
    ]
    assert "&lt;b&gt;" in match._repr_html_()
    assert str(pickle.loads(pickle.dumps(match))) == str(match)
    assert match.trees[0].vectors.tolist() == encode(match.trees[0]).vectors.tolist()


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ([(0, 0)], "under no paired node"),
        ([(3, 2), (0, 0)], "under two"),
        ([(-1, 2)], "no node -1"),
        ([(3.0, 2)], "node numbers"),
    ],
)
def test_match_score_refuses_what_is_no_match(nodes, cause):
    with pytest.raises(ValueError, match=cause):
        match_score(Tree(PARENTS, VECTORS), OTHER, nodes)


def test_match_score_follows_the_definition():
    t1, t2 = Tree([2, 2, -1], [[0], [1], [5]]), Tree([-1], [[2]])
    assert match_score(t1, t2, [(2, 0)]) == 3 * 3
    assert match_score(t1, t2, [(1, 0)], gap=0.25) == 1 * 2 + 0.25
    assert match_score(t1, t2, [], gap=2) == 6


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_work_after_fork(pairs):
    expected = scores(best_matches(pairs, workers=2))
    if not (child := os.fork()):
        signal.alarm(60)
        os._exit(scores(best_matches(pairs, workers=2)) != expected)
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_a_search_that_would_not_end(workers):
    random = np.random.default_rng(0)
    endless = [(random_tree(random, 600), random_tree(random, 700))] * 4
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            best_matches(endless, workers=workers, max_iterations=10**12)
    finally:
        signal.signal(signal.SIGINT, handler)


@pytest.mark.parametrize("code", ["portable", "avx2"])
def test_narrower_vector_code_passes_too(code, tmp_path):
    if "TREEMATCH_SIMD" in os.environ:
        pytest.skip("the vector code is already chosen")
    tests = Path(__file__).parents[1]
    environment = os.environ | {"TREEMATCH_SIMD": code}
    probe = "from treematch.matching._table import vector_code; print(vector_code())"
    chosen = subprocess.check_output([sys.executable, "-c", probe], env=environment, text=True, cwd=tmp_path)
    assert chosen.strip() in (code, "portable")
    files = [tests / "matching/test_search.py", tests / "encoding/test_weighted.py"]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", "not msrp", *files]
    subprocess.run(command, env=environment, check=True, cwd=tmp_path)
