"""What holds for every call and command: threads, huge numbers, and Windows."""

import io
import subprocess
import sys

import click
import numpy as np
import pytest

import cwembed
import treematch
from treematch import reductions
from treematch.cli import main

HUGE = 10**400
FIRST_CALLS = """
import collections, threading
import treematch
from cwembed import storage

reads, read, barrier = [], storage.read, threading.Barrier(32)
storage.read = lambda path, kinds: reads.append(str(path)) or read(path, kinds)

def first_call(text):
    barrier.wait()
    treematch.compare(text, text)

threads = [threading.Thread(target=first_call, args=[text]) for text in ["It rains", "יורד גשם"] * 16]
[thread.start() for thread in threads], [thread.join() for thread in threads]
print(*collections.Counter(reads).values())
"""


def test_threads_load_each_model_once():
    assert (
        subprocess.check_output([sys.executable, "-X", "utf8", "-"], input=FIRST_CALLS.encode()).split() == [b"1"] * 6
    )


@pytest.mark.parametrize(
    "call",
    [
        lambda tree: treematch.best_match(tree, tree, gap=HUGE),
        lambda tree: list(treematch.best_matches([(tree, tree)], gap=HUGE)),
        lambda tree: treematch.match_score(tree, tree, [], gap=HUGE),
        lambda tree: treematch.find_match(tree, tree, HUGE),
        lambda tree: treematch.find_match(tree, tree, 1, tolerance=HUGE),
        lambda tree: treematch.Tree([-1], [[HUGE]]),
        lambda tree: treematch.encode(tree, weights=[HUGE, 1]),
        lambda tree: treematch.mine(["a", "b"], threshold=HUGE),
        lambda tree: treematch.mine(["a", "b"], times=[0, HUGE], within="6h"),
        lambda tree: treematch.mine(["a", "b"], times=[0, 1], within=HUGE),
        lambda tree: treematch.RecursiveAutoencoder(learning_rate=HUGE).fit([tree]),
        lambda tree: reductions.exact_cover(HUGE, []),
        lambda tree: cwembed.Vectors(["a"], [[HUGE]]),
        lambda tree: cwembed.Vectors(["a"], np.eye(1), frequencies=[HUGE]),
        lambda tree: cwembed.train([list("abcdef")], learning_rate=HUGE),
        lambda tree: cwembed.train([list("abcdef")], epochs=HUGE),
    ],
)
def test_a_number_too_large_for_a_float_is_a_value_error(call):
    with pytest.raises(ValueError):
        call(treematch.encode(treematch.parse("It rains")))


def test_windows_leaves_texts_and_line_ends_alone(folder, monkeypatch):
    def as_on_windows(*arguments):
        output = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\r\n", write_through=True)
        with monkeypatch.context() as patch:
            patch.setattr(click.core, "os", type("Windows", (), {**vars(click.core.os), "name": "nt"}))
            patch.setattr(sys, "argv", ["treematch", *arguments])
            patch.setattr(sys, "stdout", output)
            main.main(standalone_mode=False)
        return output.buffer.getvalue()

    assert b"A: ~\nB: *.csv\n" in as_on_windows("compare", "~", "*.csv")
    parsed = as_on_windows("parse", "faq.txt")
    assert b"\n1\t" in parsed and b"\r" not in parsed
