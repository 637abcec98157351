"""JSON whose numbers come out as they went in, and which is always valid."""

import json
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

_MOST_DIGITS = 4000  # Python refuses to convert much longer integers
# Python writes these three, but they are not JSON.
_CONSTANTS = {"NaN": "null", "Infinity": "1e999", "-Infinity": "-1e999"}
# The json module cannot write a number digit for digit, so such a one passes through it as a marked string.
_MARK = secrets.token_hex(16)
_MARKED = re.compile(f'"{_MARK}([^"]*)"')


@dataclass(frozen=True)
class Numeral:
    """A number that would be spelt otherwise as a float: 1.50, 1e400, or one with many digits."""

    text: str

    def __str__(self) -> str:
        return self.text

    def plain(self) -> float | str:
        """Return the float of the same value if there is one, for formats that keep no spelling."""
        number = float(self.text)
        return number if len(self.text) < 20 and Decimal(repr(number)) == Decimal(self.text) else self.text


def _float(text: str) -> float | Numeral:
    number = float(text)
    return number if repr(number) == text else Numeral(text)


def _int(text: str) -> int | Numeral:
    return int(text) if len(text) < _MOST_DIGITS and text != "-0" else Numeral(text)


def from_json(text: str) -> Any:
    return _DECODER.decode(text)


_DECODER = json.JSONDecoder(parse_float=_float, parse_int=_int, parse_constant=lambda name: from_json(_CONSTANTS[name]))


def to_json(value: Any, as_text: Callable[[Any], str]) -> str:
    """`as_text` is for the types that JSON lacks."""

    def other(item: Any) -> str:
        return f"{_MARK}{item}" if isinstance(item, Numeral | Decimal) else as_text(item)

    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=other)
    except ValueError:  # NaN or infinity, which reading replaces
        text = json.dumps(from_json(json.dumps(value, default=other)), ensure_ascii=False, default=other)
    return _MARKED.sub(r"\1", text)
