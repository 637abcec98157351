"""Steps that turn a sentence-embedding model into static word vectors."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse
import scipy.sparse.linalg
import torch
from numpy.typing import NDArray
from tqdm import tqdm

from cwembed.spelling import ngram_rows

from .teachers import Matrix, unit

_GROUP = 16  # neighbouring texts that go into a batch together
_COMMONEST = 2000  # words left out of the spelling table, since unknown words are not spelled like them


def principal_components(vectors: Matrix, dim: int) -> Matrix:
    centred = vectors - vectors.mean(axis=0)
    _, directions = np.linalg.eigh(centred.T @ centred)
    return unit(centred @ directions[:, ::-1][:, :dim])


class TunedVectors:
    """Word vectors that learn from losses on their weighted sums."""

    def __init__(self, start: Matrix, weights: Matrix, rate: float) -> None:
        self._origin, self._weights = torch.tensor(start), torch.tensor(weights)
        self._table = torch.nn.Embedding.from_pretrained(torch.tensor(start), freeze=False, sparse=True)
        self.optimizer = torch.optim.SparseAdam(list(self._table.parameters()), lr=rate)

    def sums_and_drift(self, texts: Sequence[Sequence[int]]) -> tuple[torch.Tensor, torch.Tensor]:
        """Return each text's unit sum, and how far their words have turned from their start, on average."""
        tokens = torch.tensor([word for text in texts for word in text])
        offsets = torch.tensor(np.cumsum([0] + [len(text) for text in texts[:-1]]))
        words, places = tokens.unique(return_inverse=True)
        vectors = self._table(words)
        sums = torch.nn.functional.embedding_bag(
            places, vectors, offsets, mode="sum", per_sample_weights=self._weights[tokens]
        )
        return torch.nn.functional.normalize(sums), (1 - torch.cosine_similarity(vectors, self._origin[words])).mean()

    def step(self, loss: torch.Tensor) -> None:
        self.optimizer.zero_grad()
        loss.backward()
        self.optimizer.step()

    def matrix(self) -> Matrix:
        return self._table.weight.detach().numpy()


def imitate(
    start: Matrix,
    weights: Matrix,
    texts: Sequence[Sequence[int]],
    targets: Matrix,
    *,
    epochs: int = 4,
    rate: float = 0.004,
    anchor: float = 0.3,
    batch: int = 512,
) -> Matrix:
    """Tune word vectors so that weighted sums over `texts` (rows of `start`) are alike as `targets` are.

    `anchor` holds each word near its starting direction, which keeps word-to-word distances meaningful.
    A vector's length is free, and ends up saying how much the word matters.
    """
    batch = min(batch, len(texts) // _GROUP * _GROUP)
    if not batch:
        return start
    random = np.random.default_rng(0)
    tuned = TunedVectors(start, weights, rate)
    teacher = torch.nn.functional.normalize(torch.tensor(targets - targets.mean(axis=0)))
    steps = len(texts) // batch
    schedule = torch.optim.lr_scheduler.LinearLR(tuned.optimizer, 1, 0.05, epochs * steps)
    for _ in tqdm(range(epochs)):
        for rows in _batches_of_neighbours(teacher, batch, random)[:steps]:
            student, drift = tuned.sums_and_drift([texts[row] for row in rows])
            wanted = teacher[rows] @ teacher[rows].T
            # Alike pairs are few, and they are the ones that a paraphrase model has to rank.
            emphasis = 1 + 20 * wanted.clamp(min=0) ** 2
            mismatch = (emphasis * (student @ student.T - wanted) ** 2).mean()
            tuned.step(100 * mismatch + anchor * drift)
            schedule.step()
    return tuned.matrix()


def _batches_of_neighbours(teacher: torch.Tensor, batch: int, random: np.random.Generator) -> list[NDArray[np.intp]]:
    """Fill each batch with small groups of texts that are nearest to the same random text."""
    centres = teacher[random.choice(len(teacher), min(2048, len(teacher)), replace=False)]
    nearest = torch.cat([(block @ centres.T).argmax(dim=1) for block in teacher.split(8192)]).numpy()
    order = np.lexsort((random.random(len(teacher)), nearest))
    groups = order[: len(order) // batch * batch].reshape(-1, _GROUP)
    return list(random.permutation(groups).reshape(-1, batch))


def spelling_table(words: Sequence[str], vectors: Matrix, buckets: int, damping: float = 3.0) -> Matrix:
    """Fit n-gram vectors whose sums point as the words' own vectors do, by ridge regression.

    `words` come commonest first.
    """
    skipped = min(_COMMONEST, len(words) // 2)
    words, vectors = words[skipped:], vectors[skipped:]
    rows = [ngram_rows(word, buckets) for word in words]
    starts = np.cumsum([0] + [len(ngrams) for ngrams in rows])
    columns = np.concatenate(rows)
    counts = scipy.sparse.csr_array((np.ones(len(columns)), columns, starts), shape=(len(words), buckets))
    targets = unit(vectors)
    targets -= targets.mean(axis=0)  # or all unknown words would share a direction
    solved = [scipy.sparse.linalg.lsqr(counts, target, damp=damping, iter_lim=40)[0] for target in targets.T]
    return np.array(solved, dtype=np.float32).T
