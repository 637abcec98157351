"""The values of numbers that are written in digits."""

import math
import re

from ..languages import Numbers

_EXACT_DIGITS = 15


class Digits:
    def __init__(self, conventions: Numbers) -> None:
        self._conventions = conventions
        self._factors = dict.fromkeys(conventions.ordinal_endings, 1.0)
        for entry in conventions.multipliers:
            ending, _, factor = entry.partition("=")
            self._factors[ending] = float(factor)
        group, point = re.escape(conventions.group_mark), re.escape(conventions.decimal_mark)
        number = rf"[+-]?(?:[0-9]{{1,3}}(?:{group}[0-9]{{3}})+|[0-9]*)(?:{point}[0-9]+)?"
        self._pattern = re.compile(rf"({number})(?::00)?({'|'.join(map(re.escape, self._factors))})?")

    def value(self, key: str) -> float:
        """Return the value of 1,200, 3.5m or 2nd. What is no quantity, such as a date or a long code, is NaN."""
        if len(key) <= _EXACT_DIGITS and key.isascii() and key.isdigit():  # most are, and this is far quicker
            return float(key)
        found = self._pattern.fullmatch(key)
        if not found or not 0 < sum(map(str.isdigit, found[1])) <= _EXACT_DIGITS:
            return math.nan
        plain = found[1].replace(self._conventions.group_mark, "").replace(self._conventions.decimal_mark, ".")
        return round(float(plain) * self._factors.get(found[2], 1), _EXACT_DIGITS)
