"""Reads JSON Lines: an object a row."""

import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from .._base.files import Line
from .json_values import from_json
from .rows import SAMPLE_ROWS, Row

UNREAD = "unread_line"  # the key that keeps a line which is no object


def _record(line: Line) -> Row:
    number, text = line
    try:
        record = from_json(text)
        error = "" if isinstance(record, dict) else "not a JSON object; JSON Lines has one object on each line"
    except (ValueError, RecursionError) as cause:
        error = f"not valid JSON ({getattr(cause, 'msg', 'too deep')}); each line must be one object"
    return Row(number, [], error, {UNREAD: text.rstrip("\r\n")} if error else record)


def read_records(lines: Iterable[Line]) -> tuple[list[str], Iterator[Row]]:
    """Return the keys of the first objects as a header, and the rows."""
    rows = (_record(line) for line in lines if line[1].strip())
    sample = list(islice(rows, SAMPLE_ROWS))
    if sample and sample[0].error and (sample[0].record or {})[UNREAD].lstrip().startswith("["):
        raise ValueError(f"line {sample[0].line}: a JSON array; save it as JSON Lines, with one object on each line")
    if all(row.error for row in sample):
        raise ValueError(f"line {sample[0].line}: {sample[0].error}" if sample else "there are no rows")
    header = list(dict.fromkeys(key for row in sample for key in row.record or ()))
    return header, (row._replace(cells=list(map((row.record or {}).get, header))) for row in chain(sample, rows))


def warn_of_late_keys(record: dict[str, Any], header: Iterable[str]) -> None:
    for key in sorted(record.keys() - set(header)):
        warnings.warn(
            f"the key {key!r} is in none of the first {SAMPLE_ROWS:,} objects and gets no column; "
            "write .jsonl to keep it",
            stacklevel=1,
        )
