"""Measures pairs once, and then fits the network on them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm

from treematch._base.parallel import chunked
from treematch.judging import Extractor
from treematch.judging.learned import STEPS, Gathered, TableRow, WordRows, gathered

from .examples import Example, Targets
from .network import Batch, Network, Outputs

_WORD_DROPOUT = 0.1
_TINY = 1e-6
# What each of Targets weighs in the loss, and then the words' own account of support.
_WEIGHTS, _BY_WORDS = Targets(0.6, 0.6, 0.5, 1, 0.4, 20), 0.3


class Measured(NamedTuple):
    """A source, as the network reads it. In `targets`, the first text is the kernel's first side."""

    evidence: Gathered
    targets: NDArray[np.float32]


class Schedule(NamedTuple):
    rate: float = 0.003
    decay: float = 0.05
    batch: int = 256


def _joined(parts: Sequence[Measured]) -> Measured:
    evidence = Gathered(*map(np.concatenate, zip(*(part.evidence for part in parts), strict=True)))
    return Measured(evidence, np.concatenate([part.targets for part in parts]))


def measured(extractor: Extractor, listed: WordRows, examples: Sequence[Example]) -> Measured:
    parts = []
    for chunk in chunked(examples, 1000):
        batch = extractor.analyzer.analyze([text for example in chunk for text in example[:2]])
        usable = np.setdiff1d(range(len(chunk)), [text // 2 for text in batch.errors])
        evidence = gathered(extractor.kernel(batch), listed, 2 * usable, 2 * usable + 1)
        targets = np.array([example.targets for example in chunk], dtype=np.float32)[usable]
        targets[evidence.mirrored, :2] = targets[evidence.mirrored, 1::-1]
        narrow = {name: getattr(evidence, name).astype(np.int16) for name in ("ids", "neighbours")}
        parts.append(Measured(evidence._replace(**narrow), targets))
    return _joined(parts)


def _starts(evidence: Gathered) -> NDArray[np.intp]:
    counts = evidence.sizes.sum(axis=1)
    return np.cumsum(counts) - counts


def batch_of(
    network: Network, evidence: Gathered, pairs: NDArray[np.intp], starts: NDArray[np.intp] | None = None
) -> Batch:
    """`starts` says where each pair's words begin, to save working that out again."""
    starts = _starts(evidence) if starts is None else starts
    counts = evidence.sizes[pairs].sum(axis=1)
    firsts = np.repeat(np.cumsum(counts) - counts, counts)
    rows = np.repeat(starts[pairs], counts) + np.arange(len(firsts)) - firsts
    neighbours = evidence.neighbours[rows]
    ids = torch.from_numpy(evidence.ids[rows]).long()
    ids[torch.rand(len(ids)) < _WORD_DROPOUT * network.training, 0] = TableRow.FIRST_WORD
    return Batch(
        torch.from_numpy(evidence.words[rows]).float() / STEPS,
        ids,
        torch.from_numpy(np.where(neighbours < 0, len(rows), neighbours + firsts[:, None])),
        torch.from_numpy(evidence.contrasts[rows]).float() / STEPS,
        torch.from_numpy(network.feature_bytes(evidence.features[pairs])).float() / STEPS,
        torch.from_numpy(evidence.sizes[pairs].ravel()).long(),
    )


def _loss(outputs: Outputs, targets: torch.Tensor) -> torch.Tensor:
    def surprise(probabilities: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
        wanted, is_known = wanted.nan_to_num(), ~wanted.isnan()
        return -is_known.float() * (
            wanted * (probabilities + _TINY).log() + (1 - wanted) * (1 - probabilities + _TINY).log()
        )

    wanted = Targets(*targets.T)
    answers, (left_over, partial, similarity) = outputs.answers.softmax(dim=2), outputs.verdict.sigmoid().T
    support = answers[:, :, 0]
    is_rejected = 1 - wanted.same.nan_to_num(0.2)
    losses = Targets(
        surprise(support[:, 1], wanted.forward),
        surprise(support[:, 0], wanted.backward),
        surprise(answers[:, :, 2], wanted.contradiction[:, None]).mean(dim=1),
        surprise(support.amin(dim=1) * left_over, wanted.same),
        surprise(partial, wanted.partial) * is_rejected,
        ~wanted.similarity.isnan() * (similarity - wanted.similarity.nan_to_num()) ** 2,
    )
    by_words = surprise((-outputs.total_losses).exp(), targets[:, :2].flip(1)).sum(dim=1)
    return (sum(weight * loss for weight, loss in zip(_WEIGHTS, losses, strict=True)) + _BY_WORDS * by_words).mean()


def _draws(sizes: Sequence[int], passes: Sequence[float], random: np.random.Generator) -> Iterator[NDArray[np.intp]]:
    """Yield the positions of each source's pairs, with each pair about `passes` times."""
    for start, size, times in zip(np.cumsum(sizes) - sizes, sizes, passes, strict=True):
        yield start + np.resize(random.permutation(size), round(times * size))


def fit(network: Network, sources: Mapping[str, Measured], passes: Mapping[str, float], schedule: Schedule) -> None:
    """`passes` says how often the network sees each source."""
    names, random = [name for name in passes if name in sources], np.random.default_rng(0)
    evidence, targets = _joined([sources[name] for name in names])
    starts = _starts(evidence)
    draws = _draws([len(sources[name].targets) for name in names], [passes[name] for name in names], random)
    order = random.permutation(np.concatenate(list(draws)))
    batches = np.array_split(order, -(-len(order) // schedule.batch))
    optimizer = torch.optim.AdamW(
        network.parameters(), schedule.rate, (0.9, 0.98), weight_decay=schedule.decay, fused=True
    )
    rates = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 50, 1 - step / len(batches)))
    for pairs in tqdm(batches, mininterval=30):
        optimizer.zero_grad()
        _loss(network(batch_of(network, evidence, pairs, starts)), torch.from_numpy(targets[pairs])).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        rates.step()
