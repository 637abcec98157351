"""Trains a parser's stages in turn, each on the kind of input that it will get from the ones before."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cwembed import storage
from cwembed.keys import normal_form

from ...trees.conllu import EMPTY, Sentence
from ..labels import TAG_IDS, relation_id
from ..model import Parser
from ..stages import EasyFirst, Labeler, Learner, Lexicon, Segmenter, Tagger, Weights, cuts_of
from ..tokens import Role, Tokenizer, Words
from . import treebank as gold
from .lemma_rules import compile_rules
from .lexicon import Entry, lexicon_arrays

_FOLDS = 5
_SENTENCES_PER_CALL = 2000  # so that Ctrl-C is heard
_SHARE_WITHOUT_ROLES = 0.1  # as when the caller has split the words

Numbers = NDArray[np.intp]


class Stage(NamedTuple):
    bytes_per_word: float
    most_bytes: int
    margin: float
    dropout: float


STAGES = {
    "segmenter": Stage(8, 1 << 19, 2, 0.3),
    "tagger": Stage(16, 3 << 19, 2.5, 0.35),
    "parser": Stage(32, 4 << 20, 2.5, 0.3),
    "labeler": Stage(8, 1 << 20, 2, 0.25),
    "phrase tagger": Stage(8, 3 << 18, 2.5, 0.35),
    "phrases": Stage(32, 4_000_000, 4, 0.2),
    "phrases without words": Stage(8, 1 << 19, 4, 0.1),
}


def in_bytes(weights: NDArray[np.float32]) -> tuple[NDArray[np.int8], float]:
    """Return the weights scaled to fill a byte, and by what they were multiplied."""
    scale = 127 / (np.abs(weights).max() or 1)
    return np.round(weights * scale).astype(np.int8), float(scale)


class Trainer:
    def __init__(self, sentences: Sequence[Sentence], tokenizer: Tokenizer, epochs: int, runs: int, seed: int) -> None:
        self.tokenizer = tokenizer
        self.sentences = sentences
        self.everything = np.arange(len(sentences))
        self.word_count = sum(len(sentence.words) for sentence in sentences)
        self.epochs, self.runs = epochs, runs
        self.random = np.random.default_rng(seed)

    def summed(
        self,
        name: str,
        learn: Callable[[Learner, Numbers, int], None],
        sentences: Numbers | None = None,
        before_epoch: Callable[[], None] = lambda: None,
    ) -> NDArray[np.float32]:
        """Return the summed weights of some runs, or of one if it is on some `sentences` only."""
        stage = STAGES[name]
        size = min(1024 + int(stage.bytes_per_word * self.word_count), stage.most_bytes)
        total = np.zeros(size, dtype=np.float32)
        runs = self.runs if sentences is None else 1
        for _ in range(runs):
            learner = Learner(size, stage.margin, stage.dropout, int(self.random.integers(2**63)))
            for epoch in range(self.epochs):
                before_epoch()
                order = self.random.permutation(self.everything if sentences is None else sentences)
                for start in range(0, len(order), _SENTENCES_PER_CALL):
                    learn(learner, order[start : start + _SENTENCES_PER_CALL], epoch)
            total += learner.averaged()
        return total

    def fit(
        self,
        name: str,
        learn: Callable[[Learner, Numbers, int], None],
        sentences: Numbers | None = None,
        before_epoch: Callable[[], None] = lambda: None,
    ) -> NDArray[np.int8]:
        return in_bytes(self.summed(name, learn, sentences, before_epoch))[0]

    def segmenter(self, lexicon: Lexicon) -> storage.Arrays:
        tokens = [list(gold.tokens(sentence, self.tokenizer.conventions)) for sentence in self.sentences]
        cuts = np.array([cuts_of(pieces) for sentence in tokens for pieces in sentence], dtype=np.uint64)
        if not cuts.any():
            return {}
        batch = self.tokenizer.take_words([map("".join, sentence) for sentence in tokens])
        batch.run([lexicon])

        def learn(learner: Learner, order: Numbers, _: int) -> None:
            Segmenter(learner, lexicon, self.tokenizer).learn(batch, order, cuts)

        return {"segmenter": self.fit("segmenter", learn)}

    def role_shuffler(self, words: Words) -> Callable[[], None]:
        """Return a function that gives `words` their roles, except in a new random share of sentences."""
        conventions = self.tokenizer.conventions
        roles = np.array([role for sentence in self.sentences for role in gold.roles(sentence, conventions)], np.uint8)
        sizes = np.diff(words.sentences())

        def shuffle() -> None:
            hidden = np.repeat(self.random.random(len(sizes)) < _SHARE_WITHOUT_ROLES, sizes)
            words.set_roles(np.where(hidden, np.uint8(Role.WHOLE), roles))

        return shuffle

    def tagger(
        self,
        words: Words,
        fine_tags: NDArray[np.uint8],
        tag_of: list[int],
        shuffle_roles: Callable[[], None],
        stage: str = "tagger",
    ) -> tuple[NDArray[np.int8], NDArray[np.uint8]]:
        """Return the weights, and each word's fine tag from a tagger that has not seen its sentence."""

        def learn(learner: Learner, order: Numbers, _: int) -> None:
            Tagger(learner, tag_of).learn(words, order, fine_tags)

        guessed = fine_tags.copy()
        starts = words.sentences()
        if len(self.everything) >= _FOLDS:
            for fold in np.array_split(self.everything, _FOLDS):
                weights = self.fit(stage, learn, np.setdiff1d(self.everything, fold), shuffle_roles)
                words.run([Tagger(Weights(weights), tag_of)])
                held_out = slice(starts[fold[0]], starts[fold[-1] + 1])
                guessed[held_out] = words.columns().fine_tags[held_out]
        return self.fit(stage, learn, before_epoch=shuffle_roles), guessed

    def parser_and_labeler(self, words: Words, before_epoch: Callable[[], None]) -> storage.Arrays:
        heads = np.array([head for sentence in self.sentences for head in sentence.heads or ()], np.int32)
        names = [name for sentence in self.sentences for name in sentence.relations or ()]
        relations = np.array([relation_id(name) for name in names], dtype=np.uint8)
        parser = self.fit(
            "parser",
            lambda learner, order, epoch: EasyFirst(learner).learn(words, order, heads, epoch > 0),
            before_epoch=before_epoch,
        )
        words.set_heads(heads)
        labeler = self.fit(
            "labeler",
            lambda learner, order, _: Labeler(learner).learn(words, order, relations),
            before_epoch=before_epoch,
        )
        return {"parser": parser, "labeler": labeler}


