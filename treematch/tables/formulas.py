"""Keeps users' text from being run by a spreadsheet."""

import re

_NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d+)*\.?|\.\d+)(?:[eE][+-]?\d+)?%?")
_FORMULA_STARTS = ("=", "+", "-", "@")


def is_formula(cell: str) -> bool:
    """Tell whether a spreadsheet might run a cell. Some drop the white space before it first."""
    text = cell.lstrip()
    return text.startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(text)


def defused(cell: str) -> str:
    return f"'{cell}" if is_formula(cell) else cell
