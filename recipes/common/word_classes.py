"""Steps that turn unlabelled text into a parser's lexicon: clusters, and a guess at each word's tags."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse
import scipy.sparse.linalg
import torch
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.utils.extmath import randomized_svd

from cwembed import normal_form
from treematch._base.parallel import chunked
from treematch.parsing.labels import SHAPES, TAG_IDS, UPOS
from treematch.parsing.tokens import Tokenizer, Words
from treematch.trees.conllu import Sentence

Matrix = NDArray[np.float32]

FOLDS = 6
SPELLING_BUCKETS = 1 << 15
_FEWEST_EXAMPLES = 200


class Corpus(NamedTuple):
    """Running text as rows of a vocabulary, with one more row for all other words."""

    rows: NDArray[np.int32]
    capitalized: NDArray[np.bool_]  # other than at the start of a sentence
    counts: NDArray[np.int64]


def unit(rows: Matrix) -> Matrix:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)


def distinct(words: Iterable[str], tokenizer: Tokenizer) -> list[str]:
    """Keep the first of the words that the parser cannot tell apart."""
    words = list(words)
    return [words[at] for at in np.sort(np.unique(tokenizer.hashes(words), return_index=True)[1])]


def rows_of(forms: NDArray[np.uint32], vocabulary_forms: NDArray[np.uint32]) -> NDArray[np.int32]:
    order = np.argsort(vocabulary_forms).astype(np.int32)
    found = order[np.searchsorted(vocabulary_forms[order], forms).clip(max=len(order) - 1)]
    return np.where(vocabulary_forms[found] == forms, found, np.int32(len(order)))


def indexed_corpus(
    texts: Iterable[str], split: Callable[[list[str]], Words], vocabulary: Sequence[str], tokenizer: Tokenizer
) -> Corpus:
    forms, capitalized = [], []
    for chunk in chunked(texts, 2000):
        words = split(chunk)
        forms.append(words.forms())
        capitalized.append(words.columns().shapes == SHAPES.index("capitalized"))
        capitalized[-1][words.sentences()[:-1]] = False
    rows = rows_of(np.concatenate(forms), tokenizer.hashes(vocabulary))
    return Corpus(rows, np.concatenate(capitalized), np.bincount(rows, minlength=len(vocabulary) + 1)[:-1])


def _well_attested(counts: NDArray[np.int64], least: int) -> NDArray[np.intp]:
    """Return the rows that were seen `least` times, or the commonest ones if a small corpus has too few such."""
    return np.flatnonzero(counts >= min(least, max(np.sort(counts)[-_FEWEST_EXAMPLES:][0], 1)))


def context_vectors(corpus: Corpus, contexts: int, distances: Sequence[int], dim: int = 96) -> Matrix:
    """Factor the PMI of words with the commonest words at each distance. Unseen words get zeros."""
    size = len(corpus.counts)
    contexts = min(contexts, size)
    rank = np.full(size + 1, contexts, dtype=np.int32)
    rank[np.argsort(-corpus.counts, kind="stable")[:contexts]] = np.arange(contexts)
    blocks = []
    for distance in distances:
        neighbours = rank[np.roll(corpus.rows, -distance)]
        ones = np.ones(len(neighbours), dtype=np.float32)
        block = scipy.sparse.csr_array((ones, (corpus.rows, neighbours)), shape=(size + 1, contexts + 1))[:size]
        shares = block.sum(axis=0) ** 0.75
        expected = np.repeat(corpus.counts, np.diff(block.indptr)) * (shares / shares.sum())[block.indices]
        block.data = (np.log1p(block.data / expected) / abs(distance)).astype(np.float32)
        blocks.append(block)
    table = scipy.sparse.hstack(blocks, format="csr")
    table = scipy.sparse.diags_array(1 / np.maximum(scipy.sparse.linalg.norm(table, axis=1), 1e-9)) @ table
    _, strengths, directions = randomized_svd(
        table[_well_attested(corpus.counts, 20)], dim + 1, n_iter=3, random_state=0
    )
    # The first direction is frequency.
    return unit(table @ (directions[1:].T / np.sqrt(strengths[1:].clip(min=1e-9)))).astype(np.float32)


def spelling_rows(vocabulary: Sequence[str], pattern_letters: str = "") -> NDArray[np.int64]:
    """Hash each word's beginnings, endings and pattern. The pattern shows marks and `pattern_letters` alone."""
    shown = pattern_letters + "\"'-."

    def marks(word: str) -> list[str]:
        length = min(len(word), 9)
        skeleton = "".join(letter if letter in shown else "_" for letter in word)
        return [
            *(f"{word[-size:]}>{size}" for size in (1, 2, 3, 4)),
            *(f"{size}<{word[:size]}" for size in (1, 2, 3)),
            f"{word[:1]}{length}{word[-1:]}",
            f"{word[:2]}|{word[-2:]}",
            f"={skeleton}",
        ]

    return np.array([[zlib.crc32(mark.encode()) % SPELLING_BUCKETS for mark in marks(word)] for word in vocabulary])


