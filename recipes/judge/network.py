"""The judge's network in PyTorch. treematch/judging/learned/_network.pyx runs the same in bytes."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, embedding_bag, softplus

from cwembed.storage import Arrays
from treematch.judging.learned import ANSWERS, STEPS, Stage, quantized

FULL = 127
FEATURE_STEPS = 16
_TOP = FULL / STEPS  # the highest activation that a byte holds
_MIDDLE = 64 / STEPS  # where signed inputs have their 0
_TRAITS, _CONTRASTS, _WORD_IDS = 16, 32, 5
_LEAST_WEIGHT = 8


class Batch(NamedTuple):
    """The words of all sides, end to end. Bytes are divided by STEPS, and a missing neighbour is the word count."""

    words: Tensor
    ids: Tensor
    neighbours: Tensor
    contrasts: Tensor
    features: Tensor
    sizes: Tensor  # of each side


class Outputs(NamedTuple):
    answers: Tensor  # logits, per pair and side
    verdict: Tensor
    total_losses: Tensor  # minus the log of the probability that every word of a side is supported


class Tuning(NamedTuple):
    """Set after training. Among real pairs, unlike made ones, the more similar are more often paraphrases.

    A triple is what a logit of the verdict keeps of itself, what it takes of similarity's, and a shift.
    """

    paraphrase: tuple[float, float, float] = 1, 2, -2.4
    partial: tuple[float, float, float] = 1, 0, 0
    answers: tuple[float, float, float] = 0, 0, 0  # added to the logits of ANSWERS


def _clipped(sums: Tensor) -> Tensor:
    return torch.nn.functional.hardtanh(sums, 0, _TOP)


def _contrast(one: Tensor, other: Tensor) -> list[Tensor]:
    return [(one - other).abs(), one * other * (STEPS / 128)]


class _Layer(nn.Linear):
    """Learns on inputs that are centred and scaled. The saved weights take them as they come."""

    offsets: Tensor
    gains: Tensor

    def __init__(self, outputs: int, *blocks: tuple[int, float, float]) -> None:
        """A block of inputs is its size, its offset and its gain."""
        sizes, offsets, gains = map(torch.tensor, zip(*blocks, strict=True))
        super().__init__(int(sizes.sum()), outputs)
        self.register_buffer("offsets", offsets.float().repeat_interleave(sizes))
        self.register_buffer("gains", gains.float().repeat_interleave(sizes))

    def folded(self) -> tuple[Tensor, Tensor]:
        weights = self.weight * self.gains
        return weights, self.bias - (weights * self.offsets).sum(dim=1)

    def forward(self, *inputs: Tensor) -> Tensor:
        return torch.nn.functional.linear(torch.cat(inputs, dim=-1), *self.folded())


class Network(nn.Module):
    def __init__(self, dim: int, table_rows: int, features: np.ndarray, width: int = 64, hidden: int = 128) -> None:
        """`features` are those of the training pairs, which set their means and scales."""
        super().__init__()
        self.means, self.scales = features.mean(axis=0), features.std(axis=0) + 1e-3
        self.table = nn.Parameter(0.05 * torch.randn(table_rows, width))

        def plain(size: int) -> tuple[int, float, float]:
            return size, 0, 1

        layers = {
            Stage.WORD: _Layer(width, (dim, _MIDDLE, 2), (_TRAITS, 0, 0.4)),
            Stage.CONTEXT: _Layer(width, plain(5 * width)),
            Stage.COMPARISON: _Layer(width, plain(4 * width), (_CONTRASTS, 1, 0.6)),
            Stage.PHRASE: _Layer(width, plain(5 * width)),
            Stage.LOSS: _Layer(1, plain(width)),
            Stage.TOTALS: _Layer(width, (len(self.means), _MIDDLE, STEPS / FEATURE_STEPS)),
            Stage.SIDE: _Layer(hidden, plain(7 * width + 4)),
            Stage.ANSWER: _Layer(len(ANSWERS), plain(hidden)),
            Stage.BOTH: _Layer(width, plain(2 * hidden)),
            Stage.VERDICT: _Layer(3, plain(width)),
        }
        self.layers = nn.ModuleList([layers[stage] for stage in Stage])
        nn.init.constant_(layers[Stage.LOSS].bias, -3)

    def feature_bytes(self, features: np.ndarray) -> np.ndarray:
        return np.clip(np.rint(64 + FEATURE_STEPS * (features - self.means) / self.scales), 0, FULL)

    def _mixed(self, stage: Stage, sums: Tensor, batch: Batch) -> Tensor:
        states = _clipped(sums)
        with_none = torch.cat([states, states.new_zeros(1, states.shape[1])])
        around = with_none.index_select(0, batch.neighbours[:, :3].reshape(-1)).view(len(states), -1)
        heads, order = batch.neighbours[:, 2].sort()
        starts = torch.searchsorted(heads, torch.arange(len(states) + 1))
        dependents = embedding_bag(order, states, starts, mode="max")[:-1]
        return _clipped(sums + self.layers[stage](states, around, dependents))

    def _words(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return each word's state and its comparison."""
        own, relating = (
            embedding_bag(ids, self.table, mode="sum") for ids in (batch.ids[:, :_WORD_IDS], batch.ids[:, _WORD_IDS:])
        )
        states = self._mixed(Stage.CONTEXT, own + self.layers[Stage.WORD](batch.words), batch)
        theirs = states.index_select(0, batch.neighbours[:, 3])
        sums = relating + self.layers[Stage.COMPARISON](states, theirs, *_contrast(states, theirs), batch.contrasts)
        return states, self._mixed(Stage.PHRASE, sums, batch)

    def forward(self, batch: Batch) -> Outputs:
        states, comparisons = self._words(batch)
        everyone, starts = torch.arange(len(states)), batch.sizes.cumsum(0) - batch.sizes

        def pooled(rows: Tensor, mode: str, weights: Tensor | None = None) -> Tensor:
            found = embedding_bag(everyone, rows, starts, mode=mode, per_sample_weights=weights)
            return found.view(-1, 2, rows.shape[1])

        weights = _LEAST_WEIGHT + STEPS * batch.words[:, -1]
        weights = weights / pooled(weights[:, None], "sum").view(-1).repeat_interleave(batch.sizes)
        own = torch.cat([pooled(comparisons, "max"), pooled(comparisons, "sum", weights)], dim=2)
        gists = pooled(states, "sum", weights)
        losses = self.layers[Stage.LOSS](comparisons)
        total_losses = pooled(softplus(losses), "sum")
        summaries = torch.cat([_clipped(total_losses.log1p()), _TOP * pooled(losses, "max").sigmoid()], dim=2)
        totals = _clipped(self.layers[Stage.TOTALS](batch.features))[:, None].expand(-1, 2, -1)
        inputs = torch.cat([own, own.flip(1), *_contrast(gists, gists.flip(1)), totals], dim=2)
        sides = _clipped(self.layers[Stage.SIDE](dropout(inputs, 0.1, self.training), summaries, summaries.flip(1)))
        both = _clipped(self.layers[Stage.BOTH](sides.amin(dim=1), sides.amax(dim=1)))
        return Outputs(self.layers[Stage.ANSWER](sides), self.layers[Stage.VERDICT](both), total_losses[:, :, 0])

    def in_bytes(self, tuning: Tuning) -> Arrays:
        with torch.no_grad():
            layers = {stage: tuple(part.numpy() for part in self.layers[stage].folded()) for stage in Stage}
            layers[Stage.ANSWER][1][:] += tuning.answers
            weights, biases = layers[Stage.VERDICT]
            for row, (kept, taken, shift) in enumerate((tuning.paraphrase, tuning.partial)):
                weights[row] = kept * weights[row] + taken * weights[-1]
                biases[row] = kept * biases[row] + taken * biases[-1] + shift
            return quantized(layers, self.table.numpy(), self.means, self.scales)
