"""Rebuild the bundled Hebrew word vectors, after the Hebrew parser: python -m recipes.vectors_he DATA"""

import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import scipy.sparse
import wordfreq

import cwembed
from cwembed.spelling import spelled_vectors
from treematch._parallel import chunked
from treematch.encoding.weighted import frequency_weights
from treematch.parsing.batch import UPOS, parse_batch

from . import distil, parser_he, sources
from .hebrew_abbreviations import ABBREVIATIONS
from .hebrew_paradigms import plain, with_final_letter

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WORDS = 66_000
IMITATED_TEXTS = 36_000
DIM = 128
SPELLING_BUCKETS = 16_384

MARKS = [*".,;:!?\"'()[]{}-/*_", "--", "..."]
OTHER_TOKENS = [*"%$₪+=&", *map(str, [*range(101), *range(200, 1001, 100), *range(1940, 2041)])]
_SENTENCE_END = re.compile(r"(?<=[.?!:;]) | – ")

Analysis = tuple[str, str, str]  # a word, its lemma and its tag


def analyses(texts: Sequence[str]) -> Iterator[list[Analysis]]:
    for chunk in chunked(texts, 2000):
        batch = parse_batch(chunk, "he")
        columns = zip(batch.key_ids.tolist(), batch.lemma_ids.tolist(), batch.tags.tolist(), strict=True)
        words = [(batch.keys[key], batch.keys[lemma], UPOS[tag]) for key, lemma, tag in columns]
        yield from (words[start:end] for start, end in zip(batch.starts, batch.starts[1:], strict=False))


def training_texts(data: Path) -> list[str]:
    """Mix parliamentary, encyclopedic and everyday sentences of about a headline's length."""
    speeches = sources.corpus_lines(data / "he/corpus/knesset.txt.xz")
    short = [text for line in speeches for text in _SENTENCE_END.split(line) if 4 <= text.count(" ") <= 13]
    texts = [
        *random.Random(0).sample(short, 45_000),
        *sources.corpus_lines(data / "he/corpus/wikipedia_svlm.txt.xz"),
        *(hebrew for hebrew, _ in sources.tatoeba_translations(data)),
        *(row[3] for row in parser_he.wordnet_rows(data) if row[1] == "heb:def"),
    ]
    return list(dict.fromkeys(texts))


def analysis_shares(parsed: Sequence[list[Analysis]]) -> Counter[Analysis]:
    """Return shares of running text, from sentences and from a frequency list whose tokens stand alone."""
    counts = Counter(analysis for text in parsed for analysis in text)
    total = counts.total()
    shares = Counter({analysis: 0.3 * count / total for analysis, count in counts.items()})
    listed = {token: share for token, share in wordfreq.get_frequency_dict("he").items() if share > 3e-8}
    for pieces, share in zip(analyses(list(listed)), listed.values(), strict=True):
        for analysis in pieces:
            shares[analysis] += 0.7 * share / 1.4  # a token has about 1.4 words
    return shares


def vocabulary(analysed: Counter[Analysis]) -> dict[str, float]:
    """Return words with their shares of running text, commonest first."""
    shares: Counter[str] = Counter()
    for (word, _, _), share in analysed.items():
        shares[word] += share
    # Even a rare mark says little.
    kept = {mark: max(shares[mark], 0.01) for mark in MARKS}
    kept |= {word: max(shares[word], 1e-6) for word in [*OTHER_TOKENS, *ABBREVIATIONS]}
    for word, share in shares.most_common():
        if len(kept) < WORDS and parser_he.WORD.fullmatch(word):
            kept.setdefault(word, share)
    return dict(sorted(kept.items(), key=lambda item: -item[1]))


def shown_to_teacher(word: str) -> str:
    return ABBREVIATIONS.get(word, with_final_letter(word))