class _Network(torch.nn.Module):
    def __init__(self, inputs: int, outputs: int, hidden: int = 128) -> None:
        super().__init__()
        self.spelling = torch.nn.EmbeddingBag(SPELLING_BUCKETS, hidden, mode="sum", sparse=True)
        torch.nn.init.zeros_(self.spelling.weight)
        self.first = torch.nn.Linear(inputs, hidden)
        self.rest = torch.nn.Sequential(torch.nn.ReLU(), torch.nn.Dropout(0.2), torch.nn.Linear(hidden, outputs))

    def forward(self, numbers: torch.Tensor, spelling: torch.Tensor) -> torch.Tensor:
        return self.rest(self.first(numbers) + self.spelling(spelling))


def _fitted(
    numbers: Matrix, spelling: NDArray[np.int64], rows: NDArray[np.intp], targets: Matrix, loss: Callable, epochs: int
) -> Matrix:
    """Fit a small network on some rows, and return its outputs for all."""
    torch.manual_seed(0)
    inputs = torch.tensor((numbers - numbers[rows].mean(axis=0)) / (numbers[rows].std(axis=0) + 0.02)).float()
    marks, wanted, chosen = torch.tensor(spelling), torch.tensor(targets), torch.tensor(rows)
    network = _Network(inputs.shape[1], targets.shape[1])
    dense = torch.optim.AdamW([*network.first.parameters(), *network.rest.parameters()], 0.002, weight_decay=0.1)
    sparse = torch.optim.SGD(network.spelling.parameters(), lr=4.0)
    for _ in range(epochs):
        for batch in torch.randperm(len(rows)).split(128):
            network.zero_grad()
            loss(network(inputs[chosen[batch]], marks[chosen[batch]]), wanted[batch]).backward()
            dense.step()
            sparse.step()
    with torch.inference_mode():
        return network.eval()(inputs, marks).numpy()


def smoothed(vectors: Matrix, counts: NDArray[np.int64], numbers: Matrix, spelling: NDArray[np.int64]) -> Matrix:
    """Lean rare and unseen words' vectors on what their spelling and other `numbers` predict."""
    known = _well_attested(counts, 10)
    predicted = _fitted(
        numbers, spelling, known, vectors[known], lambda got, wanted: -torch.cosine_similarity(got, wanted).mean(), 6
    )
    return unit(vectors * counts[:, None] + 4 * unit(predicted)).astype(np.float32)


def clusters(vectors: Matrix, counts: NDArray[np.int64], size: int) -> NDArray[np.int32]:
    """Return a cluster from 1 to `size` for each word, found among the commonest."""
    common = np.argsort(-counts, kind="stable")[:25_000]
    model = KMeans(min(size, len(common)), n_init=1, max_iter=40, random_state=0)
    return model.fit(vectors[common], sample_weight=np.sqrt(counts[common] + 1)).predict(vectors) + 1


def tag_guesses(
    vocabulary: Sequence[str],
    numbers: Matrix,
    spelling: NDArray[np.int64],
    sentences: Sequence[Sentence],
    tokenizer: Tokenizer,
) -> Matrix:
    """Return each word's distribution over tags.

    A treebank word's comes from a network that has not seen it, or the tagger would learn to trust
    guesses more than they deserve on new words.
    """
    seen = Counter(pair for item in sentences for pair in zip(item.words, item.tags, strict=True))
    counts = np.zeros((len(vocabulary) + 1, len(UPOS)), dtype=np.float32)
    rows = rows_of(tokenizer.hashes([normal_form(word) for word, _ in seen]), tokenizer.hashes(vocabulary))
    np.add.at(counts, (rows, [TAG_IDS[tag] for _, tag in seen]), list(seen.values()))
    known = np.random.default_rng(0).permutation(np.flatnonzero(counts[:-1].any(axis=1)))
    totals = counts.sum(axis=1, keepdims=True).clip(min=1)
    targets = counts / totals * (1 + np.log(totals)) / 2
    guesses, held_out = np.zeros_like(counts[:-1]), []
    for fold in np.array_split(known, FOLDS):
        rest = np.setdiff1d(known, fold)
        scores = _fitted(numbers, spelling, rest, targets[rest], torch.nn.functional.cross_entropy, 10)
        shares = torch.tensor(scores).softmax(dim=1).numpy()
        guesses += shares / FOLDS
        held_out.append((fold, shares[fold]))
    for fold, shares in held_out:
        guesses[fold] = shares
    return guesses


def tag_columns(guesses: Matrix) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the `tag` and `other_tag` of each word's `Entry`."""
    order, shares = np.argsort(-guesses, axis=1), -np.sort(-guesses, axis=1)
    first = 4 * (1 + order[:, 0]) + np.digitize(shares[:, 0], [0.55, 0.8, 0.95])
    second = 4 * (1 + order[:, 1]) + np.digitize(shares[:, 1], [0.06, 0.15, 0.3])
    return first, np.where(shares[:, 1] > 0.02, second, 0)


def frequency_column(shares: NDArray[np.floating]) -> NDArray[np.intp]:
    """Return two steps for each doubling, from 1 at one word in a hundred million."""
    return (1 + 2 * np.log2(1 + shares * 1e8)).astype(np.intp)
