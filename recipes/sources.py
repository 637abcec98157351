"""Readers for the openly licensed data that the recipes use; docs/models.md says where to get it."""

import gzip
import lzma
import re
from collections.abc import Iterator
from pathlib import Path

MODELS = Path(__file__).resolve().parents[1] / "treematch" / "models"
_NON_COMMERCIAL_STS = {"MSRpar", "MSRvid"}
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)][.!?]) (?=[A-Z])")


def corpus_lines(path: Path) -> Iterator[str]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        yield from (line.strip() for line in lines)


def wikipedia_sentences(data: Path) -> Iterator[str]:
    for path in sorted((data / "en/corpus").glob("wikipedia-*.txt.xz")):
        for paragraph in corpus_lines(path):
            yield from _SENTENCE_END.split(paragraph)


def treebank_sentences(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [line.removeprefix("# text = ").strip() for line in lines if line.startswith("# text = ")]


def tab_rows(path: Path) -> list[list[str]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
        return [line.rstrip("\n").split("\t") for line in lines]


def open_sts_train(data: Path) -> list[tuple[str, str, float]]:
    rows = tab_rows(data / "en/stsb/sts-train.csv.gz")
    return [(row[5], row[6], float(row[4])) for row in rows if row[1] not in _NON_COMMERCIAL_STS]


def tatoeba_translations(data: Path) -> list[list[str]]:
    """Return [Hebrew, English] pairs."""
    return tab_rows(data / "he/tatoeba/he_en.tsv.gz")[1:]
