"""Fits a classifier on a labelled table."""

import re
from collections import Counter

from ..models.language import choose_language
from ..paraphrase import ParaphraseClassifier
from ..parsing.texts import checked_text
from .labels import labelled_rows
from .refusals import Refusals
from .rows import Table

_POSITION = re.compile(r"pair (\d+): ")


def fit_table(classifier: ParaphraseClassifier, table: Table, column: int, errors: str) -> Counter[str]:
    """Return how many pairs had each label."""
    refusals = Refusals(table, errors)
    rows, labels = [], []
    for row, label in labelled_rows(table, column, refusals):
        try:
            texts = [checked_text(text) for text in table.texts(row)]
            if classifier.lang is None and classifier.encoder is None:
                choose_language(texts)
        except ValueError as error:
            refusals.add(row, error)
        else:
            rows.append(row)
            labels.append(label)
    if not rows:
        raise ValueError(f"{table.name}: there are no labelled pairs")
    while True:
        targets = labels if "partial" in labels else [int(label == "paraphrase") for label in labels]
        try:
            classifier.fit([table.texts(row) for row in rows], targets)
        except ValueError as error:
            # Only parsing tells that a text has too many words.
            if not (position := _POSITION.match(str(error))):
                raise ValueError(f"{table.name}: {error}") from None
            refusals.add(rows.pop(int(position[1])), str(error)[position.end() :])
            del labels[int(position[1])]
        else:
            refusals.warn()
            return Counter(labels)
