"""Readers for the openly licensed data that the recipes use; docs/models.md says where to get it."""

import gzip
import lzma
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from scipy.cluster.hierarchy import DisjointSet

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


def paws_parts(data: Path) -> tuple[list[tuple[str, str, int]], list[tuple[str, str, int]]]:
    """Split PAWS-Wiki dev into a part to fit on and a fifth to measure on, which share no sentence."""
    pairs = [(row[1], row[2], int(row[3])) for row in tab_rows(data / "en/paws/dev.tsv")[1:]]
    groups = DisjointSet(text for pair in pairs for text in pair[:2])
    for first, second, _ in pairs:
        groups.merge(first, second)
    parts: tuple[list[tuple[str, str, int]], ...] = [], []
    for pair in pairs:
        parts[zlib.crc32(min(groups.subset(pair[0])).encode()) % 5 == 0].append(pair)
    return parts[0], parts[1]
