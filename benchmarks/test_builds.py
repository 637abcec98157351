"""This build against another, whose Python `--against` names."""

import os
import random
import shutil
import subprocess
import sys
import time

import near_copies
import pytest
import wikipedia
from labelled_sets import headlines, msrp, sts_dev
from timed_calls import Build, in_turns

from treematch import score_pairs

HEADER = "this build", "the other", "times as fast"
FIRST_COMPARE = "import treematch; treematch.compare({!r}, {!r})"
SCORE = """
import re, sys
from treematch.cli import main
main(["score", "pairs.tsv", "-o", "scored.tsv"], standalone_mode=False)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


@pytest.fixture(scope="module")
def builds(request):
    if not (other := request.config.getoption("against")):
        pytest.skip("needs --against, with the Python of another build")
    if not (found := shutil.which(other)):
        raise pytest.UsageError(f"--against must name a Python, and {other} is no program")
    both = Build(sys.executable), Build(os.path.abspath(found))  # following links would leave its environment
    yield both
    for build in both:
        build.close()


@pytest.fixture(scope="module")
def sets(data):
    return {"MSRP": msrp(data, "test")[0], "headlines": headlines(data)[0]}


def per_item(builds, name, data, rounds=15, **options):
    ours, theirs, ratio = in_turns(builds, lambda build: build.timed(name, data, **options)[0], rounds)
    return f"{1e6 * ours / len(data):,.0f}", f"{1e6 * theirs / len(data):,.0f}", f"{ratio:.2f}"


def test_judging(builds, sets, table):
    rows = [
        (call, name, *per_item(builds, call, pairs if call == "score_pairs" else pairs[:600]))
        for call in ("score_pairs", "compare", "compare_pairs", "compare_pairs, matches")
        for name, pairs in sets.items()
    ]
    table("µs a pair, from raw text", ("call", "set", *HEADER), rows)


def test_parsing(builds, sets, table):
    rows = [
        (call, name, *per_item(builds, call, [text for pair in pairs for text in pair]))
        for call in ("parse_many", "parse_many, words")
        for name, pairs in sets.items()
    ]
    table("µs a text", ("call", "set", *HEADER), rows)


def test_matching(builds, sets, table):
    pairs = sets["MSRP"]
    joined = [tuple(map(" ".join, zip(*pairs[at : at + 10], strict=True))) for at in range(0, 400, 10)]
    rows = [
        (name, gap, *per_item(builds, "best_matches", own, 7, gap=gap))
        for name, own, gap in (("MSRP", pairs, None), ("MSRP", pairs, 1), ("ten joined", joined, None))
    ]
    table("best_matches of encoded trees, µs a pair", ("set", "gap", *HEADER), rows)


def test_mining(builds, sets, data, table):
    pairs = [pair for pair in dict.fromkeys([*sets["MSRP"], *sts_dev(data)[0]]) if len(set(pair)) > 1]
    planted = [pair for pair, chance in zip(pairs, score_pairs(pairs), strict=True) if chance >= 0.5]
    texts = list(dict.fromkeys(text for pair in planted for text in pair))
    texts += wikipedia.sentences(data, 200_000 - len(texts))
    random.Random(0).shuffle(texts)
    (ours, mined), (theirs, _) = (build.timed("mine", texts) for build in builds)
    found = {frozenset((texts[i], texts[j])) for i, j, _ in mined}
    share = sum(frozenset(pair) in found for pair in planted) / len(planted)
    rows = [(f"{ours:.0f}", f"{theirs:.0f}", f"{theirs / ours:.1f}", f"{share:.1%} of {len(planted)}")]
    table("mine on 200,000 sentences, s", (*HEADER, "planted pairs that this build finds"), rows)


def test_clustering(builds, data, table):
    kinds = {
        "log lines": near_copies.log_lines(50_000),
        "one template": near_copies.one_template(50_000),
        "retyped sentences": near_copies.retyped(wikipedia.sentences(data, 300), 50_000),
    }
    rows = []
    for name, texts in kinds.items():
        (ours, groups), (theirs, other_groups) = (build.timed("cluster", texts) for build in builds)
        counts = f"{len(set(groups)):,}; {len(set(other_groups)):,}"
        rows.append((name, f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}", counts))
    table("cluster on 50,000 texts, s", ("kind", *HEADER, "clusters of each"), rows)


def test_first_compare(builds, sets, tmp_path, table):
    def seconds(build, pair):
        start = time.perf_counter()
        subprocess.run([build.python, "-c", FIRST_COMPARE.format(*pair)], cwd=tmp_path, check=True)
        return time.perf_counter() - start

    rows = [
        (name, *(f"{value:.2f}" for value in in_turns(builds, lambda build, own=own: seconds(build, own[0]), 9)))
        for name, own in sets.items()
    ]
    table("from starting Python to a first compare, s", ("set", *HEADER), rows)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_of_score(builds, sets, tmp_path, table):
    rows = []
    for name, pairs in sets.items():
        lines = map("\t".join, [("text1", "text2"), *pairs * 10])
        (tmp_path / "pairs.tsv").write_text("\n".join(lines), encoding="utf-8")
        ours, theirs = (int(subprocess.check_output([one.python, "-c", SCORE], cwd=tmp_path)) >> 10 for one in builds)
        rows.append((name, ours, theirs, f"{ours / theirs:.2f}"))
    table("peak memory of treematch score, MB", ("set", *HEADER[:2], "ratio"), rows)
