"""Rebuild the bundled English word vectors: python -m recipes.vectors_en DATA"""

import random
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import wordfreq
from nltk.corpus import wordnet

import cwembed
from treematch.encoding.weighted import frequency_weights

from . import distil, sources

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
WORDS = 66_000
DIM = 128
SPELLING_BUCKETS = 16_384
WIKIPEDIA_TEXTS = 130_000

MARKS = [*".,;:!?\"'()[]{}-/*_", "--", "..."]
PIECES = ["n't", "'s", "'re", "'ve", "'m", "'ll", "'d", *"$%&#@+=<>€£"]
ABBREVIATIONS = "mr. mrs. ms. dr. st. jr. inc. corp. co. ltd. u.s. u.k. u.n. a.m. p.m. e.g. i.e. etc. vs."
NUMBERS = [*range(101), *range(200, 1001, 100), *range(1900, 2041)]
# What the teacher is shown for pieces that mean nothing to it alone.
SPELLED_OUT = {"n't": "not", "'re": "are", "'ve": "have", "'m": "am", "'ll": "will", "'d": "would"}
TOKEN = re.compile(r"(?:[a-z]\.){2,}|\w+(?=n't)|n't|'(?:s|re|ve|m|ll|d)\b|\d+(?:[.,]\d+)+|\w+|\S")


def tokens(text: str) -> list[str]:
    return TOKEN.findall(cwembed.normal_form(text))


def training_texts(data: Path) -> list[str]:
    """Mix encyclopedic, web, spoken, headline and caption text, with dictionary glosses for rare words."""
    shuffle = random.Random(0)
    wikipedia = [text for text in sources.wikipedia_sentences(data) if 4 <= text.count(" ") <= 18]
    examples = [text for synset in wordnet.all_synsets() for text in synset.examples()]
    glosses = [synset.definition() for synset in wordnet.all_synsets()]
    texts = [
        *shuffle.sample(wikipedia, WIKIPEDIA_TEXTS),
        *examples,
        *shuffle.sample(glosses, 40_000),
        *sources.treebank_sentences(data / "en/ud_ewt/en_ewt-ud-train.conllu.gz"),
        *(english for _, english in sources.tatoeba_translations(data)),
        *(text for row in sources.open_sts_train(data) for text in row[:2]),
    ]
    return list(dict.fromkeys(texts))


def vocabulary(texts: list[str]) -> dict[str, float]:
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
        if len(shares) < WORDS and re.fullmatch(r"[a-zà-ÿ]+|[1-9](st|nd|rd|th)", key):
            shares.setdefault(key, share)
    return dict(sorted(shares.items(), key=lambda item: -item[1]))


def tuned_vectors(
    shares: dict[str, float], alone: distil.Matrix, texts: list[str], targets: distil.Matrix
) -> cwembed.Vectors:
    words = list(shares)
    frequencies = np.array(list(shares.values()), dtype=np.float32)
    frequencies /= max(frequencies.sum(), 1)
    row_of = {word: row for row, word in enumerate(words)}
    rows = [[row_of.get(token, -1) for token in tokens(text)] for text in texts]
    known = [at for at, text in enumerate(rows) if text and text.count(-1) <= len(text) // 10]
    matrix = distil.imitate(
        distil.principal_components(alone, DIM),
        frequency_weights(frequencies),
        [[row for row in rows[at] if row >= 0] for at in known],
        targets[known],
    )
    spelling = distil.spelling_table(words[2000:], matrix[2000:], SPELLING_BUCKETS)
    return cwembed.Vectors(words, matrix, frequencies=frequencies, spelling=spelling)


def main(data: Path) -> None:
    texts = training_texts(data)
    shares = vocabulary(texts)
    alone = distil.embed(TEACHER, [SPELLED_OUT.get(word, word) for word in shares])
    vectors = tuned_vectors(shares, alone, texts, distil.embed(TEACHER, texts))
    vectors.save(sources.MODELS / "vectors-en.safetensors", quantize=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
