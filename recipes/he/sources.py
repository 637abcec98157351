"""The openly licensed Hebrew data; docs/data.md says where to get it."""

import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ..common import written
from ..common.sources import corpus_lines, tab_rows


def treebanks(data: Path) -> list[Path]:
    return [
        data / f"he/{name}.conllu.gz" for name in ("ud_iahltknesset/train", "ud_iahltknesset/dev", "ud_iahltwiki/dev")
    ]


def corpus(data: Path, name: str) -> Iterator[str]:
    return corpus_lines(data / f"he/corpus/{name}.txt.xz")


def tatoeba_translations(data: Path) -> list[list[str]]:
    """Return [Hebrew, English] pairs."""
    return tab_rows(data / "he/tatoeba/he_en.tsv.gz")[1:]


def tatoeba_paraphrases(data: Path) -> list[list[str]]:
    names = "pairs.tsv", "linked_pairs.tsv", "more_pairs.tsv.xz"
    return [row[:2] for name in names for row in tab_rows(data / f"he/tatoeba/{name}")[1:]]


def wordnet_rows(data: Path) -> list[list[str]]:
    return [row for row in tab_rows(data / "he/wordnet/wn-data-heb.tab") if not row[0].startswith("#")]


def ntrex_parts(data: Path) -> tuple[list[list[str]], list[list[str]]]:
    """Split NTREX's [Hebrew, English] pairs into a part to fit on and a tenth to measure on."""
    fitted, held_out = [], []
    for hebrew, english, _ in tab_rows(data / "he/ntrex/pairs.tsv.xz")[1:]:
        (held_out if zlib.crc32(english.encode()) % 10 == 0 else fitted).append([hebrew, english])
    return fitted, held_out


@cache
def written_families(data: Path) -> dict[str, list[written.Family]]:
    """A second translation of an NTREX sentence gets that sentence as its English."""
    english = dict(ntrex_parts(data)[0])
    found = written.families("he", english)
    for family in found.get("translations", ()):
        family["e"] = [english[text] for text in family["="] if text in english]
    return found


def translations(data: Path) -> list[list[str]]:
    """Return all the [Hebrew, English] pairs that a model may be fitted on."""
    families = [family for found in written_families(data).values() for family in found]
    own = [[hebrew, english] for family in families for hebrew in family["="] for english in family["e"]]
    return list(map(list, dict.fromkeys(map(tuple, [*tatoeba_translations(data), *ntrex_parts(data)[0], *own]))))
