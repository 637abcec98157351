"""Reads recipes/written; its README gives the formats."""

import zlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "written"

Family = defaultdict[str, list[str]]  # texts by their mark


def reference(text: str) -> str:
    return f"@{zlib.crc32(text.encode()):08x}"


def families(lang: str, open_texts: Iterable[str]) -> dict[str, list[Family]]:
    """Return the families of each kind. A line that refers to a text is left out unless that is among `open_texts`."""
    referred = {reference(text): text for text in open_texts}
    found = defaultdict(list)
    for path in sorted((FOLDER / lang).glob("*.txt")):
        blocks = [] if path.name.startswith("glossary") else path.read_text(encoding="utf-8").strip().split("\n\n")
        for block in blocks:
            family: Family = defaultdict(list)
            for mark, _, text in (line.partition(" ") for line in block.strip().splitlines()):
                if not text.startswith("@") or text in referred:
                    family[mark].append(referred.get(text, text))
            found[path.stem.partition("-")[0]].append(family)
    return dict(found)


def glossary(lang: str, pattern: str = "glossary*.txt") -> dict[str, list[str]]:
    """Return each lemma's translations, the commonest first."""
    found: dict[str, list[str]] = {}
    for path in sorted((FOLDER / lang).glob(pattern)):
        for line in path.read_text(encoding="utf-8").splitlines():
            lemma, _, translations = line.partition(" ")
            lemma = lemma.replace("_", " ")
            found[lemma] = list(dict.fromkeys([*found.get(lemma, ()), *translations.split(",")]))
    return found
