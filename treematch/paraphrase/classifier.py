"""The scikit-learn estimator."""

import numbers
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from cwembed.columns import only_column
from cwembed.storage import PathLike

from .._base.errors import settled
from .._base.parallel import thread_count
from ..encoding import as_encoder
from ..execution import on_threads
from ..inputs import Side, as_trees, docs_as_texts, pair_rows
from ..judging import LABELS, PARAPHRASE, ranks_of
from ..languages import Language, as_language, main_language
from ..parsing.phrases import DEPENDENCY
from . import fitted
from .calls import results
from .combined import Combined
from .judge import Judge
from .method import Setup, repeated
from .training_pairs import taught_languages, training_pairs

# scikit-learn numbers labels in alphabetical order before it passes them on: different, paraphrase, partial.
_CODES = tuple(sorted(LABELS).index(label) for label in LABELS)
_PAIRS_TO_CHECK_CODES = 100  # of each class
_CLEAR_INVERSION = 0.05


class LiftedVetoWarning(UserWarning):
    """A fitted model may accept a kind of difference that the bundled ones never do."""


def _checked_weights(given: Any, count: int) -> NDArray[np.float64]:
    try:
        weights = np.ones(count) if given is None else np.asarray(given, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"sample_weight must be numbers: {error}") from None
    if weights.shape != (count,):
        raise ValueError(f"sample_weight must have a number for each of {count} pairs, got shape {weights.shape}")
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise ValueError("sample_weight must be finite, not negative, and not all zero")
    return weights


def _ranked_classes(y: Any) -> tuple[list[Any], NDArray[np.intp]]:
    """Return the classes from least to most alike, and each label's position among them."""
    y = only_column(y, "y")
    given = np.asarray(y if hasattr(y, "__len__") or y is None else list(y), dtype=object)
    if given.ndim != 1:
        raise ValueError(f"y must have one label for each pair, got shape {given.shape}")
    labels = [label.item() if isinstance(label, np.generic) else label for label in given]
    allowed = LABELS if labels and isinstance(labels[0], str) else _CODES
    for at, label in enumerate(labels):
        if not isinstance(label, str | numbers.Real) or label not in allowed:
            raise ValueError(
                f"y must be 0 and 1, booleans, or {', '.join(sorted(LABELS))} (or 0, 1, 2 for those); "
                f"label {at} is {label!r}"
            )
    classes = sorted(set(labels), key=allowed.index)
    if len(classes) < 2 or classes[-1] != allowed[-1]:
        raise ValueError(f"y needs paraphrases and at least one other class, but has only {classes}")
    return classes, np.array([classes.index(label) for label in labels], dtype=np.intp)


