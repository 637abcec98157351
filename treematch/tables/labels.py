"""Reads the labels of a file of pairs, however they are spelt."""

import re
from typing import Any

from .columns import find_column, listed, name_key
from .names import usual_names
from .rows import Row, Table, cell_text

_WHOLE_NUMBER = re.compile(r"([01])(?:[.,]0*)?(?:[eE]\+?0+)?")
_SPELLINGS = {"support": "entailment/neutral/contradiction"}


def _label(value: Any, measure: str) -> str | None:
    names, text = usual_names(), cell_text(value).strip()
    labels = names.support_labels if measure == "support" else names.labels
    if any(map(str.isdigit, text)):
        number = _WHOLE_NUMBER.fullmatch(text)
        return labels[number[1]] if number else None
    return labels.get(name_key(text))


def label_column(table: Table, name: str | None, measure: str = "paraphrase") -> int:
    if name is not None:
        return find_column(table.header, name)
    others = [column for column in range(len(table.header)) if column not in table.text_columns]
    named = [column for column in others if name_key(table.header[column]) in usual_names().label_columns]
    if len(named) == 1:
        return named[0]
    readable = [
        column
        for column in named or others
        if 2 * sum(_label(row.cells[column], measure) is not None for row in table.sample) > len(table.sample)
    ]
    if len(readable) != 1:
        raise ValueError(
            f"cannot tell which column holds the labels, among {listed(table.header)}; name it with --label"
        )
    return readable[0]


def label_of(row: Row, column: int, measure: str = "paraphrase") -> str:
    label = _label(row.cells[column], measure)
    if label is None:
        raise ValueError(
            f"the label {cell_text(row.cells[column])[:40]!r} is none of "
            f"1/0, true/false, yes/no and {_SPELLINGS.get(measure, 'paraphrase/partial/different')}"
        )
    return label
