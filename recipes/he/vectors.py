"""Rebuild the bundled Hebrew word vectors, after the Hebrew parser: python -m recipes.he.vectors DATA [OUTPUT]"""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scipy.sparse
import wordfreq

import cwembed
from cwembed.spelling import spelled_vectors
from treematch._base.parallel import chunked
from treematch.encoding.weighted import frequency_weights
from treematch.languages import language_of
from treematch.parsing.batch import parse_batch
from treematch.parsing.labels import UPOS

from ..common import command, distil
from ..common.sources import sample
from . import sources
from .abbreviations import ABBREVIATIONS
from .paradigms import WORD, plain, with_final_letter

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

MARKS = [*".,;:!?\"'()[]{}-/*_", "--", "..."]
OTHER_TOKENS = [*"%$₪+=&", *map(str, [*range(101), *range(200, 1001, 100), *range(1940, 2041)])]
_SENTENCE_END = re.compile(r"(?<=[.?!:;]) | – ")

Analysis = tuple[str, str, str]  # a word, its lemma and its tag


class Sizes(NamedTuple):
    words: int = 66_000
    dim: int = 128
    spelling_buckets: int = 16_384
    speeches: int = 45_000
    imitated_texts: int = 36_000
    rarest_share: float = 3e-8  # of the frequency list's tokens that are parsed


FULL_SIZE = Sizes()


def analyses(texts: Sequence[str]) -> Iterator[list[Analysis]]:
    for chunk in chunked(texts, 2000):
        batch = parse_batch(chunk, language_of("he"))
        columns = zip(batch.key_ids.tolist(), batch.lemma_ids.tolist(), batch.tags.tolist(), strict=True)
        words = [(batch.keys[key], batch.keys[lemma], UPOS[tag]) for key, lemma, tag in columns]
        yield from (words[start:end] for start, end in zip(batch.starts, batch.starts[1:], strict=False))


def training_texts(data: Path, sizes: Sizes) -> list[str]:
    """Mix parliamentary, encyclopedic and everyday sentences of about a headline's length."""
    speeches = sources.corpus(data, "knesset")
    short = [text for line in speeches for text in _SENTENCE_END.split(line) if 4 <= text.count(" ") <= 13]
    texts = [
        *sample(random.Random(0), short, sizes.speeches),
        *sources.corpus(data, "wikipedia_svlm"),
        *(hebrew for hebrew, _ in sources.tatoeba_translations(data)),
        *(row[3] for row in sources.wordnet_rows(data) if row[1] == "heb:def"),
    ]
    return list(dict.fromkeys(texts))


def analysis_shares(parsed: Sequence[list[Analysis]], rarest: float) -> Counter[Analysis]:
    """Return shares of running text, from sentences and from a frequency list whose tokens stand alone."""
    counts = Counter(analysis for text in parsed for analysis in text)
    total = counts.total()
    shares = Counter({analysis: 0.3 * count / total for analysis, count in counts.items()})
    listed = {token: share for token, share in wordfreq.get_frequency_dict("he").items() if share > rarest}
    for pieces, share in zip(analyses(list(listed)), listed.values(), strict=True):
        for analysis in pieces:
            shares[analysis] += 0.7 * share / 1.4  # a token has about 1.4 words
    return shares


def vocabulary(analysed: Counter[Analysis], size: int) -> dict[str, float]:
    """Return words with their shares of running text, commonest first."""
    shares: Counter[str] = Counter()
    for (word, _, _), share in analysed.items():
        shares[word] += share
    # Even a rare mark says little.
    kept = {mark: max(shares[mark], 0.01) for mark in MARKS}
    kept |= {word: max(shares[word], 1e-6) for word in [*OTHER_TOKENS, *ABBREVIATIONS]}
    for word, share in shares.most_common():
        if len(kept) < size and WORD.fullmatch(word):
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
                if tag == "PROPN":
                    names[row_of[word]] += share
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

    def spellings(self, dim: int) -> distil.Matrix:
        """Return random vectors that are alike as far as lemmas share letters, vowel letters aside."""
        no_table = np.empty((0, dim), dtype=np.float32)
        skeletons = [lemma[0] + re.sub("[וי'\"]", "", lemma[1:]) for lemma in self.lemmas]
        return self.spread(spelled_vectors(self.lemmas, no_table) + spelled_vectors(skeletons, no_table))


def whitened(vectors: distil.Matrix, strength: float, dim: int) -> distil.Matrix:
    """Shrink the strongest directions, along which all the words that the teacher does not know are alike."""
    centred = vectors - vectors.mean(axis=0)
    variances, directions = np.linalg.eigh(centred.T @ centred)
    return distil.unit(centred @ (directions / variances ** (strength / 2))[:, : -dim - 1 : -1]).astype(np.float32)


def tuned_vectors(texts: list[str], embed: Callable[[list[str]], distil.Matrix], sizes: Sizes) -> cwembed.Vectors:
    parsed = list(analyses(texts))
    analysed = analysis_shares(parsed, sizes.rarest_share)
    shares = vocabulary(analysed, sizes.words)
    words = list(shares)
    row_of = {word: row for row, word in enumerate(words)}
    frequencies = np.array(list(shares.values()), dtype=np.float32)
    frequencies /= max(frequencies.sum(), 1)
    weights = frequency_weights(frequencies)
    families = Families(words, analysed)

    def rows(text: list[Analysis]) -> list[int]:
        return [row_of[word] for word, _, _ in text if word in row_of]

    start = families.tied(whitened(embed([*map(shown_to_teacher, words)]), 0.8, sizes.dim), own=0.3)
    imitated = sample(random.Random(0), range(len(texts)), sizes.imitated_texts)
    known = [at for at in imitated if len(rows(parsed[at])) >= 0.9 * len(parsed[at])]
    tuned = distil.imitate(start, weights, [rows(parsed[at]) for at in known], embed([texts[at] for at in known]))
    meanings = whitened(families.tied(tuned, own=0.5), 0.5, sizes.dim)
    # The teacher finds names of one kind alike; their spelling sets them apart again.
    matrix = distil.unit(meanings + (0.2 + 0.4 * families.name_share) * families.spellings(sizes.dim))
    for short, phrase in zip(ABBREVIATIONS, map(rows, analyses([*ABBREVIATIONS.values()])), strict=True):
        matrix[row_of[short]] = weights[phrase] @ matrix[phrase]
    matrix = distil.unit(matrix) * np.linalg.norm(tuned, axis=1, keepdims=True)
    spelling = distil.spelling_table(words, matrix, sizes.spelling_buckets)
    return cwembed.Vectors(words, matrix, frequencies=frequencies, spelling=spelling)


def rebuild(data: Path, output: Path, sizes: Sizes = FULL_SIZE, teacher: str = TEACHER) -> None:
    path = command.output_path(output, language_of("he").vectors_path)
    tuned_vectors(training_texts(data, sizes), partial(distil.embed, teacher), sizes).save(path, quantize=True)


if __name__ == "__main__":
    rebuild(*command.folders(__doc__))