def _seen_lemmas(sentences: Sequence[Sentence], fine_tags: Iterable[int]) -> list[tuple[str, int, str]]:
    pairs = (
        pair
        for sentence in sentences
        for pair in zip(sentence.words, sentence.lemmas or EMPTY * len(sentence.words), strict=True)
    )
    return [
        (normal_form(word), fine_tag, normal_form(lemma))
        for (word, lemma), fine_tag in zip(pairs, fine_tags, strict=True)
        if lemma != EMPTY
    ]


def train_stages(
    sentences: Sequence[Sentence],
    tokenizer: Tokenizer,
    entries: Mapping[str, Entry],
    lemmas: Mapping[tuple[str, str], str],
    epochs: int,
    runs: int,
    seed: int,
) -> Parser:
    trainer = Trainer(sentences, tokenizer, epochs, runs, seed)
    lexicon_tables = lexicon_arrays(entries, tokenizer)
    lexicon = Lexicon(**lexicon_tables)
    words = tokenizer.take_words([sentence.words for sentence in sentences])
    words.run([lexicon])
    shuffle_roles = trainer.role_shuffler(words)
    numbered, tag_of = gold.fine_tags(sentences)
    fine_tags, tags = np.array(numbered, dtype=np.uint8), np.array(tag_of, dtype=np.uint8)
    tagger, guessed = trainer.tagger(words, fine_tags, tag_of, shuffle_roles)

    def use_guessed_tags() -> None:
        shuffle_roles()
        words.set_tags(tags[guessed], guessed)

    dictionary = {(normal_form(word), TAG_IDS[tag]): normal_form(lemma) for (word, tag), lemma in lemmas.items()}
    lemma_rules = compile_rules(_seen_lemmas(sentences, numbered), tag_of, dictionary, tokenizer)
    return Parser(
        {
            **storage.nested("lexicon", lexicon_tables),
            **storage.nested("lemmas", lemma_rules),
            **trainer.segmenter(lexicon),
            "tagger": tagger,
            "fine_tags": tags,
            **trainer.parser_and_labeler(words, use_guessed_tags),
        },
        tokenizer.conventions,
    )
