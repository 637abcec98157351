"""The large models that the bundled ones learn from, with a cache that lets a stopped recipe go on."""

import os
import sqlite3
import tempfile
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from numpy.typing import NDArray
from onnxruntime.quantization import quantize_dynamic
from scipy.special import softmax
from tqdm import tqdm
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from treematch._base.parallel import chunked

Matrix = NDArray[np.float32]

ANSWERS = ("entailment", "neutral", "contradiction")

_TOKENS_PER_BATCH = 768  # more would not stay in the processor's cache
_MOST_TOKENS = 128
_ASKED_AT_ONCE = 5000


def unit(rows: Matrix) -> Matrix:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)


def cache_folder() -> Path:
    folder = Path(os.environ.get("TREEMATCH_RECIPE_CACHE") or Path.home() / ".cache" / "treematch-recipes")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _answers(teacher: str, questions: Sequence[str], load: Callable[[str], Callable[[list[str]], Matrix]]) -> Matrix:
    """Return a row for each question. The teacher is loaded only if the cache lacks one."""
    with closing(sqlite3.connect(cache_folder() / "teachers.sqlite", timeout=600)) as store:
        store.execute("pragma journal_mode = wal")  # several recipes may run at once
        store.execute("create table if not exists answers (teacher, question, answer, unique (teacher, question))")
        query = "select question, answer from answers where teacher = ? and question = ?"
        known = dict(row for question in questions for row in store.execute(query, (teacher, question)))
        if missing := sorted(set(questions) - known.keys(), key=len):
            ask = load(teacher)
            for asked in tqdm(list(chunked(missing, _ASKED_AT_ONCE)), desc=teacher, mininterval=10):
                new = {text: row.tobytes() for text, row in zip(asked, ask(asked).astype(np.float16), strict=True)}
                with store:
                    rows = [(teacher, *item) for item in new.items()]
                    store.executemany("insert or ignore into answers values (?, ?, ?)", rows)
                known |= new
    if not questions:
        return np.empty((0, 0), dtype=np.float32)
    packed = b"".join(known[question] for question in questions)
    return np.frombuffer(packed, dtype=np.float16).reshape(len(questions), -1).astype(np.float32)


def _in_eight_bits(model: torch.nn.Module) -> onnxruntime.InferenceSession:
    """ONNX Runtime answers about twice as fast as PyTorch, and nearly the same."""
    with tempfile.TemporaryDirectory() as folder:
        exact, rounded = f"{folder}/exact.onnx", f"{folder}/rounded.onnx"
        example, axes = (torch.ones(2, 9, dtype=torch.long),), {"ids": {0: "texts", 1: "tokens"}}
        torch.onnx.export(model.eval(), example, exact, input_names=["ids"], dynamic_axes=axes, dynamo=False)
        quantize_dynamic(exact, rounded, per_channel=True, op_types_to_quantize=["MatMul"])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        return onnxruntime.InferenceSession(rounded, options)


def _outputs(network: onnxruntime.InferenceSession, pieces: list[list[int]]) -> list[Matrix]:
    """Texts of one length share a batch, which needs no padding."""
    lengths = np.array([len(ids) for ids in pieces])
    found: dict[int, Matrix] = {}
    for length in np.unique(lengths):
        for rows in chunked(np.flatnonzero(lengths == length).tolist(), _TOKENS_PER_BATCH // length):
            found.update(zip(rows, network.run(None, {"ids": np.array([pieces[at] for at in rows])})[0], strict=True))
    return [found[at] for at in range(len(pieces))]


@cache
def _embedder(teacher: str) -> Callable[[list[str]], Matrix]:
    tokenizer, network = AutoTokenizer.from_pretrained(teacher), _in_eight_bits(AutoModel.from_pretrained(teacher))

    def ask(texts: list[str]) -> Matrix:
        pieces = tokenizer(texts, truncation=True, max_length=_MOST_TOKENS)["input_ids"]
        return unit(np.array([states.mean(axis=0) for states in _outputs(network, pieces)]))

    return ask


@cache
def entailer(teacher: str) -> Callable[[list[str]], Matrix]:
    """Load the teacher. The function takes pairs with a tab between their texts, and has no cache."""
    model = AutoModelForSequenceClassification.from_pretrained(teacher)
    tokenizer, network = AutoTokenizer.from_pretrained(teacher), _in_eight_bits(model)
    columns = [model.config.label2id[answer] for answer in ANSWERS]

    def ask(pairs: list[str]) -> Matrix:
        firsts, seconds = zip(*(pair.split("\t") for pair in pairs), strict=True)
        pieces = tokenizer(list(firsts), list(seconds), truncation=True, max_length=_MOST_TOKENS)["input_ids"]
        return softmax(np.array(_outputs(network, pieces)), axis=1)[:, columns]

    return ask


def embed(teacher: str, texts: Sequence[str]) -> Matrix:
    """Return the teacher's mean-pooled unit vector for each text."""
    return _answers(teacher, texts, _embedder)


def entailment(teacher: str, pairs: Sequence[tuple[str, str]]) -> Matrix:
    """Return, for each pair, the probabilities of ANSWERS: what the first text says of the second."""
    return _answers(teacher, ["\t".join(pair) for pair in pairs], entailer)
