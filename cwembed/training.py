"""Trains word vectors by Collobert and Weston's ranking loss, with Stanovsky's curriculum."""

import math
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from numbers import Integral, Real
from pathlib import Path
from typing import Literal

import numpy as np
from tqdm import tqdm

from . import storage
from ._corpus import Corpus
from ._epoch import EpochRunner
from ._network import MAX_WEIGHTS
from ._text import Source, text_blocks
from ._weights import Shape, Weights
from .model import Epoch, Model, load_model
from .vectors import Vectors

_MAX_SIZES = {"dim": 4096, "ngram": 64, "hidden": 4096}
_MAX_DENSE_WEIGHTS = min(MAX_WEIGHTS, 1 << 22)  # a batch of a larger network would be deaf to Ctrl-C
_MAX_WORKERS = 1024
_MAX_EPOCHS = 1 << 40


def train(
    corpus: Source,
    *,
    dim: int = 100,
    ngram: int = 5,
    hidden: int = 100,
    curriculum: Sequence[int] = (5000, 10000, 30000, 50000, 100000),
    epochs: int = 2,
    corrupt: Literal["last", "middle"] = "last",
    learning_rate: float = 0.1,
    lowercase: bool = True,
    fold_numbers: bool = True,
    seed: int = 0,
    workers: int = 1,
    checkpoint: storage.PathLike | None = None,
    resume: bool = False,
    progress: bool = False,
) -> Model:
    """Learn to score each window of `ngram` words above a copy in which one word was replaced at random.

    `corpus` is a path, paths (UTF-8; plain, `.gz`, `.bz2` or `.xz`; tokens separated by spaces), or token
    lists. A window never crosses a line. Each size in `curriculum` is a stage of `epochs` passes over the
    windows that hold only that many of the commonest words. `corrupt` says which word is replaced.

    With one worker, the same `seed` gives the same vectors; `workers=-1` uses every core. `checkpoint` is a
    file that is rewritten after each epoch, and with `resume` training goes on from it, if it exists.
    """
    shape = _shape(dim, ngram, hidden)
    stages = _stages(curriculum)
    epochs, seed = _whole("epochs", epochs, 1, _MAX_EPOCHS), _whole("seed", seed, 0)
    workers = _cores() if workers == -1 else _whole("workers", workers, 1, _MAX_WORKERS)
    if corrupt not in ("last", "middle"):
        raise ValueError(f"corrupt must be 'last' or 'middle', got {corrupt!r}")
    if not isinstance(learning_rate, Real) or not 0 < learning_rate <= sys.float_info.max:
        raise ValueError(f"learning_rate must be a positive number, got {learning_rate!r}")
    if resume and checkpoint is None:
        raise ValueError("resume needs the path of a checkpoint")
    if checkpoint is not None:
        storage.check_writable(checkpoint)
    lookup = {"lowercase": bool(lowercase), "fold_numbers": bool(fold_numbers)}
    run = vars(shape) | lookup | {"curriculum": stages, "epochs": epochs, "corrupt": corrupt, "seed": seed}
    run["learning_rate"] = float(learning_rate)
    earlier = _earlier_run(checkpoint, run) if resume and checkpoint and Path(checkpoint).exists() else None

    with tempfile.TemporaryFile() as spool:
        text = Corpus(_counted(text_blocks(corpus), progress), spool, stages[-1], **lookup)
        if not text.has_window(shape.ngram):
            raise ValueError(
                f"the corpus has no line with {shape.ngram} words in a row that are among its "
                f"{stages[-1]:,} commonest, so there is nothing to train on"
            )
        run["corpus"] = text.checksum
        if earlier and earlier._run.get("corpus") != text.checksum:
            raise ValueError(f"cannot resume from {checkpoint}: it was trained on another corpus")
        weights = earlier._weights if earlier else Weights(len(text.words), shape)
        history = earlier.history if earlier else []
        if not earlier:
            weights.randomize(np.random.default_rng([seed, 0]))

        def model() -> Model:
            vectors = Vectors(
                text.words,
                weights.parts()["matrix"],
                frequencies=text.frequencies,
                lowercase=lowercase,
                fold_numbers=fold_numbers,
            )
            return Model(vectors, weights, history, run)

        corrupted = shape.ngram - 1 if corrupt == "last" else shape.ngram // 2
        runner = EpochRunner(text, weights, corrupted=corrupted, rate=learning_rate, seed=seed, workers=workers)
        total = len(stages) * epochs
        with _bar(progress, "training", total=total, initial=len(history)) as bar:
            for number in range(len(history), total):
                history.append(runner.run(number, min(stages[number // epochs], len(text.words)), bar.update))
                if checkpoint is not None:
                    model().save(checkpoint)
                if progress:
                    bar.write(_summary(history[-1], number, total), file=sys.stderr)
        return model()


def _whole(name: str, value: object, least: int, most: float = math.inf) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        bounds = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        raise ValueError(f"{name} must be a whole number {bounds}, got {value!r}")
    return int(value)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _shape(dim: int, ngram: int, hidden: int) -> Shape:
    shape = Shape(
        _whole("dim", dim, 1, _MAX_SIZES["dim"]),
        _whole("ngram", ngram, 2, _MAX_SIZES["ngram"]),
        _whole("hidden", hidden, 1, _MAX_SIZES["hidden"]),
    )
    if shape.dim * shape.ngram * shape.hidden > _MAX_DENSE_WEIGHTS:
        raise ValueError(f"dim × ngram × hidden must be at most {_MAX_DENSE_WEIGHTS:,}")
    return shape


def _stages(curriculum: Sequence[int]) -> list[int]:
    sizes = curriculum if isinstance(curriculum, Iterable) else [curriculum]
    stages = [_whole("each curriculum size", size, 2) for size in sizes]
    if not stages or any(later < former for former, later in pairwise(stages)):
        raise ValueError(f"curriculum must be one or more vocabulary sizes, smallest first, got {stages}")
    return stages


def _earlier_run(checkpoint: storage.PathLike, run: storage.Settings) -> Model:
    earlier = load_model(checkpoint)
    for name, value in run.items():
        if earlier._run.get(name) != value:
            raise ValueError(
                f"cannot resume from {checkpoint}: it was trained with {name}={earlier._run.get(name)}, not {value}"
            )
    return earlier


def _bar(shown: bool, title: str, *, total: int, initial: int) -> tqdm:
    layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    # The slack absorbs the rounding of an epoch's shares. None hides the bar where there is no terminal.
    return tqdm(desc=title, total=total + 1e-6, initial=initial, bar_format=layout, disable=None if shown else True)


def _counted(blocks: Iterable[str], shown: bool) -> Iterator[str]:
    with tqdm(desc="reading", unit=" characters", unit_scale=True, disable=None if shown else True) as bar:
        for block in blocks:
            bar.update(len(block))
            yield block


def _summary(epoch: Epoch, number: int, total: int) -> str:
    parts = [f"epoch {number + 1}/{total}: {epoch.vocabulary:,} words", f"{epoch.windows:,} windows"]
    if epoch.loss is not None:
        parts.append(f"loss {epoch.loss:.4f}")
    if epoch.held_out_loss is not None:
        parts.append(f"held-out loss {epoch.held_out_loss:.4f} ({epoch.held_out_error:.1%} ranked wrongly)")
    return ", ".join([*parts, f"{epoch.seconds:.1f} s"])
