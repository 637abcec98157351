"""`train_parser`: a whole parser from a treebank of dependencies, of phrases, or of both."""

import numbers
from collections.abc import Mapping, Sequence
from typing import TypeVar

from cwembed import storage

from ...languages import Language, as_language, default_language, likeliest_language, main_language
from ...trees.brackets import Phrases
from ...trees.conllu import Sentence
from ..labels import TAG_IDS
from ..model import PHRASES, Parser, bundled_parser, tokenizer_for
from ..tokens import MAX_SENTENCE_WORDS
from . import treebank as gold
from .lexicon import Entry
from .phrases import train_phrases
from .trainer import train_stages

Annotated = TypeVar("Annotated", Sentence, Phrases)


def _short_enough(given: list[Annotated], noun: str) -> list[Annotated]:
    kept = [item for item in given if len(item.words) <= MAX_SENTENCE_WORDS]
    if given and not kept:
        raise ValueError(f"every {noun} of the treebank has over {MAX_SENTENCE_WORDS} words")
    return kept


def _bundled_for(trees: list[Phrases], language: Language | None) -> Parser:
    language = language or main_language(likeliest_language(tree.words) for tree in trees)
    if not language.parser_path.exists():
        raise ValueError(f"{language.name} has no dependency parser to build on; add CoNLL-U files to the treebank")
    return bundled_parser(language)


def train_parser(
    treebank: gold.Treebank,
    *,
    lexicon: Mapping[str, Sequence[int]] | None = None,
    lemmas: Mapping[tuple[str, str], str] | None = None,
    epochs: int = 12,
    runs: int = 1,
    seed: int = 0,
    lang: str | None = None,
) -> Parser:
    """Train a tagger, lemmatiser and parser, and a segmenter if tokens have range lines.

    `treebank` is a file of CoNLL-U or of brackets, or an iterable of such files or of Trees. Brackets teach
    phrase structure; if there is nothing else, the other stages are those of the bundled parser.

    Sentences of over 200 words are left out. `lexicon` maps words to up to eight class numbers from unlabelled
    text (docs/parsing.md), and `lemmas` maps (word, UPOS tag) to a lemma for words that the treebank lacks.
    The weights of `runs` runs are averaged, which is a little more accurate and no slower to use. `lang` names
    the language whose tokeniser rules the parser follows and keeps.
    """
    language = as_language(lang)
    for name, value in (("epochs", epochs), ("runs", runs)):
        if not isinstance(value, numbers.Integral) or value < 1:
            raise ValueError(f"{name} must be a positive integer, got {value!r}")
    for word, classes in (lexicon or {}).items():
        if len(classes) > len(Entry._fields) or not all(0 <= number < 256 for number in classes):
            raise ValueError(f"the lexicon entry of {word!r} must be up to eight numbers from 0 to 255")
    if unknown := {tag for _, tag in lemmas or ()} - TAG_IDS.keys():
        raise ValueError(f"lemmas: {min(unknown)!r} is not a UPOS tag")
    sentences, trees = gold.read_treebank(treebank)
    sentences, trees = _short_enough(sentences, "sentence"), _short_enough(trees, "bracketed tree")
    if sentences:
        tokenizer = tokenizer_for((language or default_language()).conventions)
        entries = {word: Entry(*classes) for word, classes in (lexicon or {}).items()}
        parser = train_stages(sentences, tokenizer, entries, lemmas or {}, epochs, runs, seed)
    elif lexicon or lemmas:
        raise ValueError("lexicon and lemmas are for a treebank with dependencies, and this one has only brackets")
    else:
        parser = _bundled_for(trees, language)
    if not trees:
        return parser
    phrases = train_phrases(trees, parser, epochs, runs, seed)
    return Parser(parser._arrays | storage.nested(PHRASES, phrases.arrays), parser._tokenizer.conventions)
