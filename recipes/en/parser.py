"""Rebuild the bundled English parser, after the English vectors: python -m recipes.en.parser DATA [OUTPUT]"""

import random
import re
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import wordfreq
from nltk.corpus import wordnet

import treematch
from treematch.languages import language_of, word_vectors
from treematch.parsing.model import tokenizer_for
from treematch.parsing.training.treebank import annotated_sentences
from treematch.trees.conllu import Notes, Sentence
from treematch.trees.tree import from_sentence

from ..common import command, word_classes
from ..common import treebank_variants as variants
from . import sources
from .treebank_variants import headline, with_noun_subject

ENGLISH = language_of("en")
TOKENIZER = tokenizer_for(ENGLISH.conventions)
REPORTING_VERBS = {
    "said": "say",
    "says": "say",
    "added": "add",
    "reported": "report",
    "warned": "warn",
    "announced": "announce",
}
WORDNET_TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
NUMBERS = [f"{'0' * digits}{rest}" for digits in range(1, 5) for rest in ("", ".0", ".00", ",000", "s", "th")]


class Sizes(NamedTuple):
    words: int = 100_000
    synsets: int | None = None  # all
    broad_clusters: int = 60
    narrow_clusters: int = 254
    topic_clusters: int = 254
    epochs: int = 12
    runs: int = 3


FULL_SIZE = Sizes()


def texts(data: Path, train: Sequence[Sentence], sizes: Sizes) -> Iterator[str]:
    yield from sources.wikipedia_paragraphs(data)
    # The encyclopedia has no first person, questions or captions.
    yield from (" ".join(sentence.words) for sentence in train)
    yield from sources.tatoeba_sentences(data)
    yield from {text: None for row in sources.open_sts_train(data) for text in row[:2]}
    yield from (text + " ." for text in sources.wordnet_texts(sizes.synsets)[0])


def vocabulary(size: int) -> list[str]:
    common = [word for word in wordfreq.iter_wordlist("en") if re.fullmatch("[a-z.]+", word)][:size]
    pieces = [*".,;:!?\"'()[]-/$%&", "--", "...", "n't", "'s", "'re", "'ve", "'m", "'ll", "'d"]
    abbreviated = [*ENGLISH.conventions.abbreviations, *"abcdefghjklmnopqrstuvwxyz", "u.s", "u.k", "u.n"]
    abbreviations = [word + "." for word in abbreviated]
    return word_classes.distinct([*pieces, *NUMBERS, *abbreviations, "a.m.", "p.m.", *common], TOKENIZER)


def wordnet_senses(word: str) -> dict[str, dict[str, float]]:
    """Return, for each part of speech, the lemmas that a word can be a form of and how much each is used."""
    return {
        pos: {
            lemma: sum(sense.count() + 0.3 for sense in wordnet.lemmas(lemma, pos) if sense.name() == lemma)
            for lemma in wordnet._morphy(word, pos)
        }
        for pos in WORDNET_TAGS
    }


def lemma_dictionary(senses: dict[str, dict[str, dict[str, float]]]) -> dict[tuple[str, str], str]:
    return {
        (word, WORDNET_TAGS[pos]): max(lemmas, key=lemmas.get)
        for word, by_pos in senses.items()
        for pos, lemmas in by_pos.items()
        if lemmas
    }


def lexicon(
    data: Path, train: Sequence[Sentence], senses: dict[str, dict[str, dict[str, float]]], sizes: Sizes
) -> dict[str, list[int]]:
    words = list(senses)
    corpus = word_classes.indexed_corpus(texts(data, train, sizes), TOKENIZER.tokenize, words, TOKENIZER)
    capitals = np.bincount(corpus.rows[corpus.capitalized], minlength=len(words) + 1)[:-1]
    capital_share = (capitals + 0.25) / (corpus.counts + 0.5)
    shares = np.array([wordfreq.word_frequency(word, "en") for word in words])
    use = np.array([[sum(lemmas.values()) for lemmas in senses[word].values()] for word in words])
    inflected = [[bool(lemmas.keys() - {word}) for lemmas in senses[word].values()] for word in words]
    meanings = word_classes.unit(word_vectors(ENGLISH).lookup(words))
    facts = np.column_stack(
        [np.log1p(use), use > 0, use / (use.sum(axis=1, keepdims=True) + 0.1), inflected, capital_share]
    )
    facts = np.column_stack([facts, np.log(shares + 1e-8), np.log1p(corpus.counts)])
    spelling = word_classes.spelling_rows(words)
    near, wide = (
        word_classes.smoothed(word_classes.context_vectors(corpus, *window), corpus.counts, facts, spelling)
        for window in ((1000, (-2, -1, 1, 2)), (10_000, (-1, 1)))
    )
    guesses = word_classes.tag_guesses(words, np.hstack([near, wide[:, :48], facts]), spelling, train, TOKENIZER)
    columns = [
        word_classes.frequency_column(shares),
        word_classes.clusters(near, corpus.counts, sizes.broad_clusters),
        word_classes.clusters(near, corpus.counts, sizes.narrow_clusters),
        word_classes.clusters(np.hstack([wide, meanings]), corpus.counts, sizes.topic_clusters),
        *word_classes.tag_columns(guesses),
        1 + (use > 0) @ [1, 2, 4, 8] + 16 * np.digitize(capital_share, [0.05, 0.25, 0.6, 0.85]),
    ]
    return dict(zip(words, np.column_stack(columns).tolist(), strict=True))


