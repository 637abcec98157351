"""The search, beside SciPy's solvers and the thesis's enumeration."""

import pickle
import random
import subprocess
import sys
import time

import numpy as np
import pytest
from enumeration import capped_enumeration
from generated import joined, random_tree, reworded_pair
from oracles import partition_model
from scipy.optimize import linprog, milp

from treematch import best_match, best_matches, encode, read_conllu

PEAK_MEMORY = """
import pickle, re, sys, treematch
def kilobytes(field):
    return int(re.search(field + r":\\s*(\\d+)", open("/proc/self/status").read())[1])
pairs, gap = pickle.load(sys.stdin.buffer)
open("/proc/self/clear_refs", "w").write("5")
before = kilobytes("VmRSS")
for pair in pairs:
    treematch.best_match(*pair, gap=gap)
print(kilobytes("VmHWM") - before)
"""


def peak_memory(pairs, gap):
    """Return how much a fresh process grows while it matches the pairs one by one."""
    if sys.platform != "linux":
        return "needs Linux"
    grown = subprocess.check_output([sys.executable, "-c", PEAK_MEMORY], input=pickle.dumps((pairs, gap)))
    return f"{int(grown) / 1024:.1f} MB"


def proved(matches):
    return f"{sum(match.optimal for match in matches)} of {len(matches)}"


@pytest.fixture(scope="module")
def msrp(data):
    sides = (read_conllu(data / f"en/msrp/parsed/test.{side}.conllu.gz") for side in ("left", "right"))
    return [(encode(left), encode(right)) for left, right in zip(*sides, strict=True)]


@pytest.fixture(scope="module", params=["generated", "msrp"])
def source(request):
    if request.param == "msrp":
        return "MSRP", request.getfixturevalue("msrp")
    generator = np.random.default_rng(0)
    return "generated sentences", [reworded_pair(generator, 22) for _ in range(1725)]


@pytest.mark.parametrize("gap", [None, 1])
def test_batch(benchmark, source, gap):
    assert all(match.optimal for match in benchmark(best_matches, source[1], gap=gap))


def relaxation_first(model):
    """Return the optimum, and whether the linear relaxation was enough to prove it.

    Both solvers are about twice as fast on these models without presolving.
    """
    matrix = model["constraints"].A
    relaxed = linprog(model["c"], A_eq=matrix, b_eq=np.ones(matrix.shape[0]), options={"presolve": False})
    if np.abs(relaxed.x - relaxed.x.round()).max() < 1e-6:
        return relaxed.fun, True
    return milp(**model, options={"presolve": False, "mip_rel_gap": 0}).fun, False


def test_against_scipy(source, table, seconds):
    name, pairs = source[0], source[1][::5]
    rows = []
    for gap in (None, 1):
        models = [partition_model(*pair, gap) for pair in pairs]
        start = time.process_time()
        scores, relaxed = zip(*map(relaxation_first, models), strict=True)
        theirs = (time.process_time() - start) / len(pairs)
        # All pairs, so that the vectors come from main memory as they would in real use.
        ours = seconds(lambda gap=gap: best_matches(source[1], gap=gap), rounds=10) / len(source[1])
        assert [match.score for match in best_matches(pairs, gap=gap)] == pytest.approx(scores, rel=1e-5, abs=1e-5)
        times = f"{ours * 1e6:.1f} µs", f"{theirs * 1e3:.1f} ms"
        rows.append((gap, *times, f"{np.mean(relaxed):.0%}", f"{theirs / ours:,.0f}×"))
    header = "gap", "best_matches", "linprog, then milp if fractional", "linprog sufficed", "ratio"
    table(f"a pair of {name}", header, rows)


def test_two_workers(source, table, seconds):
    name, pairs = source
    one, two = (seconds(lambda n=n: best_matches(pairs, workers=n), rounds=30, wall=True) for n in (1, 2))
    assert [m.score for m in best_matches(pairs, workers=2)] == [m.score for m in best_matches(pairs)]
    row = f"{one * 1e3:.1f} ms", f"{two * 1e3:.1f} ms", f"{one / two:.2f}×"
    table(f"workers, on {name}", ("one", "two", "ratio"), [row])


def test_proofs_on_msrp(msrp, table, seconds):
    left, right = zip(*msrp, strict=True)
    sets = {
        "test pairs": msrp,
        "right sides shuffled": list(zip(left, random.Random(0).sample(right, len(right)), strict=True)),
        "ten pairs joined": [
            (encode(joined(left[at : at + 10])), encode(joined(right[at : at + 10]))) for at in range(0, 1720, 10)
        ],
    }
    rows = []
    for name, pairs in sets.items():
        for gap in (None, 1):
            matches = best_matches(pairs, gap=gap)
            roots = np.mean([len(match.pairs) == 1 and not any(match.unmatched) for match in matches])
            each = seconds(lambda pairs=pairs, gap=gap: best_matches(pairs, gap=gap)) / len(pairs)
            rows.append((name, gap, proved(matches), f"{roots:.1%}", f"{each * 1e6:,.0f} µs"))
            assert np.mean([match.optimal for match in matches]) >= 0.95
    table("proofs on MSRP", ("pairs", "gap", "proved", "roots only", "time"), rows)


@pytest.mark.parametrize("kind", ["sentence-like", "random 4-d"])
def test_sizes(kind, table):
    generator = np.random.default_rng(0)
    rows = []
    for leaves, count in ((10, 1000), (22, 400), (45, 100), (110, 20), (220, 6), (2000, 1)):
        pairs = [
            reworded_pair(generator, leaves)
            if kind == "sentence-like"
            else (random_tree(generator, leaves), random_tree(generator, leaves))
            for _ in range(count)
        ]
        row = [leaves]
        for gap in (None, 1):
            start = time.process_time()
            matches = best_matches(pairs, gap=gap)
            row += [f"{(time.process_time() - start) / count * 1e3:,.3f} ms", proved(matches)]
            assert all(match.lower_bound <= match.score for match in matches)
        rows.append([*row, peak_memory(pairs[:3], None)])
    table(f"{kind} trees", ("leaves", "no gap", "proved", "gap 1", "proved", "memory"), rows)


def test_the_thesis_enumeration(source, table):
    name, pairs = source[0], source[1][::15]
    best = np.array([best_match(*pair).score for pair in pairs])
    excess = np.array([capped_enumeration(*pair) for pair in pairs])[best > 0] / best[best > 0] - 1
    assert excess.min() > -1e-5
    row = f"{np.mean(excess < 1e-5):.0%}", f"{np.median(excess):.0%}", f"{excess.mean():.0%}", f"{excess.max():.0%}"
    table(f"the best of 100,000 matches, on {name}", ("optimal", "median excess", "mean", "worst"), [row])
