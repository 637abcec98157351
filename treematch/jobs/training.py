"""Fits a classifier on a labelled table."""

import warnings
from collections import Counter
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold

from .._base.errors import attempt
from .._base.files import naming
from ..inputs import Side
from ..languages import as_language
from ..paraphrase import score_pairs
from ..paraphrase.classifier import ParaphraseClassifier
from ..paraphrase.training_pairs import training_pairs
from ..report.tables import text_table
from ..tables.rows import Table
from .labelled import Labelled, labelled, row_refusals


class Examples(NamedTuple):
    pairs: list[tuple[Side, Side]]
    labels: list[str]

    def classes(self) -> list[Any]:
        return self.labels if "partial" in self.labels else [int(label == "paraphrase") for label in self.labels]


def fit_table(classifier: ParaphraseClassifier, table: Table, column: int, errors: str) -> Examples:
    refusals, rows = row_refusals(errors), list(table.rows)
    given = [attempt(partial(labelled, table, column), row) for row in rows]
    texts = [item.texts for item in given if isinstance(item, Labelled)]
    checked = iter(training_pairs(texts, as_language(classifier.lang), classifier.encoder is not None).pairs)
    pairs, labels = [], []
    for row, item in zip(rows, given, strict=True):
        if isinstance(item, ValueError):
            refusals.add(table.place(row.line), item)
        elif isinstance(pair := next(checked), ValueError):
            refusals.add(table.place(row.line), pair)
        else:
            pairs.append(pair)
            labels.append(item.label)
    with naming(table.name):
        if not pairs:
            raise ValueError("there are no labelled pairs")
        classifier.fit(pairs, Examples(pairs, labels).classes())
    refusals.warn()
    return Examples(pairs, labels)


def _figures(truth: NDArray[np.bool_], probabilities: NDArray[np.float64]) -> list[str]:
    accepted = probabilities >= 0.5
    found = np.mean(accepted == truth), f1_score(truth, accepted), roc_auc_score(truth, probabilities)
    return [f"{figure:.4f}" for figure in found]


def cross_validated(classifier: ParaphraseClassifier, examples: Examples, folds: int) -> str:
    """Return a table of figures on pairs that each fit has not seen, beside the bundled model's on the same."""
    if min(Counter(examples.classes()).values()) < folds:
        return f"There are no cross-validated figures, since a label has fewer than {folds} pairs."
    pairs, classes = examples.pairs, np.array(examples.classes())
    truth, ours, lang = np.array(examples.labels) == "paraphrase", np.empty(len(pairs)), classifier.lang_
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the fit on all pairs has given them
        for fitted, held_out in StratifiedKFold(folds, shuffle=True, random_state=0).split(pairs, classes):
            own = clone(classifier).set_params(lang=lang).fit([pairs[at] for at in fitted], classes[fitted])
            ours[held_out] = score_pairs([pairs[at] for at in held_out], model=own, workers=classifier.n_jobs or 1)
        bundled = score_pairs(pairs, lang=lang, workers=classifier.n_jobs or 1, errors="skip")
    rows = [[f"fitted, cross-validated in {folds} folds", *_figures(truth, ours)]]
    rows.append(["bundled", *_figures(truth, np.nan_to_num(bundled))])
    return text_table(("model", "accuracy", "F1", "AUC"), rows)
