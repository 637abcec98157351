"""Fits a classifier on a labelled table."""

from collections import Counter

from .._base.files import naming
from ..languages import as_language
from ..paraphrase.classifier import ParaphraseClassifier
from ..paraphrase.training_pairs import training_pairs
from ..tables.rows import Table
from .labelled import labelled_rows, row_refusals


def fit_table(classifier: ParaphraseClassifier, table: Table, column: int, errors: str) -> Counter[str]:
    """Return how many pairs had each label."""
    refusals = row_refusals(errors)
    given = list(labelled_rows(table, column, refusals))
    language, own_encoder = as_language(classifier.lang), classifier.encoder is not None
    checked = training_pairs([item.texts for item in given], language, own_encoder)
    pairs, labels = [], []
    for item, pair in zip(given, checked.pairs, strict=True):
        if isinstance(pair, ValueError):
            refusals.add(table.place(item.row.line), pair)
        else:
            pairs.append(pair)
            labels.append(item.label)
    with naming(table.name):
        if not pairs:
            raise ValueError("there are no labelled pairs")
        classifier.fit(pairs, labels if "partial" in labels else [int(label == "paraphrase") for label in labels])
    refusals.warn()
    return Counter(labels)
