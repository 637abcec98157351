"""The openly licensed Hebrew data; docs/data.md says where to get it."""

from collections.abc import Iterator
from pathlib import Path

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
    return [row for name in ("pairs", "linked_pairs") for row in tab_rows(data / f"he/tatoeba/{name}.tsv")[1:]]


def wordnet_rows(data: Path) -> list[list[str]]:
    return [row for row in tab_rows(data / "he/wordnet/wn-data-heb.tab") if not row[0].startswith("#")]
