"""The user's own embedding model, brought to the scale of our similarity."""

import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._base.extras import import_extra
from .._base.parallel import chunked
from ..languages import Language
from .judgements import Numbers

Vectors = NDArray[np.float32]
Function = Callable[[list[str]], Any]

SHARE = 2 / 3  # of the embedder in a similarity
_TEXTS_A_CALL = 2048
# The similarity that the mean cosine stands for, of strangers, of texts on one subject and of paraphrases.
_ANCHORS = 0.1, 0.5, 0.85
_USUAL_COSINES = 0.0, 0.45, 0.8  # for a model that does not keep those three in order


class Calibration(NamedTuple):
    """Some models put all texts near one direction, so `centre` is taken off before any cosine."""

    centre: Vectors
    cosines: Sequence[float]  # at the anchors

    def centred(self, vectors: Vectors) -> Vectors:
        return _unit(np.where(vectors.any(axis=1, keepdims=True), vectors - self.centre, 0))

    def scaled(self, cosines: Any) -> Numbers:
        return np.interp(cosines, [-1, *self.cosines, 1], [0, *_ANCHORS, 1])


# By model, and then by its method and language; or each `compare` would embed the built-in texts again.
_calibrations: weakref.WeakKeyDictionary[Any, dict[Any, Calibration]] = weakref.WeakKeyDictionary()


def _unit(vectors: NDArray[Any]) -> Vectors:
    return (vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)).astype(np.float32)


def row_cosines(left: Vectors, right: Vectors) -> Numbers:
    return (left * right).sum(axis=1, dtype=np.float64)


def blended(ours: Numbers, theirs: Numbers) -> Numbers:
    return ours + SHARE * (theirs - ours)


class Embedder:
    """Checks what a function from texts to vectors returns. Threads may share one, and call the function in turn."""

    def __init__(self, function: Function) -> None:
        if not callable(function):
            raise ValueError(
                f"embedder must be a function from a list of texts to an array, such as a model's encode; "
                f"got {type(function).__name__}"
            )
        self._function, self._lock = function, threading.RLock()
        self._width: int | None = None
        self._known: dict[str, Vectors] = {}
        self._calibrations: dict[Any, Calibration] = {}
        with suppress(TypeError):  # not every function can be a weak key
            self._calibrations = _calibrations.setdefault(getattr(function, "__self__", function), {})

    def __reduce__(self) -> tuple[Any, ...]:
        return Embedder, (self._function,)

    def _called(self, texts: list[str]) -> Vectors:
        returned = self._function(list(texts))
        try:
            vectors = np.asarray(returned, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise ValueError(f"the embedder must return numbers in the shape (texts, dimensions): {error}") from None
        if vectors.ndim != 2 or not vectors.size or vectors.shape != (len(texts), self._width or vectors.shape[1]):
            raise ValueError(
                f"the embedder returned the shape {vectors.shape} for {len(texts):,} text(s), "
                f"not ({len(texts)}, {self._width or 'dimensions'})"
            )
        if len(bad := np.flatnonzero(~np.isfinite(vectors).all(axis=1))):
            raise ValueError(f"the embedder returned NaN or infinity for {texts[bad[0]][:40]!r}")
        self._width = vectors.shape[1]
        return _unit(vectors)

    def calibration(self, language: Language) -> Calibration:
        key = getattr(self._function, "__name__", None), language.code
        with self._lock:
            if key not in self._calibrations:
                triples = language.calibration_texts()
                vectors = self._called([text for column in zip(*triples, strict=True) for text in column])
                found = Calibration(vectors.mean(axis=0), _USUAL_COSINES)
                texts, paraphrases, others = np.split(found.centred(vectors), 3)
                means = [row_cosines(texts, own).mean() for own in (np.roll(texts, 1, axis=0), others, paraphrases)]
                is_in_order = (np.diff([-1, *means, 1]) > 0.05).all()
                self._calibrations[key] = found._replace(cosines=means) if is_in_order else found
            self._width = len(self._calibrations[key].centre)
        return self._calibrations[key]

    def vectors(self, texts: Sequence[str], language: Language, remember: bool = False) -> Vectors:
        """Return a centred unit vector for each text. What it is told to `remember` is not embedded again."""
        calibration = self.calibration(language)
        with self._lock:
            known = self._known if remember else {}
            for chunk in chunked([text for text in dict.fromkeys(texts) if text not in known], _TEXTS_A_CALL):
                known.update(zip(chunk, self._called(chunk), strict=True))
        return calibration.centred(np.array([known[text] for text in texts]).reshape(-1, len(calibration.centre)))

    def mixed_vectors(self, texts: Sequence[str], languages: Sequence[Language], remember: bool = False) -> Vectors:
        """The same for at least one text, each in its own language."""
        found = np.empty((len(texts), len(self.calibration(languages[0]).centre)), np.float32)
        for language in dict.fromkeys(languages):
            own = [at for at, one in enumerate(languages) if one is language]
            found[own] = self.vectors([texts[at] for at in own], language, remember)
        return found


class NamedModel:
    """A sentence-transformers model, which is downloaded unless its name is a folder."""

    def __init__(self, name: str) -> None:
        self.name = name
        library = import_extra("sentence_transformers", "embedder", "--embedder")
        try:
            self._model = library.SentenceTransformer(name)
        except OSError as error:
            raise ValueError(f"cannot load the embedder {name!r}: {str(error).splitlines()[0]}") from error

    def __reduce__(self) -> tuple[Any, ...]:
        return NamedModel, (self.name,)

    def __call__(self, texts: list[str]) -> Any:
        return self._model.encode(texts, show_progress_bar=False)