def _mid_sentence(sentence: Sentence) -> Sentence:
    if sentence.tags[0] == "PROPN" or sentence.words[0] == "I":
        return sentence
    return sentence._replace(words=(sentence.words[0].lower(), *sentence.words[1:]))


def news_sentence(statement: Sentence, clause: Sentence, speaker: Sentence, chance: random.Random) -> Sentence:
    """Report a statement, or run a clause on from it, as news does far more than the web does."""
    word, lemma = chance.choices(list(REPORTING_VERBS.items()), [12, 2, 1, 1, 1, 1])[0]
    tense = "Pres" if word.endswith("s") else "Past"
    verb = Sentence((word,), (0,), ("VERB",), ("root",), (lemma,), Notes(feats=(f"Tense={tense}|VerbForm=Fin",)))
    kind = chance.choices(["after", "quote", "before", "and", ";"], [3, 3, 3, 2, 1])[0]
    if kind == "before":
        result = variants.joined(variants.grafted(verb, 0, speaker, 0, "nsubj"), _mid_sentence(statement), "ccomp")
    elif kind == "and":
        second = variants.with_mark(_mid_sentence(clause), "and", False, "CCONJ", "cc")
        result = variants.joined(statement, second, "conj")
    elif kind == ";":
        result = variants.joined(statement, variants.with_mark(_mid_sentence(clause), ";", False), "parataxis")
    else:
        said, inverted = variants.with_mark(statement, ",", True), kind == "quote" and chance.random() < 0.4
        report = variants.grafted(verb, int(inverted), _mid_sentence(speaker), 0, "nsubj")
        said = variants.quoted(said) if kind == "quote" else said
        result = variants.grafted(report, 0, said, variants.root_of(report), "ccomp")
    return variants.capitalized(variants.with_mark(result, ".", True))


def with_variants(train: Sequence[Sentence]) -> Iterator[Sentence]:
    """Yield each sentence and then its variants, so that they land in the same fold."""
    chance = random.Random(0)
    recent_phrases: deque[Sentence] = deque(maxlen=60)
    earlier = train[0]
    recase = [variants.lower_cased, variants.title_cased, variants.upper_cased, lambda same: same]
    for sentence in train:
        yield sentence
        recent_phrases.extend(variants.noun_phrases(sentence))
        if chance.random() < 0.12:
            yield variants.lower_cased(variants.without_final_mark(sentence) if chance.random() < 0.5 else sentence)
        for clause in variants.short_clauses(sentence, chance):
            copy = with_noun_subject(clause, recent_phrases, chance) if recent_phrases else clause
            if recent_phrases and chance.random() < 0.12:
                whole = variants.without_final_mark(sentence)
                statement = (
                    whole
                    if len(whole.words) < 20 and sentence.words[-1] == "." and "nsubj" in whole.relations
                    else copy
                )
                yield news_sentence(statement, earlier, chance.choice(recent_phrases), chance)
            earlier = copy
            if copy.tags[0] == "PRON" and chance.random() < 0.8:
                continue
            if copy.tags[0] != "PRON" and chance.random() < 0.4:
                yield chance.choices(recase, [15, 40, 5, 40])[0](headline(copy, chance.random() < 0.5))
            else:
                yield chance.choices(recase, [15, 5, 2, 78])[0](copy)


def rebuild(data: Path, output: Path, sizes: Sizes = FULL_SIZE) -> None:
    path = command.output_path(output, ENGLISH.parser_path)
    train = annotated_sentences(data / sources.TREEBANK)
    senses = {word: wordnet_senses(word) for word in vocabulary(sizes.words)}
    parser = treematch.train_parser(
        map(from_sentence, with_variants(train)),
        lexicon=lexicon(data, train, senses, sizes),
        lemmas=lemma_dictionary(senses),
        epochs=sizes.epochs,
        runs=sizes.runs,
        lang="en",
    )
    parser.save(path)


if __name__ == "__main__":
    rebuild(*command.folders(__doc__))
