"""The Collobert & Weston trainer beside PyTorch, and the autoencoder's encoding beside NumPy."""

import lzma
import subprocess
import sys
import tempfile
import time

import numpy as np
import pytest
from generated import random_heads
from threadpoolctl import threadpool_limits

import cwembed
from cwembed._corpus import Corpus
from cwembed._text import text_blocks
from treematch import RecursiveAutoencoder, Tree, encode
from treematch.encoding._recursion import merges

FIRST_STAGE = {"curriculum": [5000], "epochs": 2}
# Multiply-adds of a window whose twin shares four words: forward, and twice that for the two gradients.
WINDOW_WORK = 3 * 6 * 100 * 100

PEAK_MEMORY = """
import re, sys, cwembed
cwembed.train(sys.argv[1:], curriculum=[5000], epochs=1)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


@pytest.fixture(scope="module")
def text(data, tmp_path_factory):
    """One English corpus file, as it is but for the compression."""
    path = tmp_path_factory.mktemp("corpus") / "wikipedia.txt"
    path.write_bytes(lzma.decompress((data / "en/corpus/wikipedia-1.txt.xz").read_bytes()))
    return path


def some_windows(path, count):
    """Return the 5,000 commonest words, and windows of their ranks, each with a corrupting rank."""
    random = np.random.default_rng(1)
    with tempfile.TemporaryFile() as spool:
        corpus = Corpus(text_blocks(path), spool, 5000, lowercase=True, fold_numbers=True)
        windows = np.concatenate([corpus.windows(job, 5, 5000, random) for job in corpus.jobs(random)])
    return corpus.words, windows[:count]


def pytorch_speed(windows, batch, sparse, seconds):
    """The same network, with plain SGD, on windows that are already in memory."""
    torch = pytest.importorskip("torch")
    torch.set_num_threads(1)
    nn = torch.nn
    table = nn.Embedding(5000, 100, sparse=sparse)
    network = nn.Sequential(table, nn.Flatten(), nn.Linear(500, 100), nn.Sigmoid(), nn.Linear(100, 1))
    optimizer = torch.optim.SGD(network.parameters(), lr=0.01)
    batches = torch.from_numpy(windows[: 40 * batch].astype(np.int64)).split(batch)

    def run():
        for rows in batches:
            optimizer.zero_grad()
            (1 - network(rows[:, :5]) + network(rows[:, [0, 1, 2, 3, 5]])).clamp(min=0).sum().backward()
            optimizer.step()

    return 40 * batch / seconds(run)


def sgemm_speed(seconds):
    square = np.ones((1500, 1500), dtype=np.float32)
    with threadpool_limits(1):
        return len(square) ** 3 / seconds(lambda: square @ square)


def test_one_core_against_pytorch(text, table, seconds):
    _, windows = some_windows(text, 40 * 1024)
    peers = {
        f"PyTorch, batch {batch}": max(pytorch_speed(windows, batch, sparse, seconds) for sparse in (False, True))
        for batch in (1, 64, 256, 1024)
    }
    start = time.process_time()
    history = cwembed.train(text, **FIRST_STAGE).history
    ours = sum(epoch.windows for epoch in history) / (time.process_time() - start)
    limit = sgemm_speed(seconds) / WINDOW_WORK
    speeds = peers | {"sgemm's limit for every product": limit, "cwembed, reading included": ours}
    table(
        "training on one core",
        ["", "windows/s", "cwembed is"],
        [[name, f"{speed:,.0f}", f"{ours / speed:.2f}×"] for name, speed in speeds.items()],
    )
    assert ours >= 3 * max(peers.values())


def test_two_workers(text, table):
    speeds = {}
    for workers in 1, 2:
        start = time.perf_counter()
        history = cwembed.train(text, workers=workers).history
        elapsed, windows = time.perf_counter() - start, sum(epoch.windows for epoch in history)
        speeds[workers] = windows / elapsed, history[-1].held_out_loss
    table(
        "training on threads: the full curriculum, reading included",
        ["workers", "windows/s", "against one", "held-out loss"],
        [
            [workers, f"{speed:,.0f}", f"{speed / speeds[1][0]:.2f}×", f"{loss:.4f}"]
            for workers, (speed, loss) in speeds.items()
        ],
    )
    assert speeds[2][0] >= 1.6 * speeds[1][0]


def test_ranking_against_word_frequency(text, data, table):
    """The held-out windows come from another file, so from other articles."""
    model = cwembed.train(text, **FIRST_STAGE)
    words, windows = some_windows(data / "en/corpus/wikipedia-2.txt.xz", 400_000)
    rows = model.vectors.rows(words)[windows[:, :5]]
    real = rows[(rows >= 0).all(axis=1)]
    corrupt = real.copy()
    corrupt[:, -1] = np.random.default_rng(0).integers(5000, size=len(real))
    spelled = np.array(model.vectors.words, dtype=object)
    ours = np.mean(model.score(spelled[real].tolist()) < model.score(spelled[corrupt].tolist()))
    by_frequency = np.mean(real[:, -1] > corrupt[:, -1])
    table(
        f"{len(real):,} held-out windows scored below their corrupt twin",
        ["by frequency", "cwembed", "ratio"],
        [[f"{by_frequency:.1%}", f"{ours:.1%}", f"{ours / by_frequency:.2f}×"]],
    )
    assert ours <= 0.65 * by_frequency


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_at_ten_times_the_corpus(text, table):
    once, tenfold = (
        int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, *[text] * copies])) / 1024 for copies in (1, 10)
    )
    row = [f"{once:.0f} MB", f"{tenfold:.0f} MB", f"{tenfold / once:.2f}×"]
    table("peak memory of training", ["one file", "ten copies", "ratio"], [row])
    assert tenfold <= 1.2 * once


def numpy_encoding(leaves, children, matrix, bias):
    rows = [leaf / np.linalg.norm(leaf) for leaf in leaves]
    for left, right in children:
        parent = np.tanh(np.concatenate([rows[left], rows[right]]) @ matrix + bias)
        rows.append(parent / np.linalg.norm(parent))
    return np.array(rows)


def encoding_times(dim, seconds):
    """Return seconds a tree for NumPy and for us, first from leaf vectors and then from words."""
    random = np.random.default_rng(0)
    vectors = cwembed.Vectors(map(str, range(5000)), random.normal(size=(5000, dim)))
    trees = [Tree.from_heads(random.choice(vectors.words, 22).tolist(), random_heads(random, 22)) for _ in range(200)]
    autoencoder = RecursiveAutoencoder(vectors, epochs=1).fit(trees)
    kernel, parts = autoencoder._layers.kernel, autoencoder._layers.parts()
    layer = parts["encoder"].copy(), parts["encoder_bias"].copy()
    inputs = [(tree, vectors.lookup(tree.words), merges(tree._packed).tolist()) for tree in trees]

    def numpy_tree(tree, _, children):
        return Tree(tree.parents, numpy_encoding(vectors.lookup(tree.words), children, *layer), tree.words)

    def each(function):
        return seconds(lambda: all(function(*row) is not None for row in inputs), rounds=20) / len(trees)

    with threadpool_limits(1):
        return (
            (
                each(lambda _, leaves, children: numpy_encoding(leaves, children, *layer)),
                each(lambda tree, leaves, _: kernel.encode(tree._packed, leaves)),
            ),
            (each(numpy_tree), each(lambda tree, *_: encode(tree, autoencoder))),
        )


def test_encoding_against_numpy(table, seconds):
    """The thesis and our trainer have 100 dimensions, and the bundled vectors 128."""
    times = {dim: encoding_times(dim, seconds) for dim in (100, 128)}
    table(
        "autoencoding a tree of 22 words",
        ["dimensions", "", "NumPy, node by node", "treematch", "ratio"],
        [
            [dim, name, f"{theirs * 1e6:.0f} µs", f"{ours * 1e6:.1f} µs", f"{theirs / ours:.1f}×"]
            for dim, both in times.items()
            for name, (theirs, ours) in zip(["vectors to vectors", "words to a Tree"], both, strict=True)
        ],
    )
    theirs, ours = times[100][0]
    assert theirs >= 10 * ours
