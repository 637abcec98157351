"""The twin of judging/learned/_network.pyx and _base/bytes.h, in NumPy."""

import numpy as np
from scipy.special import expit

STEPS = 32


def as_bytes(values):
    return np.clip(np.floor(values + 0.5), 0, 127).astype(np.int64)


def contrast(one, other):
    return [abs(one - other), (one * other + 64) // 128]


class PlainNetwork:
    """Of one pair's evidence. `logits` has the answers of each side, and then the verdict."""

    def __init__(self, arrays, evidence):
        self._arrays, self._neighbours = arrays, evidence.neighbours
        rows = (arrays["table"] * arrays["table_scales"][:, None])[evidence.ids]
        states = self._mixed("context", rows[:, :5].sum(axis=1) + self._layer("word", evidence.words))
        theirs = states[evidence.neighbours[:, 3]]
        compared = self._layer("comparison", states, theirs, *contrast(states, theirs), evidence.contrasts)
        comparisons = self._mixed("phrase", rows[:, 5:].sum(axis=1) + compared)
        self.losses = expit(np.minimum(self._layer("loss", comparisons)[:, 0], 30))

        standardized = (evidence.features[0] - arrays["feature_means"]) / arrays["feature_scales"]
        totals = as_bytes(STEPS * self._layer("totals", as_bytes(64 + 16 * standardized)))
        pools = []
        for words in np.split(np.arange(len(states)), evidence.sizes[0, :1]):
            weights, losses = 8.0 + evidence.words[words, -1], self.losses[words]
            mean, gist = (as_bytes(np.average(some[words], 0, weights)) for some in (comparisons, states))
            summaries = as_bytes(np.array([STEPS * np.log1p(-np.log1p(-losses).sum()), 127 * losses.max()]))
            pools.append((np.r_[comparisons[words].max(axis=0), mean], gist, summaries))
        sides = [
            as_bytes(
                STEPS * self._layer("side", own[0], other[0], *contrast(own[1], other[1]), totals, own[2], other[2])
            )
            for own, other in (pools, pools[::-1])
        ]
        both = as_bytes(STEPS * self._layer("both", np.minimum(*sides), np.maximum(*sides)))
        self.logits = np.array([*(self._layer("answer", side)[:3] for side in sides), self._layer("verdict", both)[:3]])

    def _layer(self, name, *inputs):
        packed = self._arrays[f"{name}_weights"]
        joined = np.concatenate(inputs, axis=-1).astype(np.int64)
        weights = packed.transpose(0, 2, 1).reshape(-1, packed.shape[1])[: joined.shape[-1]]
        return joined @ weights * self._arrays[f"{name}_scales"] + self._arrays[f"{name}_biases"]

    def _mixed(self, name, sums):
        states = as_bytes(STEPS * sums)
        before, after, heads = self._neighbours.T[:3]
        around = [np.where(places[:, None] < 0, 0, states[places]) for places in (before, after, heads)]
        dependents = np.array([states[heads == word].max(axis=0, initial=0) for word in range(len(states))])
        return as_bytes(STEPS * (sums + self._layer(name, states, *around, dependents)))


def plain_scores(logits, is_identical, only_added, mixing):
    """Return one pair's probabilities of the labels, its two supports, its similarity and its contradiction."""
    if is_identical:
        return [0, 0, 1], [1, 1], 1, 0
    odds = np.exp(np.clip(logits, -mixing["surest"], mixing["surest"]))
    answers = np.array([own / own.sum() for own in (odds[:3], odds[3:6])])
    left_over, share, similarity = odds[6:] / (1 + odds[6:])
    support, contradiction = answers[:, 0], answers[:, 2].max()
    same = support.min() * left_over
    by_network = min(share, np.interp(contradiction, mixing["rules_out_partial"], (1, 0)))
    by_match = only_added * np.interp(contradiction, mixing["rules_out_additions"], (1, 0))
    partial = (1 - same) * max(by_network, by_match)
    similarity += mixing["support_in_similarity"] * (support.mean() - similarity)
    return [1 - same - partial, partial, same], support, similarity, contradiction
