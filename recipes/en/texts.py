"""The sentences that the English teacher embeds, by genre. Vectors and similarity are both learned from them."""

import random
from pathlib import Path

from ..common.sources import sample, treebank_sentences
from . import sources
from .questions import Questions, made_questions

_QUESTIONS = 30_000


def _sides(data: Path, name: str) -> list[str]:
    return [text for row in sources.table(data, name) for text in row[:2]]


def _members(data: Path, name: str) -> list[str]:
    return [row[1] for row in sources.table(data, name)]


def open_texts(data: Path, most_synsets: int | None = None) -> dict[str, list[str]]:
    chooser = random.Random(0)

    def some(texts: list[str], most: int) -> list[str]:
        return sample(chooser, list(dict.fromkeys(texts)), most)

    examples, glosses = sources.wordnet_texts(most_synsets)
    wikipedia = [text for text in sources.wikipedia_sentences(data) if 4 <= text.count(" ") <= 24]
    return {
        "requests": some([row[1] for row in sources.open_intents(data)] + _sides(data, "rewordings/mqr"), 40_000),
        "everyday": some(_sides(data, "rewordings/tatoeba") + sources.tatoeba_sentences(data), 35_000),
        "dialogue": some(_members(data, "rewordings/sgd"), 12_000),
        "mixed": some(_sides(data, "entailment/mnli") + _sides(data, "entailment/wanli"), 80_000),
        "captions": some(_sides(data, "entailment/snli") + _sides(data, "rewordings/cxc"), 25_000),
        "web": some(treebank_sentences(data / sources.TREEBANK), 20_000),
        "news": some([text for row in sources.open_sts_train(data) for text in row[:2]], 10_000),
        "dictionary": some(examples, 40_000) + some(glosses, 30_000),
        "wikipedia": some(wikipedia, 130_000),
    }


def questions_from(genres: dict[str, list[str]]) -> list[Questions]:
    most = {"requests": None, "web": None, "everyday": 15_000, "mixed": 40_000, "wikipedia": 25_000}
    return made_questions([text for genre, count in most.items() for text in genres[genre][:count]], _QUESTIONS)
