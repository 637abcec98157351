"""A table for people to read."""

import html
import re
import textwrap
import unicodedata
from collections.abc import Sequence
from itertools import zip_longest

Row = Sequence[str]

DIFFERENCE_STYLE = "1;4;31"

_WIDEST_CELL = 44
_RIGHT_TO_LEFT = {"R", "AL", "AN"}  # Unicode's bidirectional classes
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Replace control characters, so that a user's text can neither break a row nor steer a terminal."""
    return _CONTROL.sub(" ", text)


def isolated(text: str) -> str:
    """Keep right-to-left text from changing places with what is printed beside it."""
    return text if _RIGHT_TO_LEFT.isdisjoint(map(unicodedata.bidirectional, text)) else f"\u2068{text}\u2069"


def styled(text: str, style: str) -> str:
    return f"\x1b[{style}m{text}\x1b[0m"


def text_table(header: Row, rows: Sequence[Row]) -> str:
    """Line up the columns, and wrap long cells."""
    lines: list[Row] = [header]
    for row in rows:
        lines += zip_longest(*(textwrap.wrap(printable(cell), _WIDEST_CELL) for cell in row), fillvalue="")
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(
        "  ".join(isolated(cell) + " " * (width - len(cell)) for cell, width in zip(line, widths, strict=True)).rstrip()
        for line in lines
    )


def html_table(caption: str, header: Row, rows: Sequence[Row]) -> str:
    def line(tag: str, cells: Row) -> str:
        opening = f'<{tag} dir="auto" style="text-align: start">'
        return "<tr>" + "".join(f"{opening}{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<table><caption>{html.escape(caption)}</caption>{line('th', header)}{body}</table>"
