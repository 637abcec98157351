"""Scoring and mining from raw text, beside sentence embeddings."""

import os
import random
import subprocess
import sys
import time
import warnings
from itertools import cycle, islice

import pandas as pd
import pytest
import wikipedia
from minilm import MeanVectors, MiniLM

from treematch import mine, score_pairs
from treematch.tables.columns import Wanted
from treematch.tables.opening import Source, open_table

# The process's own high-water mark: ru_maxrss would start from its parent's.
PRINT_PEAK = """
import re
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
COMMAND = """
import sys
from treematch.cli import main
main(sys.argv[1:], standalone_mode=False)
"""
FIRST_CALLS = """
import sys, threading, treematch
barrier = threading.Barrier(int(sys.argv[1]))
def first_call():
    barrier.wait()
    treematch.compare("The bank sued the tenant", "The tenant was sued by the bank")
threads = [threading.Thread(target=first_call) for _ in range(barrier.parties)]
[thread.start() for thread in threads], [thread.join() for thread in threads]
"""


def peak_megabytes(program, *arguments):
    return int(subprocess.check_output([sys.executable, "-c", program + PRINT_PEAK, *arguments])) / 1024


def read_pairs(path, header=True):
    with open_table(Source(str(path), Wanted(2), header)) as table:
        return [table.texts(row) for row in table.rows]


@pytest.fixture(scope="module")
def msrp(data):
    pairs = read_pairs(data / "en/msrp/msr_paraphrase_test.txt")
    score_pairs(pairs[:1])  # loads the models
    return pairs


@pytest.fixture(scope="module")
def sentences(data, msrp):
    return wikipedia.sentences(data, 200_000)


def timed_mining(texts):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "skipped|.*reached the cap")
        start = time.process_time()
        pairs = mine(texts, errors="skip")
    return pairs, time.process_time() - start


def test_score_pairs_beside_embeddings(msrp, seconds, table):
    ours = seconds(lambda: score_pairs(msrp))
    peers = {"MiniLM": MiniLM(), "MiniLM, int8": MiniLM(int8=True), "mean of static vectors": MeanVectors()}
    theirs = {name: seconds(lambda peer=peer: peer.cosines(msrp), rounds=1) for name, peer in peers.items()}
    rows = [(name, f"{len(msrp) / took:,.0f}", f"{took / ours:.2f}") for name, took in {"ours": ours, **theirs}.items()]
    table("Scoring MSRP test from raw text, one core", ("system", "pairs/s", "time against ours"), rows)
    assert theirs["MiniLM"] >= 20 * ours


def test_two_workers(msrp, seconds, table):
    if (os.cpu_count() or 1) < 2:
        pytest.skip("needs two cores")
    one, two = (seconds(lambda count=count: score_pairs(msrp * 8, workers=count), wall=True) for count in (1, 2))
    rows = [(count, f"{8 * len(msrp) / took:,.0f}", f"{one / took:.2f}") for count, took in ((1, one), (2, two))]
    table("score_pairs on threads", ("workers", "pairs/s", "speed-up"), rows)
    assert one >= 1.7 * two


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_of_score(data, tmp_path, table):
    pairs = read_pairs(data / "en/stsb/sts-train.csv.gz", header=False)
    peaks = {}
    for count in (100_000, 1_000_000):
        with open(tmp_path / "pairs.tsv", "w", encoding="utf-8") as file:
            file.write("text1\ttext2\n")
            # A new word in every row shows any cache that grows without bound.
            file.writelines(f"{a} x{at}\t{b}\n" for at, (a, b) in enumerate(islice(cycle(pairs), count)))
        peaks[count] = peak_megabytes(COMMAND, "score", tmp_path / "pairs.tsv", "-o", tmp_path / "out.tsv")
    table("treematch score", ("rows", "peak MB"), [(f"{count:,}", f"{peak:.0f}") for count, peak in peaks.items()])
    assert peaks[1_000_000] <= min(1.1 * peaks[100_000], 600)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("group_rows", [10_000, 1_000_000])
def test_memory_of_score_on_parquet(data, tmp_path, table, group_rows):
    pytest.importorskip("pyarrow", reason="needs the parquet extra")
    pairs = read_pairs(data / "en/stsb/sts-train.csv.gz", header=False)
    peaks = {}
    for count in (50_000, 500_000):
        rows = [(at, f"{a} x{at}", b) for at, (a, b) in enumerate(islice(cycle(pairs), count))]
        pd.DataFrame(rows, columns=["id", "text1", "text2"]).to_parquet(tmp_path / "in.pq", row_group_size=group_rows)
        peaks[count] = peak_megabytes(COMMAND, "score", tmp_path / "in.pq", "-o", tmp_path / "out.pq")
    rows = [(f"{count:,}", f"{peak:.0f}", f"{peak / peaks[50_000]:.2f}") for count, peak in peaks.items()]
    table(f"treematch score on Parquet, in groups of up to {group_rows:,} rows", ("rows", "peak MB", "ratio"), rows)
    assert peaks[500_000] <= 1.3 * peaks[50_000]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_of_first_calls_on_threads(table):
    peaks = {threads: peak_megabytes(FIRST_CALLS, str(threads)) for threads in (1, 32)}
    rows = [(threads, f"{peak:.0f}", f"{peak / peaks[1]:.2f}") for threads, peak in peaks.items()]
    table("Threads that make their first compare at once", ("threads", "peak MB", "ratio"), rows)
    assert peaks[32] <= 1.3 * peaks[1]


@pytest.fixture(scope="module")
def planted(data, msrp):
    """The pairs of MSRP test and STS-B dev that the model accepts."""
    pairs = list(dict.fromkeys(msrp + read_pairs(data / "en/stsb/sts-dev.csv.gz", header=False)))
    return [
        pair for pair, chance in zip(pairs, score_pairs(pairs), strict=True) if chance >= 0.5 and len(set(pair)) > 1
    ]


def mined_among(sentences, planted, total):
    """Return the share of the planted pairs that mining `total` texts finds, and its seconds."""
    texts = list(dict.fromkeys(text for pair in planted for text in pair))
    texts += sentences[: total - len(texts)]
    random.Random(0).shuffle(texts)
    pairs, took = timed_mining(texts)
    found = {frozenset((texts[i], texts[j])) for i, j, _ in pairs.tolist()}
    return sum(frozenset(pair) in found for pair in planted) / len(planted), took


def test_mining_finds_planted_pairs(sentences, planted, table):
    share, took = mined_among(sentences, planted, 100_000 + len({text for pair in planted for text in pair}))
    rows = [(f"{len(planted):,}", f"{share:.1%}", f"{took:.1f}")]
    table("Pairs planted among 100,000 Wikipedia sentences", ("planted", "found", "seconds"), rows)
    assert share >= 0.97


def test_mining_beside_embedding(sentences, seconds, table):
    texts, peer = sentences[:20_000], MiniLM()
    ours, theirs = timed_mining(texts)[1], seconds(lambda: peer.embed(texts), rounds=1)
    rows = [("mine", f"{ours:.1f}", "1.0"), ("MiniLM, embedding only", f"{theirs:.1f}", f"{theirs / ours:.1f}")]
    table("20,000 Wikipedia sentences, one core", ("system", "seconds", "time against ours"), rows)
    assert theirs >= 8 * ours


def test_mining_scales(sentences, planted, table):
    small = timed_mining(sentences[:20_000])[1]
    share, large = mined_among(sentences, planted, 200_000)
    rows = [("20,000", f"{small:.1f}", "1.0", ""), ("200,000", f"{large:.1f}", f"{large / small:.1f}", f"{share:.1%}")]
    table("mine, one core", ("texts", "seconds", "ratio", "planted pairs found"), rows)
    assert large <= 15 * small
