"""Saved files that have been damaged are refused."""

import json
from functools import partial

import numpy as np
import pytest
import safetensors.numpy

import cwembed
from cwembed import storage
from treematch import Index, ParaphraseClassifier, Parser, RecursiveAutoencoder
from treematch.judging import load_bundled
from treematch.languages import language_of
from treematch.parsing.phrases import PhraseModel

load_english = partial(load_bundled, language=language_of("en"))
WITH_CHECKSUMS = {
    "vectors-2": cwembed.load,
    "cwembed-checkpoint-2": cwembed.load_model,
    "autoencoder-2": RecursiveAutoencoder.load,
    "parser-3": Parser.load,
    "parser-4": Parser.load,
    "phrases-1": PhraseModel.load,
    "classifier-combined-3": ParaphraseClassifier.load,
    "classifier-combined-4": ParaphraseClassifier.load,
    "index-1": Index.load,
    "bundled-3": load_english,
    "judge-1": load_english,
}
WITHOUT = {
    "vectors-1": cwembed.load,
    "cwembed-checkpoint-1": cwembed.load_model,
    "autoencoder-1": RecursiveAutoencoder.load,
    "classifier-combined-1": ParaphraseClassifier.load,
    "classifier-tree-match-1": ParaphraseClassifier.load,
}


@pytest.mark.parametrize("name", WITH_CHECKSUMS)
def test_any_overwritten_byte_is_noticed(saved, tmp_path, name):
    whole, path = (saved / f"{name}.safetensors").read_bytes(), tmp_path / "damaged"
    for at in {*range(0, 200), *range(0, len(whole), len(whole) // 300), len(whole) - 1}:
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        with pytest.raises(ValueError, match=r"damaged.* damaged"):
            WITH_CHECKSUMS[name](path)


def test_the_bundled_format_still_opens(saved):
    model = load_english(saved / "bundled-3.safetensors")
    source = ParaphraseClassifier.load(saved / "classifier-combined-3.safetensors")._fitted.method.model
    features = model.extractor.examples([("It rains", "It pours")])
    assert model.input_names == source.input_names
    assert model.probabilities(*features).tolist() == source.probabilities(*features).tolist()


def test_the_format_of_a_judge_still_opens(saved):
    model = load_english(saved / "judge-1.safetensors")
    batch = model.extractor.analyzer.analyze(["It rains", "It pours"])
    scores = model.judge(batch, np.array([0]), np.array([1])).scores
    assert model.rows["the"] == 0 and scores.probabilities.sum() == pytest.approx(1)


@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize("name", WITHOUT)
def test_weights_that_are_not_finite_are_damage_in_any_version(saved, tmp_path, name, value):
    with safetensors.safe_open(saved / f"{name}.safetensors", "numpy") as file:
        metadata, arrays = file.metadata(), {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118
    assert "checksum" not in json.loads(*metadata.values())
    floats = [key for key, array in arrays.items() if array.dtype.kind == "f" and array.size]
    assert floats
    for key in floats:
        safetensors.numpy.save_file(arrays | {key: np.full_like(arrays[key], value)}, tmp_path / "model", metadata)
        with pytest.raises(ValueError, match=r"damaged.*NaN or infinity"):
            WITHOUT[name](tmp_path / "model")


def test_they_are_not_written_either(tmp_path):
    with pytest.raises(ValueError, match="NaN"):
        storage.write(tmp_path / "model", "kind", 1, {"weights": np.array([np.nan])}, {})
    assert not list(tmp_path.iterdir())
