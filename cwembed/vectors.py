"""Word vectors: lookup, neighbours, saving and loading."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import repeat
from numbers import Integral
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import storage
from ._formats import read_table, write_word2vec
from .arrays import as_floats
from .columns import only_column, plain_values
from .files import format_suffix
from .keys import NUMBER_KEY, are_keys, normal_form
from .spelling import spelled_vectors

KIND = "word vectors"
VERSION = 2
MODEL_KIND = "Collobert & Weston model"
MODEL_VERSION = 2

_MOST_REMEMBERED = 10_000


def _is_frozen(values: Any) -> TypeGuard[NDArray[np.float32]]:
    """Tell whether an array can be kept without a copy."""
    is_plain = type(values) is np.ndarray and values.dtype == np.float32 and values.flags.c_contiguous
    return is_plain and values.flags.owndata and not values.flags.writeable


def _checked(name: str, values: ArrayLike, ndim: int) -> NDArray[np.float32]:
    array = values if _is_frozen(values) else as_floats(name, values, np.float32)
    if array.ndim != ndim:
        raise ValueError(f"{name} must have {ndim} dimension(s), got shape {array.shape}")
    if not np.isfinite([array.min(initial=0), array.max(initial=0)]).all():
        raise ValueError(f"{name} holds NaN or infinity")
    array.flags.writeable = False
    return array


def _quantized(name: str, table: NDArray[np.float32]) -> storage.Arrays:
    # Half-precision scales leave a product with a byte exact in float32, so quantising twice loses nothing.
    largest = np.abs(table).max(axis=1, initial=0, keepdims=True)
    mantissa, exponent = np.frexp(largest / 127)
    scales = np.ldexp(np.round(mantissa * 2048) / 2048, exponent).astype(np.float32)
    steps = np.divide(table, scales, out=np.zeros_like(table), where=scales > 0)
    return {name: np.round(steps).astype(np.int8), f"{name}_scales": scales}


def _stored(name: str, table: NDArray[np.float32], quantize: bool) -> storage.Arrays:
    """Store a byte a number if asked to, or if that loses nothing."""
    small = _quantized(name, table)
    return small if quantize or np.array_equal(_restored(name, small), table) else {name: table}


def _restored(name: str, arrays: storage.Arrays) -> NDArray[np.float32]:
    if (scales := arrays.get(f"{name}_scales")) is None:
        return arrays[name]
    table = arrays[name] * scales
    table.flags.writeable = False
    return table


def _unlisted(rows: list[int]) -> Iterator[int]:
    """Yield the places of -1. They are few, so searching is quicker than a loop over all."""
    at = -1
    for _ in range(rows.count(-1)):
        at = rows.index(-1, at + 1)
        yield at


def _remember(memory: dict[str, Any], word: str, value: Any) -> None:
    if len(memory) >= _MOST_REMEMBERED:
        memory.clear()
    memory[word] = value


class Vectors:
    """A vector for each word of a vocabulary.

    A word is looked up as spelled, then by its normal form (see `normal_form`), which folds case if
    `lowercase` and numbers if `fold_numbers`. `frequencies` are counts or shares of running text, one a
    word. `spelling` is a learned table of character n-gram vectors for words outside the vocabulary.
    """

    def __init__(
        self,
        words: Iterable[str],
        matrix: ArrayLike,
        *,
        frequencies: ArrayLike | None = None,
        lowercase: bool = True,
        fold_numbers: bool = False,
        spelling: ArrayLike | None = None,
    ) -> None:
        self._words = list(only_column(words, "words"))
        self._matrix = _checked("matrix", matrix, 2)
        self._lowercase = bool(lowercase)
        self._fold_numbers = bool(fold_numbers)
        if not all(map(isinstance, self._words, repeat(str))):
            raise ValueError("words must all be strings")
        if len(self._matrix) != len(self) or not self.dim:
            raise ValueError(f"matrix needs a row for each of {len(self)} words, got {self._matrix.shape}")
        self._rows = dict(zip(self._words, range(len(self)), strict=True))
        if len(self._rows) != len(self):
            twice = next(word for row, word in enumerate(self._words) if self._rows[word] != row)
            raise ValueError(f"the word {twice!r} is listed twice")
        self._remembered: dict[str, NDArray[np.float32]] = {}
        self._frequencies = None if frequencies is None else self._shares(frequencies)
        self._spelling = _checked("spelling", np.empty((0, self.dim)) if spelling is None else spelling, 2)
        if self._spelling.shape[1] != self.dim:
            raise ValueError(f"spelling has {self._spelling.shape[1]} columns, the matrix {self.dim}")

    def _shares(self, frequencies: ArrayLike) -> NDArray[np.float32]:
        shares = _checked("frequencies", frequencies, 1)
        if len(shares) != len(self) or (shares < 0).any():
            raise ValueError(f"frequencies must be {len(self)} numbers, none negative")
        total = shares.sum(dtype=np.float64)
        # Shares are kept as they are, so that they survive saving bit for bit.
        return _checked("frequencies", shares / total, 1) if total > 1.001 else shares

    @property
    def words(self) -> list[str]:
        return self._words

    @property
    def matrix(self) -> NDArray[np.float32]:
        """A read-only row per word."""
        return self._matrix

    @property
    def frequencies(self) -> NDArray[np.float32] | None:
        """Each word's share of running text, if known."""
        return self._frequencies

    @property
    def dim(self) -> int:
        return int(self._matrix.shape[1])

    @property
    def lowercase(self) -> bool:
        return self._lowercase

    @property
    def fold_numbers(self) -> bool:
        return self._fold_numbers

    def key(self, word: str) -> str:
        """Return the normal form that this vocabulary looks `word` up by."""
        return normal_form(word, lowercase=self._lowercase, fold_numbers=self._fold_numbers)

    @cached_property
    def _rows_by_key(self) -> dict[str, int]:
        """For keys that are no word themselves, the first word that has the key."""
        rows: dict[str, int] = {}
        for row, word in enumerate(() if are_keys(self._words, self.key) else self._words):
            if (key := self.key(word)) != word:
                rows.setdefault(key, row)
        return rows

    def _row(self, word: str) -> int:
        if word in self._rows:
            return self._rows[word]
        key = self.key(word)
        return self._rows[key] if key in self._rows else self._rows_by_key.get(key, -1)

    def rows(self, words: Sequence[str]) -> NDArray[np.intp]:
        """Return each word's row in `matrix`, or -1 if it is unknown."""
        words = list(plain_values(words))
        rows = list(map(self._rows.get, words, repeat(-1)))
        for at in _unlisted(rows):
            rows[at] = self._inexact_row(words[at])
        return np.array(rows, dtype=np.intp)

    @cached_property
    def _remembered_rows(self) -> dict[str, int]:
        return {}

    def _inexact_row(self, word: str) -> int:
        row = self._remembered_rows.get(word)
        if row is None:
            row = self._row(word)
            _remember(self._remembered_rows, word, row)
        return row

    def _inexact(self, word: str) -> NDArray[np.float32]:
        """Return the vector of a word that is not listed as spelled. Capitals and names recur, so remember some."""
        vector = self._remembered.get(word)
        if vector is None:
            row = self._row(word)
            vector = self._matrix[row] if row >= 0 else spelled_vectors([self.key(word)], self._spelling)[0]
            _remember(self._remembered, word, vector)
        return vector

    def lookup(self, words: Sequence[str]) -> NDArray[np.float32]:
        """Return a vector per word; an unknown word gets a unit vector made from its spelling."""
        words = words if isinstance(words, list | tuple) else list(plain_values(words))
        rows = list(map(self._rows.get, words, repeat(-1)))
        vectors = self._matrix.take(rows, axis=0) if self._words else np.empty((len(rows), self.dim), np.float32)
        for at in _unlisted(rows):
            vectors[at] = self._inexact(words[at])
        return vectors

    @cached_property
    def _lengths(self) -> NDArray[np.float64]:
        return np.sqrt(np.einsum("ij,ij->i", self._matrix, self._matrix, dtype=np.float64))

    def neighbors(self, word: str, n: int = 10) -> list[tuple[str, float]]:
        """Return the `n` other words nearest to `word`, each with its cosine, nearest first."""
        if not isinstance(n, Integral) or n < 0:
            raise ValueError(f"n must be a whole number of at least 0, got {n!r}")
        vector, row = self[word], self._row(word)
        products = self._matrix @ (vector / (self._lengths[row] or 1)).astype(np.float32)
        cosines = np.clip(products / np.where(self._lengths > 0, self._lengths, 1), -1, 1)
        cosines[row] = -np.inf
        count = min(n, len(self) - 1)
        candidates = np.flatnonzero(cosines >= np.partition(cosines, -count)[-count]) if count else []
        nearest = sorted(candidates, key=lambda other: -cosines[other])[:count]
        return [(self._words[other], float(cosines[other])) for other in nearest]

    def __getitem__(self, word: str) -> NDArray[np.float32]:
        if word not in self:
            raise KeyError(f"{word!r} is not in the vocabulary")
        return self._matrix[self._row(word)]

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self._row(word) >= 0

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __len__(self) -> int:
        return len(self._words)

    def __repr__(self) -> str:
        return f"<Vectors: {len(self):,} words, {self.dim} dimensions>"

    def save(self, path: storage.PathLike, *, quantize: bool = False) -> None:
        """Write our own format, which `cwembed.load` reads; `quantize` rounds to a byte a number."""
        storage.write(path, KIND, VERSION, *to_arrays(self, quantize=quantize))

    def save_word2vec(self, path: storage.PathLike, *, binary: bool | None = None) -> None:
        """Write words and vectors alone, for other programs; `.gz`, `.bz2` and `.xz` are compressed.

        `binary=None` means binary for a `.bin` file and text for any other.
        """
        binary = format_suffix(path) == ".bin" if binary is None else binary
        write_word2vec(path, self._words, self._matrix, binary)


