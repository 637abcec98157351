"""Rows of typed cells as lines of JSON, from which a workbook or a Parquet file is made once all are there."""

import datetime
import json
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from .json_values import Numeral
from .rows import cell_text

_DATE_TYPES = {kind.__name__: kind for kind in (datetime.datetime, datetime.date, datetime.time)}


def _tagged(value: Any) -> Any:
    if isinstance(value, Numeral | Decimal):
        return Numeral(str(value)).plain()
    if isinstance(value, datetime.timedelta):
        return {"duration": [value.days, value.seconds, value.microseconds]}
    for name, kind in _DATE_TYPES.items():
        if isinstance(value, kind) and not getattr(value, "nanosecond", 0):
            return {name: value.isoformat()}
    return cell_text(value)


def _untagged(tagged: dict[str, Any]) -> Any:
    ((name, value),) = tagged.items()
    return datetime.timedelta(*value) if name == "duration" else _DATE_TYPES[name].fromisoformat(value)


def draft_line(cells: Sequence[Any]) -> str:
    flat = [cell_text(cell) if isinstance(cell, list | dict) else cell for cell in cells]
    return json.dumps(flat, default=_tagged) + "\n"


def read_draft(path: Path) -> Iterator[list[Any]]:
    with path.open(encoding="utf-8") as lines:
        yield from map(json.JSONDecoder(object_hook=_untagged).decode, lines)
