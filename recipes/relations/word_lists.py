"""Reads the model-written lists in lists/.

A file has sections headed `[NAME]`. Groups end at a semicolon or a line's end, and commas part their members.
"""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent / "lists"


@cache
def sections(name: str, lang: str) -> dict[str, list[list[str]]]:
    found: dict[str, list[list[str]]] = {}
    for line in (FOLDER / f"{name}-{lang}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = found.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            section += [[word.strip() for word in group.split(",")] for group in line.split(";") if group.strip()]
    return found


def groups(name: str, lang: str) -> list[list[str]]:
    return [group for section in sections(name, lang).values() for group in section]
