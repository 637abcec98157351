"""The trainer's kernels against plain NumPy twins."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cwembed._network import BATCH, Kernel
from cwembed._tokens import LINE_END, TokenNumbers
from cwembed._weights import Shape, Weights

LEARNED = ("matrix", "hidden", "bias", "output")


@st.composite
def networks(draw, most_windows=BATCH):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    sizes = st.sampled_from([1, 3, 16, 21, 100, 133])
    shape = Shape(draw(sizes), draw(st.integers(2, 5)), draw(sizes))
    weights = Weights(draw(st.sampled_from([2, 30, 3000])), shape)
    for name in LEARNED:
        part = weights.parts()[name]
        part[...] = random.normal(size=part.shape) / (shape.dim**0.5 if name == "hidden" else 1)
    count = draw(st.sampled_from([1, 7, 50, most_windows]))
    windows = random.integers(len(weights.table), size=(count, shape.ngram + 1), dtype=np.int32)
    return weights, draw(st.integers(0, shape.ngram - 1)), windows


def in_float64(weights):
    return {name: part.astype(float) for name, part in weights.parts().items()}


def twins(windows, corrupted):
    corrupt = windows[:, :-1].copy()
    corrupt[:, corrupted] = windows[:, -1]
    return windows[:, :-1], corrupt


def units(net, words):
    return 1 / (1 + np.exp(-(net["matrix"][words].reshape(len(words), -1) @ net["hidden"] + net["bias"])))


def shortfalls(net, windows, corrupted):
    real, corrupt = (units(net, words) @ net["output"] for words in twins(windows, corrupted))
    return 1 - real + corrupt


def away_from_the_hinge(net, windows, corrupted):
    return windows[np.abs(shortfalls(net, windows, corrupted)) > 1e-2]


def plain_step(net, windows, corrupted, word_rate, dense_rate):
    dim = net["matrix"].shape[1]
    violators = windows[shortfalls(net, windows, corrupted) > 0]
    dense = {name: np.zeros_like(net[name]) for name in LEARNED[1:]}
    by_position = np.zeros((windows.shape[1] - 1, *net["matrix"].shape))
    for sign, words in zip((-1, 1), twins(violators, corrupted), strict=True):
        for window in words:
            hidden = units(net, window[None])[0]
            slope = sign * net["output"] * hidden * (1 - hidden)
            dense["hidden"] += np.outer(net["matrix"][window], slope)
            dense["bias"] += slope
            dense["output"] += sign * hidden
            by_position[np.arange(len(window)), window] += (net["hidden"] @ slope).reshape(-1, dim)
    for gradient in by_position:
        net["word_squares"] += (gradient**2).mean(axis=1)
        net["matrix"] -= word_rate * gradient / np.sqrt(net["word_squares"])[:, None]
    gradient = np.vstack(list(dense.values()))
    net["dense_squares"] += gradient**2
    step = dense_rate * gradient / np.sqrt(net["dense_squares"])
    net["hidden"] -= step[:-2]
    net["bias"] -= step[-2]
    net["output"] -= step[-1]


@settings(max_examples=40)
@given(networks(most_windows=2 * BATCH + 5))
def test_scores_equal_the_plain_network(case):
    weights, corrupted, windows = case
    net = in_float64(weights)
    expected = [units(net, words) @ net["output"] for words in twins(windows, corrupted)]
    np.testing.assert_allclose(weights.kernel(corrupted).score(windows).T, expected, atol=1e-4)


@settings(max_examples=40)
@given(networks())
def test_gradient_equals_finite_differences(case):
    weights, corrupted, windows = case
    net = in_float64(weights)
    windows = away_from_the_hinge(net, windows, corrupted)
    if not len(windows):
        return

    def loss(changed):
        return np.maximum(0, shortfalls(net | changed, windows, corrupted)).sum()

    found = Weights(len(weights.table), weights.shape)
    value, found.table[...], found.dense[...] = weights.kernel(corrupted).gradient(windows)
    assert value == pytest.approx(loss({}), rel=1e-4, abs=1e-4)
    for name in LEARNED:
        nudge = 1e-6 * np.random.default_rng(0).normal(size=net[name].shape)
        slope = (loss({name: net[name] + nudge}) - loss({name: net[name] - nudge})) / 2e-6
        assert (found.parts()[name] * nudge).sum() / 1e-6 == pytest.approx(slope, rel=1e-3, abs=2e-3)


@settings(max_examples=15)
@given(networks(most_windows=200))
def test_a_step_equals_plain_adagrad(case):
    weights, corrupted, windows = case
    weights.word_squares[...] = weights.dense_squares[...] = 0.1
    net = in_float64(weights)
    windows = away_from_the_hinge(net, windows, corrupted)
    if not len(windows):
        return
    weights.kernel(corrupted).train(windows, weights.word_squares, weights.dense_squares, 0.1, 0.02)
    plain_step(net, windows, corrupted, 0.1, 0.02)
    for name, part in weights.parts().items():
        np.testing.assert_allclose(part, net[name], rtol=1e-3, atol=1e-4, err_msg=name)
    assert not weights.table[:, weights.shape.dim :].any()
    assert not weights.dense[:, weights.shape.hidden :].any()


def test_a_loss_total_past_2_to_the_27_keeps_growing():
    weights = Weights(2, Shape(1, 2, 1))
    parts = weights.parts()
    parts["matrix"][:, 0], parts["hidden"][1], parts["output"][0] = (-1, 1), 100, 2**27
    windows = np.array([[0, 0, 1]] + [[0, 0, 0]] * 5000, dtype=np.int32)

    def total(count):
        return weights.kernel(1).train(windows[:count], weights.word_squares, weights.dense_squares, 0, 0)

    assert total(1) == pytest.approx(2**27, rel=1e-5)
    assert total(5001) == total(1) + 5000


def test_the_kernel_refuses_what_would_crash_it():
    weights = Weights(4, Shape(3, 2, 3))
    kernel = weights.kernel(1)
    for bad in [[0, 0, 4]], [[0, -1, 0]], [[0, 0]]:
        with pytest.raises(ValueError, match="window"):
            kernel.score(np.array(bad, dtype=np.int32))
    with pytest.raises(ValueError, match="at most"):
        kernel.gradient(np.zeros((BATCH + 1, 3), dtype=np.int32))
    with pytest.raises(ValueError, match="shapes"):
        kernel.train(np.zeros((1, 3), dtype=np.int32), weights.word_squares[:2], weights.dense_squares, 1, 1)
    with pytest.raises(ValueError, match="shapes"):
        Kernel(weights.table, weights.dense, 3, 3, 3, 0)


@given(st.lists(st.text("ab א😀\n\t\xa0\u2028", max_size=40), max_size=4))
def test_token_numbers_equal_split(blocks):
    numbering, numbers, seen = TokenNumbers(), {}, []
    for line in " ".join(blocks).split("\n"):
        if seen and seen[-1] != LINE_END:
            seen.append(LINE_END)
        seen += [numbers.setdefault(token, len(numbers) + 1) for token in line.split()]
    assert [number for block in blocks for number in numbering.number(block)] == seen
    assert numbering.spellings() == ["", *numbers]
    assert numbering.counts().tolist() == [0, *map(seen.count, numbers.values())]


def test_token_numbers_survive_growth():
    numbering, text = TokenNumbers(), " ".join(map(str, range(5000)))
    assert numbering.number(f"{text} {text}").tolist() == 2 * list(range(1, 5001))
    assert set(numbering.counts()[1:]) == {2}


@pytest.mark.skipif("TREEMATCH_SIMD" in os.environ, reason="the vector code is already chosen")
@pytest.mark.parametrize("code", ["portable", "avx2"])
def test_narrower_vector_code_passes_too(code):
    files = [__file__, Path(__file__).parents[1] / "encoding/test_recursion.py"]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", "not token", *files]
    subprocess.run(command, env=os.environ | {"TREEMATCH_SIMD": code}, check=True)