def _check_codes(
    pairs: list[tuple[Side, Side]], classes: list[Any], ranks: NDArray[np.intp], language: Language
) -> None:
    """Warn if 0, 1 and 2 seem to mean something else, such as rising likeness, by the bundled model's view."""
    likeness = []
    for rank in range(len(classes)):
        members = np.flatnonzero(ranks == rank)
        sample = [pairs[at] for at in members[:: len(members) // _PAIRS_TO_CHECK_CODES + 1]]
        rows = [row for row in Judge(lang=language.code).distributions(sample) if isinstance(row, list)]
        likeness.append(np.mean(rows, axis=0) @ np.linspace(0, 1, len(LABELS)) if rows else np.nan)
    if (np.diff(likeness) < -_CLEAR_INVERSION).any():
        order = ", ".join(str(classes[rank]) for rank in np.argsort(likeness))
        warnings.warn(
            f"y is read as 0 for different, 1 for paraphrase and 2 for partial, but from least to most alike the "
            f"pairs suggest the order {order}; pass the labels' names to be sure",
            stacklevel=3,
        )


class ParaphraseClassifier(ClassifierMixin, BaseEstimator):
    """Learns from labelled pairs of texts or trees whether two sentences are paraphrases.

    `method` is "combined" (ours), "tree-match", "dynamic-pooling" or "backprop". `lang` is by default that
    of most of the pairs. `encoder` is word vectors, an autoencoder or their file. `per_leaf` says whether
    "tree-match" divides its score by the number of leaves. `structure` is "dependency" or, for "tree-match" and
    "dynamic-pooling", "constituency": the kind of tree that texts are parsed into.
    """

    structure = DEPENDENCY  # for those that were pickled without one

    def __init__(
        self,
        method: str = "combined",
        lang: str | None = None,
        encoder: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = 1,
        *,
        per_leaf: bool = True,
        structure: str = DEPENDENCY,
    ) -> None:
        self.method = method
        self.lang = lang
        self.encoder = encoder
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.per_leaf = per_leaf
        self.structure = structure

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
        if isinstance(self.n_jobs, numbers.Integral) and self.n_jobs < 0:  # -2 is all cores but one
            return max(thread_count(-1) + 1 + int(self.n_jobs), 1)
        return thread_count(1 if self.n_jobs is None else self.n_jobs)

    def _seed(self) -> int:
        if isinstance(self.random_state, numbers.Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "ParaphraseClassifier":
        """Learn from pairs `X`; `y` is 0 and 1, booleans, or "paraphrase", "partial" and "different".

        Three labels may also be scikit-learn's codes for them: 0 for different, 1 for paraphrase and 2 for partial.
        A pair with a `sample_weight` of 2 counts as two. A warning names the vetoes that the labels lifted.
        """
        given = as_language(self.lang)
        rows, (classes, ranks) = list(pair_rows(X)), _ranked_classes(y)
        if len(rows) != len(ranks):
            raise ValueError(f"X and y have unequal lengths: {len(rows)} pairs and {len(ranks)} labels")
        weights = _checked_weights(sample_weight, len(rows))
        if not weights.all():
            kept = np.flatnonzero(weights)
            rows, weights = [rows[at] for at in kept], weights[kept]
            classes, ranks = _ranked_classes([classes[rank] for rank in ranks[kept]])
        if self.method == "combined" and self.encoder is None:
            rows = list(map(docs_as_texts, rows))  # as the judge will read them
        encoder = None if self.encoder is None else as_encoder(self.encoder)
        checked = training_pairs(rows, given, encoder is not None)
        sides = [side for pair in settled([checked.pairs], "raise", "pair") for side in pair or ()]
        language = main_language(checked.votes)
        seed = self._seed()
        parameters = {
            "method": self.method,
            "lang": self.lang,
            "random_state": seed,
            "per_leaf": bool(self.per_leaf),
            "structure": self.structure,
        }
        method = fitted.new_method(self.method, Setup(language, encoder, seed, self._workers(), parameters))
        pairs = list(zip(sides[::2], sides[1::2], strict=True))
        if _CODES[LABELS.index("partial")] in classes and language.model_path.exists():
            _check_codes(pairs, classes, ranks, language)
        if isinstance(method, Combined):
            method.fit(pairs, ranks, weights)
        else:
            trees, drawn = as_trees(sides, language, fitted.reads_phrases(parameters)), repeated(weights)
            method.fit([(trees[2 * at], trees[2 * at + 1]) for at in drawn], ranks[drawn])
        about = {
            "parameters": parameters,
            "lang": language.code,
            "languages": taught_languages(checked.votes),
            "classes": classes,
            "own_encoder": encoder is not None,
        }
        self._adopt(fitted.Fitted(method, about))
        if self.lifted_:
            warnings.warn(
                f"the labels often forgive these kinds of difference, so the model lifted their veto and may accept "
                f"them: {', '.join(self.lifted_)}",
                LiftedVetoWarning,
                stacklevel=2,
            )
        return self

    def _adopt(self, model: fitted.Fitted) -> "ParaphraseClassifier":
        self._fitted = model
        self.classes_ = np.array(sorted(model.about["classes"]))
        self.lang_ = model.language.code
        self.lifted_ = model.tuned.lifted if model.tuned else ()
        return self

    def _checked_fit(self) -> fitted.Fitted:
        check_is_fitted(self)
        return self._fitted

    def _ranked_probabilities(self, X: Any) -> NDArray[np.float64]:
        judge = Judge(self._checked_fit())
        rows = results(
            on_threads(judge, self._workers()), judge, Judge.distributions, X, progress=False, errors="raise"
        )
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
