"""The peers as judges of pairs: MiniLM's cosine, and an entailment model."""

from functools import cache
from importlib.util import find_spec

import numpy as np
import pytest
from labelled_sets import percent
from minilm import MiniLM
from sklearn.metrics import roc_auc_score

ENTAILMENT_PEER = "cross-encoder/nli-deberta-v3-xsmall"


@cache
def english_peer():
    return MiniLM()


def cosines(pairs, lang="en"):
    """Return the peer's scores, or None without the peers extra."""
    try:
        if lang == "en":
            return english_peer().cosines(pairs)
        pytest.importorskip("transformers")
    except pytest.skip.Exception:
        return None
    from recipes.common.teachers import embed

    vectors = embed("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", np.ravel(pairs).tolist())
    return (vectors[::2] * vectors[1::2]).sum(axis=1)


def entailments(pairs, both_ways):
    """Return the probability of entailment, or the lesser of the two ways'; None without the recipes extra."""
    if find_spec("transformers") is None:
        return None
    from recipes.common.teachers import entailment

    ways = [pairs, [pair[::-1] for pair in pairs]] if both_ways else [pairs]
    return np.min([entailment(ENTAILMENT_PEER, way)[:, 0] for way in ways], axis=0)


def peer_auc(truth, scores):
    return "not installed" if scores is None else percent(roc_auc_score(truth, scores))


def peer_accuracy(truth, scores):
    """A cosine is no probability, so it gets the threshold that is best on these very pairs."""
    return (
        "not installed" if scores is None else percent(max(np.mean((scores >= cut) == truth) for cut in [*scores, 2]))
    )
