"""The openly licensed English data; docs/data.md says where to get it."""

import re
import zlib
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice
from pathlib import Path

from scipy.cluster.hierarchy import DisjointSet

from ..common import written
from ..common.sources import corpus_lines, tab_rows
from ..he.sources import ntrex_parts

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
TREEBANK = "en/ud_ewt/en_ewt-ud-train.conllu.gz"
_NON_COMMERCIAL_STS = {"MSRpar", "MSRvid"}
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)][.!?]) (?=[A-Z])")


def wikipedia_paragraphs(data: Path) -> Iterator[str]:
    for path in sorted((data / "en/corpus").glob("wikipedia-*.txt.xz")):
        yield from corpus_lines(path)


def wikipedia_sentences(data: Path) -> Iterator[str]:
    for paragraph in wikipedia_paragraphs(data):
        yield from _SENTENCE_END.split(paragraph)


def tatoeba_sentences(data: Path) -> list[str]:
    return [english for _, english in tab_rows(data / "he/tatoeba/he_en.tsv.gz")[1:]]


def wordnet_texts(most_synsets: int | None) -> tuple[list[str], list[str]]:
    """Return WordNet's examples and its definitions."""
    from nltk.corpus import wordnet  # the benchmarks use this module without NLTK

    synsets = list(islice(wordnet.all_synsets(), most_synsets))
    return [text for synset in synsets for text in synset.examples()], [synset.definition() for synset in synsets]


def open_sts_train(data: Path) -> list[tuple[str, str, float]]:
    rows = tab_rows(data / "en/stsb/sts-train.csv.gz")
    return [(row[5], row[6], float(row[4])) for row in rows if row[1] not in _NON_COMMERCIAL_STS]


def table(data: Path, name: str) -> list[list[str]]:
    """Return the rows of a set in entailment/ or rewordings/."""
    return tab_rows(data / f"en/{name}.tsv.xz")[1:]


@cache
def written_families(data: Path) -> dict[str, list[written.Family]]:
    return written.families("en", chain(wikipedia_sentences(data), (english for _, english in ntrex_parts(data)[0])))


def is_held_out_intent(group: str) -> bool:
    """A quarter of the intents is kept from every model, to measure routing on."""
    return zlib.crc32(group.encode()) % 4 == 0


def open_intents(data: Path) -> list[list[str]]:
    return [row for row in table(data, "rewordings/intents") if not is_held_out_intent(row[0])]


def paws_parts(data: Path) -> tuple[list[tuple[str, str, int]], list[tuple[str, str, int]]]:
    """Split PAWS-Wiki dev into a part to fit on and a fifth to measure on, which share no sentence."""
    pairs = [(row[1], row[2], int(row[3])) for row in tab_rows(data / "en/paws/dev.tsv")[1:]]
    groups = DisjointSet(text for pair in pairs for text in pair[:2])
    for first, second, _ in pairs:
        groups.merge(first, second)
    fitted, held_out = [], []
    for pair in pairs:
        if zlib.crc32(min(groups.subset(pair[0])).encode()) % 5 == 0:
            held_out.append(pair)
        else:
            fitted.append(pair)
    return fitted, held_out
