"""Measures a model against a file's labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import metrics

from .._base.errors import Refusals
from .._base.parallel import counted
from ..execution import Runner
from ..paraphrase.judge import Judge
from ..report.results import BINS, EXPLAINED_PAIRS, bin_of, results_page
from ..tables.labels import label_of
from ..tables.rows import Row, Table
from .labelled import labelled, row_refusals
from .scoring import Score, scored_chunks
from .summaries import explained

_THREE_LABELS = ("paraphrase", "partial", "different")
_ACCEPTED = {"paraphrase": "paraphrase", "support": "supported", "similarity": "similar"}  # by measure


def _best_threshold(truth: NDArray[np.bool_], probabilities: NDArray[np.float64]) -> float:
    """Return the cut with the highest accuracy, midway between two probabilities; of several, the nearest to 0.5."""
    values, groups = np.unique(probabilities, return_inverse=True)
    gains = np.concatenate([[0], np.cumsum(np.bincount(groups, np.where(truth, -1, 1)))])
    cuts = np.concatenate([[values[0] / 2], (values[:-1] + values[1:]) / 2, [np.nextafter(values[-1], 2)]])
    best = cuts[gains == gains.max()]
    return float(best[np.argmin(abs(best - 0.5))])


def _figures(truth: NDArray[np.bool_], accepted: NDArray[np.bool_]) -> dict[str, float]:
    scores = metrics.precision_recall_fscore_support(truth, accepted, average="binary", zero_division=0)
    named = dict(zip(("precision", "recall", "f1"), map(float, scores[:3]), strict=True))
    return {"accuracy": float(np.mean(truth == accepted)), **named}


@dataclass
class Evaluation:
    lines: list[int]
    pairs: list[tuple[str, ...]]
    labels: NDArray[np.str_]
    predicted: NDArray[np.str_]
    probabilities: NDArray[np.float64]  # or the values of another measure
    skipped: int
    accepted: str  # the label that is sought

    @property
    def truth(self) -> NDArray[np.bool_]:
        return self.labels == self.accepted

    def to_dict(self) -> dict[str, Any]:
        truth, labels, predicted = self.truth, self.labels, self.predicted
        three = "partial" in labels
        if not three:
            labels, predicted = (np.where(side == self.accepted, side, "other") for side in (labels, predicted))
        names = _THREE_LABELS if three else (self.accepted, "other")
        threshold = _best_threshold(truth, self.probabilities)
        both = truth.any() and not truth.all()
        figures = {
            "pairs": len(truth),
            "skipped": self.skipped,
            **_figures(truth, predicted == self.accepted),
            "auc": float(metrics.roc_auc_score(truth, self.probabilities)) if both else None,
            "confusion": {
                label: {guess: int(np.sum((labels == label) & (predicted == guess))) for guess in names}
                for label in names
            },
            "best_threshold": threshold,
            "at_best_threshold": _figures(truth, self.probabilities >= threshold),
        }
        if three:
            figures["macro_f1"] = float(metrics.f1_score(labels, predicted, average="macro", zero_division=0))
        return figures

    def page(self, title: str, judge: Judge) -> str:
        truth = self.truth
        histograms = {
            name: np.bincount([bin_of(chance) for chance in self.probabilities[rows]], minlength=BINS).tolist()
            for name, rows in ((f"labelled {self.accepted}", truth), ("labelled otherwise", ~truth))
        }
        curve = None
        if truth.any():
            precisions, recalls, _ = metrics.precision_recall_curve(truth, self.probabilities)
            curve = list(zip(recalls.tolist(), precisions.tolist(), strict=True))
        misses = abs(truth - self.probabilities)
        worst = np.argsort(-misses, kind="stable")[:EXPLAINED_PAIRS]
        mistakes = [at for at in worst if truth[at] != (self.predicted[at] == self.accepted)]
        pairs = [(f"Line {self.lines[at]:,}, labelled {self.labels[at]}", self.pairs[at]) for at in mistakes]
        return results_page(title, self.to_dict(), histograms, "The worst mistakes", explained(judge, pairs), curve)


def _labelled_rows(table: Table, column: int, measure: str, refusals: Refusals) -> Iterator[Row]:
    for row in table.rows:
        try:
            labelled(table, column, row, measure)
        except ValueError as error:
            refusals.add(table.place(row.line), error)
        else:
            yield row


def _true_and_predicted(label: str, score: Score, measure: str) -> tuple[str, str]:
    """Under another measure there are two labels, and one half divides them."""
    if measure == "paraphrase":
        return label, score.label
    holds = label in ("paraphrase", "supported"), (score.measured or 0) >= 0.5
    true, predicted = (_ACCEPTED[measure] if one else "other" for one in holds)
    return true, predicted


def evaluate(table: Table, column: int, measure: str, run: Runner, errors: str, progress: bool) -> Evaluation:
    refusals = row_refusals(errors)
    rows = _labelled_rows(table, column, measure, refusals)
    kept = []
    for chunk in counted(scored_chunks(table, rows, run), progress, None, "rows"):
        for row, texts, score in chunk:
            if score.error:
                refusals.add(table.place(row.line), score.error)
            else:
                both = _true_and_predicted(label_of(row, column, measure), score, measure)
                kept.append((row.line, texts, *both, score.measured))
    refusals.warn()
    if not kept:
        raise ValueError(f"{table.name}: there are no labelled pairs")
    lines, pairs, labels, predicted, probabilities = map(list, zip(*kept, strict=True))
    columns = np.array(labels), np.array(predicted), np.array(probabilities)
    return Evaluation(lines, pairs, *columns, refusals.count, _ACCEPTED[measure])
