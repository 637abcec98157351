"""Rebuild the Hebrew word vectors, after its parser and the English ones: python -m recipes.he.vectors DATA [OUTPUT]"""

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
from treematch.languages import language_of, word_vectors
from treematch.parsing.batch import parse_batch
from treematch.parsing.labels import UPOS

from ..common import command, distil, teachers, written
from ..common.sources import sample
from ..common.teachers import Matrix, unit
from . import english_space, sources
from .abbreviations import ABBREVIATIONS
from .paradigms import WORD, plain, with_final_letter

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

MARKS = [*".,;:!?\"'()[]{}-/*_", "--", "..."]
OTHER_TOKENS = [*"%$₪+=&", *map(str, [*range(101), *range(200, 1001, 100), *range(1940, 2041)])]
_SENTENCE_END = re.compile(r"(?<=[.?!:;]) | – ")

_GLOSS_SHARE = 0.8

Analysis = tuple[str, str, str]  # a word, its lemma and its tag


class Sizes(NamedTuple):
    words: int = 66_000
    spelling_buckets: int = 16_384
    speeches: int = 45_000
    imitated_texts: int = 60_000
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

    def sentences(name: str, most_spaces: int) -> list[str]:
        pieces = (text for line in sources.corpus(data, name) for text in _SENTENCE_END.split(line))
        return [text for text in pieces if 4 <= text.count(" ") <= most_spaces]

    texts = [
        *sample(random.Random(0), sentences("knesset", 13), sizes.speeches),
        *sentences("wikipedia_heq", 20),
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

    def spread(self, lemma_vectors: Matrix) -> Matrix:
        return unit(self.shares @ unit(lemma_vectors) / self.totals).astype(np.float32)

    def tied(self, vectors: Matrix, own: float) -> Matrix:
        """Mix each word with its families' means, in which the teacher's noise on rare forms cancels."""
        vectors = unit(vectors)
        return unit(own * vectors + (1 - own) * self.spread(self.shares.sqrt().T @ vectors))

    def glosses(self, of_words: Matrix, of_lemmas: Matrix) -> Matrix:
        """Mix a word's own gloss with its lemmas', by how often it is a form of each."""
        known = self.shares @ np.any(of_lemmas, axis=1, keepdims=True)
        # A reading that is rare for a word is more often the lemmatiser's mistake.
        inherited = np.where(known > 0.2 * self.totals, self.shares @ of_lemmas / np.maximum(known, 1e-30), 0)
        parts = np.any(of_words, axis=1, keepdims=True).astype(int) + np.any(inherited, axis=1, keepdims=True)
        return ((of_words + inherited) / np.maximum(parts, 1)).astype(np.float32)

    def spellings(self, dim: int) -> Matrix:
        """Return random vectors that are alike as far as lemmas share letters, vowel letters aside."""
        no_table = np.empty((0, dim), dtype=np.float32)
        skeletons = [lemma[0] + re.sub("[וי'\"]", "", lemma[1:]) for lemma in self.lemmas]
        return self.spread(spelled_vectors(self.lemmas, no_table) + spelled_vectors(skeletons, no_table))


def whitened(vectors: Matrix, strength: float, dim: int) -> Matrix:
    """Shrink the strongest directions, along which all the words that the teacher does not know are alike."""
    centred = vectors - vectors.mean(axis=0)
    variances, directions = np.linalg.eigh(centred.T @ centred)
    variances = np.maximum(variances, 1e-6 * variances[-1])  # the vectors may not fill their space
    return unit(centred @ (directions / variances ** (strength / 2))[:, : -dim - 1 : -1]).astype(np.float32)


class Words:
    """The vocabulary, as the parser finds it in the texts and in a frequency list."""

    def __init__(self, texts: list[str], sizes: Sizes) -> None:
        analysed = analysis_shares(list(analyses(texts)), sizes.rarest_share)
        shares = vocabulary(analysed, sizes.words)
        self.listed = list(shares)
        self.row_of = {word: row for row, word in enumerate(self.listed)}
        self.frequencies = np.array(list(shares.values()), dtype=np.float32)
        self.frequencies /= max(self.frequencies.sum(), 1)
        self.weights = frequency_weights(self.frequencies)
        self.families = Families(self.listed, analysed)

    def known(self, texts: Sequence[str]) -> dict[int, list[int]]:
        """Return the rows of each text's words, by its position, if nearly all of them have one."""
        found = {}
        for at, text in enumerate(analyses(texts)):
            rows = [self.row_of[word] for word, _, _ in text if word in self.row_of]
            if rows and len(rows) >= 0.85 * len(text):
                found[at] = rows
        return found


def own_vectors(words: Words, texts: list[str], embed: Callable[[list[str]], Matrix], dim: int) -> Matrix:
    """Return what the multilingual teacher and the spelling say of each word."""
    families = words.families
    start = families.tied(whitened(embed([*map(shown_to_teacher, words.listed)]), 0.8, dim), own=0.3)
    known = words.known(texts)
    tuned = distil.imitate(start, words.weights, list(known.values()), embed([texts[at] for at in known]))
    meanings = whitened(families.tied(tuned, own=0.5), 0.5, dim)
    # The teacher finds names of one kind alike; their spelling sets them apart again.
    matrix = unit(meanings + (0.2 + 0.4 * families.name_share) * families.spellings(dim))
    shortened = list(ABBREVIATIONS)
    for at, phrase in words.known(list(ABBREVIATIONS.values())).items():
        matrix[words.row_of[shortened[at]]] = words.weights[phrase] @ matrix[phrase]
    return matrix


def in_english_space(
    words: Words, own: Matrix, translations: Sequence[Sequence[str]], english: cwembed.Vectors
) -> Matrix:
    sums, dim = english_space.EnglishSums(english), own.shape[1]
    glossary = {plain(cwembed.normal_form(word)): found for word, found in written.glossary("he").items()}
    glossary |= {token: [token] for token in [*MARKS, *OTHER_TOKENS]} | {"₪": ["shekel"]}
    of_words = english_space.glossed(sums, glossary, [*map(plain, words.listed)], dim)
    glosses = words.families.glosses(of_words, english_space.glossed(sums, glossary, words.families.lemmas, dim))
    known = words.known([hebrew for hebrew, _ in translations])
    targets = np.array([sums.sum(translations[at][1]) for at in known], dtype=np.float32)
    start = english_space.rotated(own, glosses, _GLOSS_SHARE)
    return english_space.tuned_on_translations(start, words.weights, list(known.values()), targets)


def rebuild(data: Path, output: Path, sizes: Sizes = FULL_SIZE, teacher: str = TEACHER) -> None:
    path = command.output_path(output, language_of("he").vectors_path)
    texts, english = training_texts(data, sizes), word_vectors(language_of("en"))
    words = Words(texts, sizes)
    imitated = sample(random.Random(0), texts, sizes.imitated_texts)
    own = own_vectors(words, imitated, partial(teachers.embed, teacher), english.matrix.shape[1])
    matrix = in_english_space(words, own, sources.translations(data), english)
    spelling = distil.spelling_table(words.listed, matrix, sizes.spelling_buckets)
    cwembed.Vectors(words.listed, matrix, frequencies=words.frequencies, spelling=spelling).save(path, quantize=True)


if __name__ == "__main__":
    rebuild(*command.folders(__doc__))
