"""A language's model-written lists of synonyms, antonyms, rivals and derived words.

A file has sections headed `[NAME]`. Groups end at a semicolon or a line's end, and commas part their members.
"""

from pathlib import Path


def _sections(path: Path) -> dict[str, list[list[str]]]:
    found: dict[str, list[list[str]]] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = found.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            section += [[word.strip() for word in group.split(",")] for group in line.split(";") if group.strip()]
    return found


class WordLists:
    def __init__(self, folder: Path) -> None:
        self._files = {path.stem: _sections(path) for path in folder.glob("*.txt")}

    def sections(self, name: str) -> dict[str, list[list[str]]]:
        return self._files[name]

    def groups(self, name: str) -> list[list[str]]:
        return [group for section in self.sections(name).values() for group in section]
