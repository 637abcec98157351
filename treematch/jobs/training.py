"""Fits a classifier on a labelled table."""

from collections import Counter
from functools import partial

from .._base.errors import attempt
from .._base.files import naming
from ..languages import as_language
from ..paraphrase.classifier import ParaphraseClassifier
from ..paraphrase.training_pairs import training_pairs
from ..tables.rows import Table
from .labelled import Labelled, labelled, row_refusals


def fit_table(classifier: ParaphraseClassifier, table: Table, column: int, errors: str) -> Counter[str]:
    """Return how many pairs had each label."""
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
        classifier.fit(pairs, labels if "partial" in labels else [int(label == "paraphrase") for label in labels])
    refusals.warn()
    return Counter(labels)
