"""Results on 100 pairs of fixed trees, and pickles of the first release.

The sentences are model-written. Their parses are stored, so a change of parser moves nothing here.
"""

import json
import pickle

import numpy as np
import pytest

from treematch import ParaphraseClassifier, compare, compare_pairs, encode, match_score, parse
from treematch.paraphrase.papers.wordnet import load_wordnet
from treematch.trees.conllu import Notes, Sentence
from treematch.trees.tree import from_sentence

# Instruction sets differ in the last bits of a sum.
TOLERANCE = 1e-4
TOLERANCE_IN_BYTES = 0.04  # where those bits round an activation the other way
SQUARE_ROOTS = ("match_twin_distance", "match_worst_twin")  # near zero, they magnify those bits


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def tree_of(record):
    text, offsets = record["text"], tuple(map(tuple, record["offsets"]))
    words = tuple(text[start:end] for start, end in offsets)
    columns = (tuple(record[name].split()) for name in ("tags", "relations", "lemmas"))
    return from_sentence(Sentence(words, tuple(record["heads"]), *columns, Notes()), offsets, text)


@pytest.fixture(scope="module")
def pairs(saved):
    trees = {"en": [], "he": []}
    for record in records(saved / "pinned-trees.jsonl"):
        trees[record["lang"]].append(tree_of(record))
    return {lang: list(zip(found[::2], found[1::2], strict=True)) for lang, found in trees.items()}


@pytest.fixture(scope="module")
def pinned(saved):
    return records(saved / "pinned-results.jsonl")


def test_all_features(pairs, pinned, saved):
    expected = {record["feature"]: record["values"] for record in pinned if "feature" in record}
    blocks = []
    for lang in pairs:
        model = ParaphraseClassifier.load(saved / f"classifier-combined-{lang}-1.safetensors")._fitted.method.model
        assert list(model.input_names) == list(expected)
        blocks.append(model.extractor.examples(pairs[lang]).features)
    found = np.vstack(blocks)
    assert found.shape == (100, 154)
    for column, (name, values) in zip(found.T, expected.items(), strict=True):
        np.testing.assert_allclose(column, values, atol=1e-3 if name in SQUARE_ROOTS else TOLERANCE, err_msg=name)


@pytest.mark.parametrize(
    "name",
    ["bundled-en", "bundled-he", "combined", "combined-en", "combined-he", "tree-match", "dynamic-pooling", "backprop"],
)
def test_each_models_probabilities(name, pairs, pinned, saved):
    if name == "backprop":
        try:
            load_wordnet()
        except (ImportError, ValueError) as error:
            pytest.skip(str(error))
    expected = next(record["probabilities"] for record in pinned if record.get("model") == name)
    lang = "he" if name.endswith("-he") else "en"
    model = None if name.startswith("bundled") else saved / f"classifier-{name}-1.safetensors"
    found = [list(one.probabilities.values()) for one in compare_pairs(pairs[lang], lang=lang, model=model)]
    np.testing.assert_allclose(found, expected, atol=TOLERANCE if model else TOLERANCE_IN_BYTES)


@pytest.fixture
def unpickled(saved):
    return lambda name: pickle.loads((saved / f"{name}-1.pickle").read_bytes())


def test_a_pickled_tree_and_autoencoder(unpickled):
    tree = unpickled("tree")
    assert (tree.words, tree.heads, tree.offsets[1]) == (("הלכנו", "ל", "עיר", "ה", "גדולה"), (0, 3, 1, 5, 3), (6, 7))
    assert "2-3\tלעיר" in tree.to_conllu()
    np.testing.assert_allclose(encode(tree, unpickled("autoencoder")).vectors, tree.vectors, atol=TOLERANCE)


def test_a_pickled_match(unpickled):
    match = unpickled("match")
    assert match.phrases == (("sued", "sued"), ("the", "The"), ("tenant", "tenant"))
    assert match.optimal
    assert match.score == match_score(*match.trees, match.pairs, gap=1) == 3


def test_a_pickled_comparison(unpickled):
    found = unpickled("comparison")
    assert found.probability == pytest.approx(0.933058, abs=1e-6)
    assert found.differences == (("negation", "", "not", (), (3,)), ("number", "40", "400", (3,), (4,)))
    assert found.to_dict()["texts"] == ["The fine is 40 euros", "The fine is not 400 euros"]
    assert "<mark>400</mark>" in found.to_html()


def test_a_pickled_classifier(unpickled, pairs, saved):
    model, from_file = unpickled("classifier"), ParaphraseClassifier.load(saved / "classifier-combined-1.safetensors")
    assert model.get_params() == from_file.get_params()
    assert model.predict_proba(pairs["en"]).tolist() == from_file.predict_proba(pairs["en"]).tolist()
    assert compare(*pairs["en"][0], model=model).probability == from_file.predict_proba(pairs["en"][:1])[0, 1]


def test_a_pickled_parser(unpickled, saved):
    parser, text = unpickled("parser"), "The dog saw הילדים."
    from_file = type(parser).load(saved / "parser-1.safetensors")
    assert parse(text, parser=parser).to_conllu() == parse(text, parser=from_file).to_conllu()
