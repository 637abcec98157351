"""A trained Collobert & Weston network, and its saved format."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import storage
from . import vectors as word_vectors
from ._weights import Shape, Weights
from .columns import plain_values
from .vectors import MODEL_KIND, MODEL_VERSION, Vectors

_WINDOWS_PER_CALL = 4096


@dataclass(frozen=True)
class Epoch(Mapping[str, Any]):
    """One pass over the corpus. It is a mapping too: `epoch.loss` is `epoch["loss"]`.

    `loss` is the mean hinge loss of the `windows` trained on. `held_out_loss` is that of windows never
    trained on, and `held_out_error` the share of those that score below their corrupt twin. A figure is None
    where there was no window to measure it on.
    """

    vocabulary: int
    windows: int
    loss: float | None
    held_out_loss: float | None
    held_out_error: float | None
    seconds: float

    def __getitem__(self, field: str) -> Any:
        return vars(self)[field]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))


class Model:
    """What `train` returns: word `vectors`, the network that they were trained in, and its `history`."""

    def __init__(self, vectors: Vectors, weights: Weights, history: Sequence[Epoch], run: storage.Settings) -> None:
        self.vectors = vectors
        self.history = list(history)
        self._weights = weights
        self._run = run

    def score(self, ngrams: Iterable[Sequence[str]]) -> NDArray[np.float32]:
        """Return a score per list of `ngram` known words; likelier word sequences score higher."""
        size = self._weights.shape.ngram
        words: list[str] = []
        for position, ngram in enumerate(plain_values(ngrams)):
            if isinstance(ngram, str) or len(ngram) != size or not all(isinstance(w, str) for w in ngram):
                raise ValueError(f"n-gram {position} must be a list of {size} words, got {ngram!r}")
            words.extend(ngram)
        rows = self.vectors.rows(words)
        if (rows < 0).any():
            at = int(np.argmax(rows < 0))
            raise ValueError(f"n-gram {at // size} holds {words[at]!r}, which is not in the vocabulary")
        windows = np.zeros((len(words) // size, size + 1), dtype=np.int32)
        windows[:, :size] = rows.reshape(-1, size)
        kernel = self._weights.kernel(size - 1)
        parts = np.array_split(windows, len(windows) // _WINDOWS_PER_CALL + 1)
        return np.concatenate([kernel.score(part)[:, 0] for part in parts])

    def save(self, path: storage.PathLike) -> None:
        """Write a file for `load_model`; `cwembed.load` reads the vectors from it."""
        arrays, lookup = word_vectors.to_arrays(self.vectors)
        network = {name: part for name, part in self._weights.parts().items() if name != "matrix"}
        settings = {
            "vectors": lookup,
            "shape": asdict(self._weights.shape),
            "history": [asdict(epoch) for epoch in self.history],
            "run": self._run,
        }
        storage.write(path, MODEL_KIND, MODEL_VERSION, storage.nested("vectors", arrays) | network, settings)

    def __repr__(self) -> str:
        return f"<Model: {len(self.vectors):,} words, {self.vectors.dim} dimensions, {len(self.history)} epochs>"


def load_model(path: storage.PathLike) -> Model:
    """Read a file that `Model.save` wrote, or a checkpoint."""
    _, _, arrays, settings = storage.read(path, {MODEL_KIND: MODEL_VERSION})
    with storage.blaming(path):
        vectors = word_vectors.from_arrays(storage.unnested("vectors", arrays), settings["vectors"])
        shape = Shape(**settings["shape"])
        if arrays["hidden"].shape != (shape.ngram * shape.dim, shape.hidden):
            raise ValueError("the hidden layer does not have the stated shape")
        weights = Weights(len(vectors), shape)
        weights.restore(arrays | {"matrix": vectors.matrix})
        return Model(vectors, weights, [Epoch(**epoch) for epoch in settings["history"]], settings["run"])
