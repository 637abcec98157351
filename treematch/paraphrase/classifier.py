"""The scikit-learn estimator."""

import numbers
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from cwembed.storage import PathLike

from .._base.errors import settled
from .._base.parallel import thread_count
from ..encoding import as_encoder
from ..execution import on_threads
from ..inputs import as_trees, pair_rows
from ..judging import LABELS, PARAPHRASE, ranks_of
from ..languages import as_language, main_language
from . import fitted
from .calls import results
from .combined import Combined
from .judge import Judge
from .method import Setup
from .training_pairs import training_pairs


def _ranked_classes(y: Any) -> tuple[list[Any], NDArray[np.intp]]:
    """Return the classes from least to most alike, and each label's position among them."""
    given = np.asarray(y if hasattr(y, "__len__") or y is None else list(y), dtype=object)
    if given.ndim != 1:
        raise ValueError(f"y must have one label for each pair, got shape {given.shape}")
    labels = [label.item() if isinstance(label, np.generic) else label for label in given]
    allowed = LABELS if labels and isinstance(labels[0], str) else (0, 1)
    for at, label in enumerate(labels):
        if not isinstance(label, str | numbers.Real) or label not in allowed:
            raise ValueError(f"y must be 0 and 1, booleans, or {', '.join(LABELS)}; label {at} is {label!r}")
    classes = sorted(set(labels), key=allowed.index)
    if len(classes) < 2 or classes[-1] != allowed[-1]:
        raise ValueError(f"y needs paraphrases and at least one other class, but has only {classes}")
    return classes, np.array([classes.index(label) for label in labels], dtype=np.intp)


class ParaphraseClassifier(ClassifierMixin, BaseEstimator):
    """Learns from labelled pairs of texts or trees whether two sentences are paraphrases.

    `method` is "combined" (ours), "tree-match", "dynamic-pooling" or "backprop". `lang` is by default that
    of most of the pairs. `encoder` is word vectors, an autoencoder or their file. `per_leaf` says whether
    "tree-match" divides its score by the number of leaves.
    """

    def __init__(
        self,
        method: str = "combined",
        lang: str | None = None,
        encoder: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = 1,
        *,
        per_leaf: bool = True,
    ) -> None:
        self.method = method
        self.lang = lang
        self.encoder = encoder
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.per_leaf = per_leaf

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_clone__(self) -> "ParaphraseClassifier":
        # By default a fitted autoencoder would be cloned too, and lose what it learned.
        return type(self)(**self.get_params(deep=False))

    def _workers(self) -> int:
        return thread_count(1 if self.n_jobs is None else self.n_jobs)

    def _seed(self) -> int:
        if isinstance(self.random_state, numbers.Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    def fit(self, X: Any, y: Any) -> "ParaphraseClassifier":
        """Learn from pairs `X`; `y` is 0 and 1, booleans, or "paraphrase", "partial" and "different"."""
        given = as_language(self.lang)
        rows, (classes, ranks) = list(pair_rows(X)), _ranked_classes(y)
        if len(rows) != len(ranks):
            raise ValueError(f"X and y have unequal lengths: {len(rows)} pairs and {len(ranks)} labels")
        encoder = None if self.encoder is None else as_encoder(self.encoder)
        checked = training_pairs(rows, given, encoder is not None)
        sides = [side for pair in settled([checked.pairs], "raise", "pair") for side in pair or ()]
        language = main_language(checked.votes)
        seed = self._seed()
        parameters = {"method": self.method, "lang": self.lang, "random_state": seed, "per_leaf": bool(self.per_leaf)}
        method = fitted.new_method(self.method, Setup(language, encoder, seed, self._workers(), parameters))
        if isinstance(method, Combined):
            method.fit(list(zip(sides[::2], sides[1::2], strict=True)), ranks)
        else:
            trees = as_trees(sides, language)
            method.fit(list(zip(trees[::2], trees[1::2], strict=True)), ranks)
        about = {
            "parameters": parameters,
            "lang": language.code,
            "languages": sorted({vote.code for vote in checked.votes}),
            "classes": classes,
            "own_encoder": encoder is not None,
        }
        return self._adopt(fitted.Fitted(method, about))

    def _adopt(self, model: fitted.Fitted) -> "ParaphraseClassifier":
        self._fitted = model
        self.classes_ = np.array(sorted(model.about["classes"]))
        self.lang_ = model.language.code
        return self

    def _checked_fit(self) -> fitted.Fitted:
        check_is_fitted(self)
        return self._fitted

    def _ranked_probabilities(self, X: Any) -> NDArray[np.float64]:
        run = on_threads(Judge(self._checked_fit()), self._workers())
        rows = results(run, Judge.distributions, X, progress=False, errors="raise")
        found = np.array(list(rows), dtype=np.float64).reshape(-1, len(LABELS))
        same = found[:, PARAPHRASE]
        return found if len(self.classes_) == len(LABELS) else np.column_stack([1 - same, same])

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Return a row per pair and a column for each of `classes_`, which are sorted."""
        return self._ranked_probabilities(X)[:, np.argsort(self._fitted.about["classes"])]

    def predict(self, X: Any) -> NDArray[Any]:
        """Return "paraphrase" (or 1) from a probability of one half up, else the likeliest other class."""
        found = self._ranked_probabilities(X)
        ranks = ranks_of(found) if found.shape[1] == len(LABELS) else (found[:, 1] >= 0.5).astype(np.intp)
        return np.array(self._fitted.about["classes"])[ranks]

    def save(self, path: PathLike) -> None:
        """Write all that predictions need, word vectors included, as plain arrays."""
        self._checked_fit().save(path)

    @classmethod
    def load(cls, path: PathLike) -> "ParaphraseClassifier":
        model = fitted.load(path)
        return cls(**model.about["parameters"])._adopt(model)
