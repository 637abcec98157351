"""`embedder=` and `--embedder`."""

import json

import numpy as np
import pytest
from toy_embedder import ToyEmbedder

from treematch import cluster, compare, mine, score_pairs

PAIR = "How do I install Zorblax?", "How do I install flimp?"


def test_only_the_similarity_changes(example_pairs):
    embedder = ToyEmbedder({"flimp": "zorblax"}).encode
    plain, sharpened = compare(*PAIR).to_dict(), compare(*PAIR, embedder=embedder).to_dict()
    assert sharpened.pop("similarity") == pytest.approx((2 + plain.pop("similarity")) / 3, abs=1e-5)
    assert sharpened == plain
    for measure in ("paraphrase", "support"):
        found = score_pairs(example_pairs, measure=measure, embedder=embedder)
        assert found.tolist() == score_pairs(example_pairs, measure=measure).tolist()


def test_each_distinct_text_is_embedded_once(example_pairs):
    embedder, pairs = ToyEmbedder(), [*example_pairs, ("It rained. We left.", "ירד גשם")] * 100
    found = score_pairs(pairs, measure="similarity", embedder=embedder.encode, workers=2)
    assert len(embedder.seen) == len(set(embedder.seen))
    embedder.seen.clear()
    assert found[0] == compare(*pairs[0], embedder=embedder.encode).similarity
    assert embedder.seen == list(pairs[0])  # the calibration is kept


def test_the_scale_of_the_cosines_does_not_matter(example_pairs):
    spread, crowded = (
        score_pairs(example_pairs, measure="similarity", embedder=ToyEmbedder(offset=offset).encode)
        for offset in (0, 1)
    )
    assert crowded == pytest.approx(spread, abs=0.05)


@pytest.mark.parametrize(
    ("embedder", "message"),
    [
        ("all-MiniLM-L6-v2", "must be a function"),
        (lambda texts: np.ones(len(texts)), r"returned the shape \(36,\)"),
        (lambda texts: np.ones((3, 4)), r"returned the shape \(3, 4\)"),
        (lambda texts: np.eye(len(texts)), r"not \(2, 36\)"),
        (lambda texts: texts, "must return numbers"),
        (
            lambda texts: [[np.nan if "flimp" in text else 1] for text in texts],
            "NaN or infinity for 'How do I install f",
        ),
    ],
)
def test_a_bad_embedder_is_named_even_when_bad_pairs_are_skipped(embedder, message):
    with pytest.raises(ValueError, match=message):
        score_pairs([PAIR], measure="similarity", embedder=embedder, errors="skip")


def test_mining_goes_by_the_same_similarity():
    texts, embedder = [*PAIR, "Snow closed the road"], ToyEmbedder({"flimp": "zorblax"}).encode
    (pair,) = mine(texts, accept="similar", threshold=0.75, embedder=embedder)
    assert pair["similarity"] == pytest.approx(compare(*PAIR, embedder=embedder).similarity)
    assert cluster(texts, accept="similar", threshold=0.75, embedder=embedder).tolist() == [0, 0, 2]
    assert cluster(texts, accept="similar", threshold=0.75).tolist() == [0, 1, 2]


@pytest.mark.parametrize("name", ["sentence-transformers/all-MiniLM-L6-v2", "intfloat/e5-small-v2"])
def test_a_named_model(run, name):
    pytest.importorskip("sentence_transformers", reason="needs the embedder extra")
    (_, near), (_, far) = (
        (pair, json.loads(run("compare", *pair, "--json", "--embedder", name).stdout)["similarity"])
        for pair in [("I was laid off", "I lost my job"), ("I was laid off", "The soup needs more salt")]
    )
    assert far < 0.3 and near > max(0.55, compare("I was laid off", "I lost my job").similarity)