def row_of(vectors: Vectors, word: str) -> int:
    """Return what `rows` does, for one word."""
    return vectors._row(word)


def vectors_from_spelling(vectors: Vectors, keys: Sequence[str]) -> NDArray[np.float32]:
    """Return the unit vectors that these normal forms get when they are not in the vocabulary."""
    return spelled_vectors(keys, vectors._spelling)


def to_arrays(vectors: Vectors, *, quantize: bool = False) -> tuple[storage.Arrays, storage.Settings]:
    """Flatten vectors for a file of their own, or for a model's file (see `storage.nested`)."""
    arrays: dict[str, NDArray[Any]] = {
        "words": storage.pack_words(vectors.words),
        **_stored("matrix", vectors.matrix, quantize),
        **_stored("spelling", vectors._spelling, quantize),
    }
    if vectors.frequencies is not None:
        arrays["frequencies"] = vectors.frequencies
    return arrays, {"lowercase": vectors.lowercase, "fold_numbers": vectors.fold_numbers}


def from_arrays(arrays: storage.Arrays, settings: storage.Settings) -> Vectors:
    return Vectors(
        storage.unpack_words(arrays["words"]),
        _restored("matrix", arrays),
        frequencies=arrays.get("frequencies"),
        spelling=_restored("spelling", arrays),
        lowercase=settings["lowercase"],
        fold_numbers=settings["fold_numbers"],
    )


def load(path: storage.PathLike, *, binary: bool | None = None) -> Vectors:
    """Read our own format (vectors, or a model's), word2vec text or binary, or GloVe.

    The last three may be `.gz`, `.bz2` or `.xz`. `binary` says which word2vec format it is, where the first
    row could be either.
    """
    if not storage.is_saved(path):
        words, matrix = read_table(path, binary)
        return Vectors(words, matrix, fold_numbers=NUMBER_KEY in words)
    kind, _, arrays, settings = storage.read(path, {KIND: VERSION, MODEL_KIND: MODEL_VERSION})
    with storage.blaming(path):
        if kind == MODEL_KIND:
            arrays, settings = storage.unnested("vectors", arrays), settings["vectors"]
        return from_arrays(arrays, settings)
