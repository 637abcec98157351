"""The usual alternative: all-MiniLM-L6-v2 sentence embeddings under ONNX Runtime, on one thread."""

import numpy as np
import pytest

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256


def _download(name):
    hub = pytest.importorskip("huggingface_hub", reason="needs the peers extra")
    try:
        return hub.hf_hub_download(REPOSITORY, name)
    except OSError as error:
        pytest.skip(f"needs {name} of {REPOSITORY}: {error}")


def _tokenizer():
    tokenizers = pytest.importorskip("tokenizers", reason="needs the peers extra")
    tokenizer = tokenizers.Tokenizer.from_file(_download("tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer


def _unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class Embedder:
    def cosines(self, pairs):
        vectors = self.embed([text for pair in pairs for text in pair])
        return np.einsum("ij,ij->i", vectors[::2], vectors[1::2])


class MiniLM(Embedder):
    def __init__(self, int8=False, batch_size=32):
        runtime = pytest.importorskip("onnxruntime", reason="needs the peers extra")
        options = runtime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        path = _download("onnx/model_quantized.onnx" if int8 else "onnx/model.onnx")
        self.network = runtime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self.tokenizer = _tokenizer()
        self.batch_size = batch_size

    def embed(self, texts):
        """Return unit vectors. Texts of like length share a batch, so that little time goes on padding."""
        tokens = [self.tokenizer.encode(text).ids for text in texts]
        lengths = np.array([len(ids) for ids in tokens])
        order = np.argsort(lengths, kind="stable")
        vectors = np.empty((len(tokens), 384), np.float32)
        for start in range(0, len(order), self.batch_size):
            batch = order[start : start + self.batch_size]
            mask = np.arange(lengths[batch].max()) < lengths[batch, None]
            ids = np.zeros(mask.shape, np.int64)
            ids[mask] = np.concatenate([tokens[at] for at in batch])
            inputs = {"input_ids": ids, "attention_mask": mask.astype(np.int64), "token_type_ids": np.zeros_like(ids)}
            vectors[batch] = np.einsum("btd,bt->bd", self.network.run(None, inputs)[0], mask.astype(np.float32))
        return _unit(vectors)


class MeanVectors(Embedder):
    """The work that model2vec does: MiniLM's tokeniser, then a mean of rows. The table is random, so only time it."""

    def __init__(self, dim=256):
        self.tokenizer = _tokenizer()
        self.table = np.random.default_rng(0).standard_normal((self.tokenizer.get_vocab_size(), dim), np.float32)

    def embed(self, texts):
        encodings = self.tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        return _unit(np.stack([self.table[encoding.ids].mean(axis=0) for encoding in encodings]))
