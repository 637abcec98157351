"""Times and durations, as whole microseconds."""

import datetime
import email.utils
import numbers
import re
from contextlib import suppress
from typing import Any

import numpy as np

from .._base.texts import is_missing

_MICROSECOND = datetime.timedelta(microseconds=1)
_EPOCH = datetime.datetime(1970, 1, 1)
_LONGEST = 2**61  # so that a time plus a duration fits 64 bits
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d)[-/.](\d\d)(?!\d)")
_MONTH_NAMED = re.compile(r"(?:\w+, )?\d\d? [A-Za-z]{3,} \d{4}( \d\d?:\d\d(?::\d\d)?(?: [+-]\d{4}| GMT| UTC)?)?")
_DURATION = re.compile(r"(\d+(?:\.\d+)?)\s*([a-z]+)\s*")
_UNIT_NAMES = {
    1: "s sec secs second seconds",
    60: "m min mins minute minutes",
    3600: "h hr hrs hour hours",
    86_400: "d day days",
    604_800: "w week weeks",
}
_SECONDS = {name: seconds for seconds, names in _UNIT_NAMES.items() for name in names.split()}


class UnreadableTime(ValueError):
    pass


def _from_seconds(seconds: Any) -> int:
    if not abs(float(seconds)) * 1e6 < _LONGEST:
        raise ValueError(f"{seconds} is out of range as a number of seconds")
    return round(float(seconds) * 1e6)


def duration(value: Any) -> int:
    """Read "6h", "1d 12h", a timedelta or a number of seconds."""
    microseconds = -1
    if isinstance(value, np.timedelta64):
        with suppress(TypeError):  # months and years have no fixed length
            microseconds = _from_seconds(value / np.timedelta64(1, "s"))
    elif isinstance(value, datetime.timedelta):
        microseconds = value // _MICROSECOND
    elif isinstance(value, numbers.Real):
        microseconds = _from_seconds(value)
    elif isinstance(value, str) and not _DURATION.sub("", text := value.strip().lower()):
        parts = _DURATION.findall(text)
        if parts and all(unit in _SECONDS for _, unit in parts):
            microseconds = _from_seconds(sum(float(count) * _SECONDS[unit] for count, unit in parts))
    if microseconds < 0:
        raise ValueError(f"within must be a length of time such as '90m', '6h' or '2d', got {value!r}")
    return min(microseconds, _LONGEST)


def parse_time(text: str) -> datetime.datetime:
    if date := _YEAR_FIRST.match(text):
        rest = re.sub(r"\s*(?:Z|UTC)$", "+00:00", text[date.end() :], flags=re.IGNORECASE)
        with suppress(ValueError):
            return datetime.datetime.fromisoformat("-".join(date.groups()) + rest)
    if date := _MONTH_NAMED.fullmatch(text):  # as in mail and news feeds
        with suppress(ValueError):
            return email.utils.parsedate_to_datetime(text if date[1] else f"{text} 00:00")
    raise UnreadableTime(f"the time {text[:40]!r} is not in ISO form, like 2015-04-03 18:30")


class Clock:
    """Reads the times of one run, which must all have a zone, or all lack one."""

    def __init__(self) -> None:
        self._zoned: bool | None = None

    def read(self, value: Any) -> int:
        if isinstance(value, str):
            value = parse_time(value.strip()) if value.strip() else None
        if is_missing(value) or value != value:
            raise ValueError("the time is blank")
        if isinstance(value, np.datetime64):
            value = value.astype("datetime64[us]").item()
        if isinstance(value, numbers.Real):
            return _from_seconds(value)
        if not isinstance(value, datetime.date):
            raise UnreadableTime(f"expected a time, got {type(value).__name__}")
        if not isinstance(value, datetime.datetime):
            value = datetime.datetime.combine(value, datetime.time())
        zoned = value.utcoffset() is not None
        if self._zoned not in (None, zoned):
            raise UnreadableTime(f"the time {value} has {'a' if zoned else 'no'} zone, unlike those before it")
        self._zoned = zoned
        return (value - (_EPOCH.replace(tzinfo=datetime.timezone.utc) if zoned else _EPOCH)) // _MICROSECOND