class Families:
    """Ties each word to the other forms of its lemmas."""

    def __init__(self, words: Sequence[str], analysed: Counter[Analysis]) -> None:
        row_of = {word: row for row, word in enumerate(words)}
        lemmas: dict[str, int] = {}
        cells = [(row, lemmas.setdefault(plain(word), len(lemmas)), 1e-12) for word, row in row_of.items()]
        names = np.zeros(len(words))
        for (word, lemma, tag), share in analysed.items():
            if word in row_of:
                # A pronoun's lemma is הוא whatever its person.
                family = plain(lemma if tag in ("NOUN", "VERB", "ADJ", "AUX") else word)
                cells.append((row_of[word], lemmas.setdefault(family, len(lemmas)), share))
                names[row_of[word]] += share * (tag == "PROPN")
        rows, columns, shares = zip(*cells, strict=True)
        self.shares = scipy.sparse.csr_array((shares, (rows, columns)))
        self.totals = self.shares.sum(axis=1)[:, None]
        self.lemmas = list(lemmas)
        self.name_share = names[:, None] / self.totals

    def spread(self, lemma_vectors: distil.Matrix) -> distil.Matrix:
        return distil.unit(self.shares @ distil.unit(lemma_vectors) / self.totals).astype(np.float32)

    def tied(self, vectors: distil.Matrix, own: float) -> distil.Matrix:
        """Mix each word with its families' means, in which the teacher's noise on rare forms cancels."""
        vectors = distil.unit(vectors)
        return distil.unit(own * vectors + (1 - own) * self.spread(self.shares.sqrt().T @ vectors))

    def spellings(self) -> distil.Matrix:
        """Return random vectors that are alike as far as lemmas share letters, vowel letters aside."""
        no_table = np.empty((0, DIM), dtype=np.float32)
        skeletons = [lemma[0] + re.sub("[וי'\"]", "", lemma[1:]) for lemma in self.lemmas]
        return self.spread(spelled_vectors(self.lemmas, no_table) + spelled_vectors(skeletons, no_table))


def whitened(vectors: distil.Matrix, strength: float) -> distil.Matrix:
    """Shrink the strongest directions, along which all the words that the teacher does not know are alike."""
    centred = vectors - vectors.mean(axis=0)
    variances, directions = np.linalg.eigh(centred.T @ centred)
    return distil.unit(centred @ (directions / variances ** (strength / 2))[:, : -DIM - 1 : -1]).astype(np.float32)


def tuned_vectors(texts: list[str], embed: Callable[[list[str]], distil.Matrix]) -> cwembed.Vectors:
    parsed = list(analyses(texts))
    analysed = analysis_shares(parsed)
    shares = vocabulary(analysed)
    words = list(shares)
    row_of = {word: row for row, word in enumerate(words)}
    frequencies = np.array(list(shares.values()), dtype=np.float32)
    frequencies /= max(frequencies.sum(), 1)
    weights = frequency_weights(frequencies)
    families = Families(words, analysed)

    def rows(text: list[Analysis]) -> list[int]:
        return [row_of[word] for word, _, _ in text if word in row_of]

    start = families.tied(whitened(embed([*map(shown_to_teacher, words)]), 0.8), own=0.3)
    sample = random.Random(0).sample(range(len(texts)), IMITATED_TEXTS)
    known = [at for at in sample if len(rows(parsed[at])) >= 0.9 * len(parsed[at])]
    tuned = distil.imitate(start, weights, [rows(parsed[at]) for at in known], embed([texts[at] for at in known]))
    meanings = whitened(families.tied(tuned, own=0.5), 0.5)
    # The teacher finds names of one kind alike; their spelling sets them apart again.
    matrix = distil.unit(meanings + (0.2 + 0.4 * families.name_share) * families.spellings())
    for short, phrase in zip(ABBREVIATIONS, map(rows, analyses([*ABBREVIATIONS.values()])), strict=True):
        matrix[row_of[short]] = weights[phrase] @ matrix[phrase]
    matrix = distil.unit(matrix) * np.linalg.norm(tuned, axis=1, keepdims=True)
    spelling = distil.spelling_table(words[2000:], matrix[2000:], SPELLING_BUCKETS)
    return cwembed.Vectors(words, matrix, frequencies=frequencies, spelling=spelling)


def main(data: Path) -> None:
    vectors = tuned_vectors(training_texts(data), partial(distil.embed, TEACHER))
    vectors.save(sources.MODELS / "vectors-he.safetensors", quantize=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
