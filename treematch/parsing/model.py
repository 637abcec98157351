"""A trained parser for one language: its stages in order, and its file."""

from typing import Any

from cwembed import storage

from .._base.once import made_once
from ..languages import Conventions, Language, default_language
from .phrases import PhraseModel, bundled_phrase_model
from .stages import EasyFirst, Labeler, Lemmatizer, Lexicon, Segmenter, Tagger, Weights
from .tokens import Tokenizer, Words

KIND = "parser"
# Weights are found by hashes of the kernels' features, so any change to those needs a new version.
VERSION = 4
PHRASES = "phrases"  # the prefix of the phrase model's arrays


@made_once
def tokenizer_for(conventions: Conventions) -> Tokenizer:
    return Tokenizer(conventions)


def lemmatizer_from(rules: storage.Arrays, conventions: Conventions) -> Lemmatizer:
    additions = rules["additions"].tobytes().decode()
    return Lemmatizer(rules["keys"], rules["cuts"], rules["added"], additions, conventions.final_forms)


def _saved_conventions(saved: storage.Saved) -> Conventions | None:
    if saved.version == 1:
        return None
    given = dict(saved.settings["conventions"])
    if unknown := given.keys() - set(Conventions._fields):
        raise storage.TooNewError(f"it has the tokeniser rule {min(unknown)}")
    rules: dict[str, Any] = {name: value if isinstance(value, str) else tuple(value) for name, value in given.items()}
    return Conventions(**rules)


class Parser:
    """A tokeniser, segmenter, tagger, lemmatiser and parser, from `train_parser` or `Parser.load`.

    Pass it to `parse` or `parse_many` as `parser`. It finds phrases too, if it was trained on brackets. Threads can
    share one.
    """

    def __init__(self, arrays: storage.Arrays, conventions: Conventions | None = None) -> None:
        # Files and pickles of format 1 hold no conventions, and all had those of the default language.
        conventions = conventions or default_language().conventions
        self._arrays = arrays
        self._tokenizer = tokenizer_for(conventions)
        self._lexicon = Lexicon(**storage.unnested("lexicon", arrays))
        splits = arrays.get("segmenter")
        self._segmenter = None if splits is None else Segmenter(Weights(splits), self._lexicon, self._tokenizer)
        self._tagger = Tagger(Weights(arrays["tagger"]), arrays["fine_tags"].tolist())
        self._easy_first = EasyFirst(Weights(arrays["parser"]))
        self._labeler = Labeler(Weights(arrays["labeler"]))
        self._lemmatizer = lemmatizer_from(storage.unnested("lemmas", arrays), conventions)
        phrases = storage.unnested(PHRASES, arrays)
        self._phrases = PhraseModel(phrases) if phrases else None

    @classmethod
    def load(cls, path: storage.PathLike) -> "Parser":
        saved = storage.read(path, {KIND: VERSION})
        with storage.blaming(path):
            return cls(saved.arrays, _saved_conventions(saved))

    def save(self, path: storage.PathLike) -> None:
        storage.write(path, KIND, VERSION, self._arrays, {"conventions": self._tokenizer.conventions._asdict()})

    def __reduce__(self) -> tuple[Any, ...]:
        # By name, so that a later release may add rules anywhere.
        return _unpickled, (self._arrays, self._tokenizer.conventions._asdict())

    def _split(self, texts: list[str]) -> Words:
        words = self._tokenizer.tokenize(texts)
        if self._segmenter is not None:
            words.run([self._lexicon, self._segmenter])
        return words

    def _annotate(self, words: Words) -> None:
        words.run([self._lexicon, self._tagger, self._easy_first, self._labeler])


def _unpickled(arrays: storage.Arrays, conventions: dict[str, Any]) -> Parser:
    return Parser(arrays, Conventions(**conventions))


@made_once
def bundled_parser(language: Language) -> Parser:
    """It follows the conventions in the language's folder, whatever its file holds."""
    saved = storage.read(language.parser_path, {KIND: VERSION})
    with storage.blaming(language.parser_path):
        return Parser(saved.arrays, language.conventions)


def as_parser(choice: Language | Parser) -> Parser:
    return choice if isinstance(choice, Parser) else bundled_parser(choice)


def phrase_model(choice: Language | Parser) -> PhraseModel:
    """A language's is in a file of its own, so that only those who ask for phrases load it."""
    if (own := as_parser(choice)._phrases) is not None:
        return own
    if isinstance(choice, Parser):
        raise ValueError("this parser has not learned phrase structure; train it on bracketed trees as well")
    return bundled_phrase_model(choice)
