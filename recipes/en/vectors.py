"""Rebuild the bundled English word vectors: python -m recipes.en.vectors DATA [OUTPUT]"""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import wordfreq

import cwembed
from treematch.encoding.weighted import frequency_weights
from treematch.languages import language_of

from ..common import command, distil, teachers
from ..common.teachers import Matrix
from .sources import TEACHER, written_families
from .texts import open_texts, questions_from

MARKS = [*".,;:!?\"'()[]{}-/*_", "--", "..."]
PIECES = ["n't", "'s", "'re", "'ve", "'m", "'ll", "'d", *"$%&#@+=<>€£"]
ABBREVIATIONS = "mr. mrs. ms. dr. st. jr. inc. corp. co. ltd. u.s. u.k. u.n. a.m. p.m. e.g. i.e. etc. vs."
NUMBERS = [*range(101), *range(200, 1001, 100), *range(1900, 2041)]
# What the teacher is shown for pieces that mean nothing to it alone.
SPELLED_OUT = {"n't": "not", "'re": "are", "'ve": "have", "'m": "am", "'ll": "will", "'d": "would"}
TOKEN = re.compile(r"(?:[a-z]\.){2,}|\w+(?=n't)|n't|'(?:s|re|ve|m|ll|d)\b|\d+(?:[.,]\d+)+|\w+|\S")


class Sizes(NamedTuple):
    words: int = 66_000
    dim: int = 128
    spelling_buckets: int = 16_384
    synsets: int | None = None  # all


FULL_SIZE = Sizes()


def tokens(text: str) -> list[str]:
    return TOKEN.findall(cwembed.normal_form(text))


def training_texts(data: Path, genres: dict[str, list[str]]) -> list[str]:
    questions = [text for made in questions_from(genres) for text in made]
    families = [family for found in written_families(data).values() for family in found]
    own = [text for family in families for texts in family.values() for text in texts]
    return [*questions, *(text for texts in genres.values() for text in texts), *own]


def vocabulary(texts: list[str], size: int) -> dict[str, float]:
    """Return words with their shares of running text, commonest first."""
    counts = Counter(token for text in texts for token in tokens(text))
    total = counts.total()
    shares = {piece: max(counts[piece] / total, 1e-6) for piece in [*PIECES, *map(str, NUMBERS)]}
    # Even a rare mark says little, and a clitic weighs what its full form does.
    shares |= {mark: max(counts[mark] / total, 0.01) for mark in MARKS}
    shares |= {piece: wordfreq.word_frequency(word, "en") for piece, word in SPELLED_OUT.items()}
    shares |= {word: wordfreq.word_frequency(word, "en") for word in ABBREVIATIONS.split()}
    for word, share in wordfreq.get_frequency_dict("en").items():
        key = cwembed.normal_form(word)
        if len(shares) < size and re.fullmatch(r"[a-zà-ÿ]+|[1-9](st|nd|rd|th)", key):
            shares.setdefault(key, share)
    return dict(sorted(shares.items(), key=lambda item: -item[1]))


def tuned_vectors(
    shares: dict[str, float], alone: Matrix, texts: list[str], targets: Matrix, sizes: Sizes
) -> cwembed.Vectors:
    words = list(shares)
    frequencies = np.array(list(shares.values()), dtype=np.float32)
    frequencies /= max(frequencies.sum(), 1)
    row_of = {word: row for row, word in enumerate(words)}
    rows = [[row_of.get(token, -1) for token in tokens(text)] for text in texts]
    known = [at for at, text in enumerate(rows) if text and text.count(-1) <= len(text) // 10]
    matrix = distil.imitate(
        distil.principal_components(alone, sizes.dim),
        frequency_weights(frequencies),
        [[row for row in rows[at] if row >= 0] for at in known],
        targets[known],
    )
    spelling = distil.spelling_table(words, matrix, sizes.spelling_buckets)
    return cwembed.Vectors(words, matrix, frequencies=frequencies, spelling=spelling)


def rebuild(data: Path, output: Path, sizes: Sizes = FULL_SIZE, teacher: str = TEACHER) -> None:
    path = command.output_path(output, language_of("en").vectors_path)
    genres = open_texts(data, sizes.synsets)
    shares = vocabulary([text for texts in genres.values() for text in texts], sizes.words)
    texts = training_texts(data, genres)
    alone = teachers.embed(teacher, [SPELLED_OUT.get(word, word) for word in shares])
    tuned_vectors(shares, alone, texts, teachers.embed(teacher, texts), sizes).save(path, quantize=True)


if __name__ == "__main__":
    rebuild(*command.folders(__doc__))
