"""Times and durations, as whole microseconds."""

import datetime
import email.utils
import numbers
import re
import warnings
from contextlib import suppress
from typing import Any

import numpy as np

from .._base.texts import is_missing

_MICROSECOND = datetime.timedelta(microseconds=1)
_EPOCH = datetime.datetime(1970, 1, 1)
_LONGEST = 2**61  # so that a time plus a duration fits 64 bits
# Before Python 3.11, fromisoformat reads little more than what isoformat writes.
_YEAR_FIRST = re.compile(
    r"""(?P<year>\d{4}) (?: (?P<mark>[-/.]) | (?=\d{4}T) ) (?P<month>\d\d?) (?(mark)[-/.]) (?P<day>\d\d?)
    (?: [T_\s]\s* (?P<hour>\d\d?) (?: :?(?P<minute>\d\d) (?: :?(?P<second>\d\d) (?:[.,](?P<fraction>\d+))? )? )? )?
    \s* (?P<half>[AP]M)? \s* (?P<utc>Z|UTC|GMT)?
    (?: (?P<sign>[+-]) (?P<zone_hours>\d\d) (?: :?(?P<zone_minutes>\d\d) (?: :?(?P<zone_seconds>\d\d) )? )? )?""",
    re.IGNORECASE | re.VERBOSE,
)
# Seconds since 1970 stay below this until the year 5138. Larger numbers count a finer unit.
_MOST_SECONDS = 1e11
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
    if not abs(seconds) < _LONGEST / 1e6:
        raise ValueError("the time is out of range as a number of seconds")
    return round(float(seconds) * 1e6)


def _from_epoch(count: Any) -> int:
    for per_second in (1, 1e3, 1e6, 1e9):
        if abs(count) < _MOST_SECONDS * per_second:
            return _from_seconds(count / per_second)
    raise ValueError("the time is out of range as a count since 1970")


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


def _time_of(found: re.Match[str]) -> datetime.datetime:
    def numbers(*names: str) -> list[int]:
        return [int(found[name] or 0) for name in names]

    year, month, day, hour, minute, second = numbers("year", "month", "day", "hour", "minute", "second")
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"].upper() == "PM")
    hours, minutes, seconds = numbers("zone_hours", "zone_minutes", "zone_seconds")
    offset = datetime.timedelta(hours=hours, minutes=minutes, seconds=seconds)
    zone = datetime.timezone(-offset if found["sign"] == "-" else offset) if found["utc"] or found["sign"] else None
    microsecond = int((found["fraction"] or "").ljust(6, "0")[:6])
    return datetime.datetime(year, month, day, hour, minute, second, microsecond, zone)


def parse_time(text: str) -> datetime.datetime:
    if date := _YEAR_FIRST.fullmatch(text):
        with suppress(ValueError):
            return _time_of(date)
    if date := _MONTH_NAMED.fullmatch(text):  # as in mail and news feeds
        with suppress(ValueError):
            return email.utils.parsedate_to_datetime(text if date[1] else f"{text} 00:00")
    raise UnreadableTime(f"the time {text[:40]!r} is not in ISO form, like 2015-04-03 18:30")


class Clock:
    """Reads the times of one run, which must all have a zone, or all lack one.

    If `any_unit`, a number's size tells whether it counts seconds, milliseconds, microseconds or nanoseconds.
    """

    def __init__(self, any_unit: bool = True) -> None:
        self._any_unit = any_unit
        self._zoned: bool | None = None

    def _count(self, value: Any) -> int:
        if self._any_unit:
            return _from_epoch(value)
        if abs(value) >= _MOST_SECONDS:
            warnings.warn(
                "the times look like milliseconds or a finer unit, and a bare number for within counts that unit "
                "too; give within as '6h' or a timedelta",
                stacklevel=1,
            )
        return _from_seconds(value)

    def read(self, value: Any) -> int:
        if isinstance(value, str):
            value = parse_time(value.strip()) if value.strip() else None
        if is_missing(value) or value != value:
            raise ValueError("the time is blank")
        if isinstance(value, np.datetime64):
            value = value.astype("datetime64[us]").item()
        if isinstance(value, numbers.Real):
            return self._count(value)
        if not isinstance(value, datetime.date):
            raise UnreadableTime(f"expected a time, got {type(value).__name__}")
        if not isinstance(value, datetime.datetime):
            value = datetime.datetime.combine(value, datetime.time())
        zoned = value.utcoffset() is not None
        if self._zoned not in (None, zoned):
            raise UnreadableTime(f"the time {value} has {'a' if zoned else 'no'} zone, unlike those before it")
        self._zoned = zoned
        return (value - (_EPOCH.replace(tzinfo=datetime.timezone.utc) if zoned else _EPOCH)) // _MICROSECOND
