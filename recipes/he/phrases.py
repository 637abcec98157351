"""Rebuilds the Hebrew model of phrase structure.

No open Hebrew treebank has phrases, so rules make them from the bundled parser's parses of open text. The model
learns to do as the rules do, from tags, relations and punctuation alone.
"""

import random
from pathlib import Path
from typing import NamedTuple

import treematch
from treematch.languages import language_of
from treematch.parsing.batch import sentence_spans
from treematch.parsing.model import bundled_parser
from treematch.parsing.training.phrases import Beam, train_phrases

from ..common import command
from ..common.phrase_rules import phrases_by_rule
from ..common.sources import sample
from . import sources

HEBREW = language_of("he")
_LONGEST = 300  # characters
_BEAM = Beam(size=2)


class Sizes(NamedTuple):
    sentences_per_source: int = 8000
    epochs: int = 4


FULL_SIZE = Sizes()


def sentences(data: Path, sizes: Sizes) -> list[str]:
    chance, found = random.Random(0), []
    corpora = [list(sources.corpus(data, name)) for name in ("knesset", "wikipedia_svlm", "wikipedia_heq")]
    for corpus in (*corpora, [hebrew for hebrew, _ in sources.tatoeba_translations(data)]):
        texts = sample(chance, corpus, sizes.sentences_per_source)
        split = [texts[at][start:end] for at, start, end in sentence_spans(texts, HEBREW) if end - start <= _LONGEST]
        found += sample(chance, split, sizes.sentences_per_source)
    # Headlines have no full stop.
    return [text.removesuffix(".") or text if chance.random() < 0.2 else text for text in found]


def rebuild(data: Path, output: Path, sizes: Sizes = FULL_SIZE) -> None:
    path = command.output_path(output, HEBREW.phrases_path)
    # Training parses lists of words, so the rules must see those same parses.
    words = [tree.words for tree in treematch.parse_many(sentences(data, sizes), HEBREW.code)]
    trees = [phrases_by_rule(tree, flat_clauses=True) for tree in treematch.parse_many(words, HEBREW.code)]
    train_phrases(trees, bundled_parser(HEBREW), sizes.epochs, 1, seed=0, reads_words=False, beam=_BEAM).save(path)


if __name__ == "__main__":
    rebuild(*command.folders(__doc__))
