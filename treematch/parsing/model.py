"""A trained parser for one language: its stages in order, and its file."""

from functools import cache

from cwembed import storage

from .. import models
from ..models.language import check_language
from ._easy_first import EasyFirst
from ._labeler import Labeler
from ._lemmatizer import Lemmatizer
from ._lexicon import Lexicon
from ._linear import Weights
from ._segmenter import Segmenter
from ._tagger import Tagger
from ._tokenizer import Tokenizer
from ._words import Words

KIND = "parser"
# Weights are found by hashes of the kernels' features, so any change to those needs a new version.
VERSION = 1


@cache
def tokenizer() -> Tokenizer:
    return Tokenizer()


def lemmatizer_from(rules: storage.Arrays) -> Lemmatizer:
    return Lemmatizer(rules["keys"], rules["cuts"], rules["added"], rules["additions"].tobytes().decode())


class Parser:
    """A segmenter, tagger, lemmatiser and parser, from `train_parser` or `Parser.load`.

    Pass it to `parse` or `parse_many` as `parser`. Threads can share one.
    """

    def __init__(self, arrays: storage.Arrays) -> None:
        self._arrays = arrays
        self._lexicon = Lexicon(**storage.unnested("lexicon", arrays))
        splits = arrays.get("segmenter")
        self._segmenter = None if splits is None else Segmenter(Weights(splits), self._lexicon)
        self._tagger = Tagger(Weights(arrays["tagger"]), arrays["fine_tags"].tolist())
        self._easy_first = EasyFirst(Weights(arrays["parser"]))
        self._labeler = Labeler(Weights(arrays["labeler"]))
        self._lemmatizer = lemmatizer_from(storage.unnested("lemmas", arrays))

    @classmethod
    def load(cls, path: storage.PathLike) -> "Parser":
        saved = storage.read(path, {KIND: VERSION})
        with storage.blaming(path):
            return cls(saved.arrays)

    def save(self, path: storage.PathLike) -> None:
        storage.write(path, KIND, VERSION, self._arrays, {})

    def __reduce__(self) -> tuple[type["Parser"], tuple[storage.Arrays]]:
        return Parser, (self._arrays,)

    def _split(self, texts: list[str]) -> Words:
        words = tokenizer().tokenize(texts)
        if self._segmenter is not None:
            words.run([self._lexicon, self._segmenter])
        return words

    def _annotate(self, words: Words) -> None:
        words.run([self._lexicon, self._tagger, self._easy_first, self._labeler])


@cache
def bundled_parser(lang: str) -> Parser:
    check_language(lang)
    return Parser.load(models.FOLDER / f"parser-{lang}.safetensors")


def as_parser(choice: str | Parser) -> Parser:
    return choice if isinstance(choice, Parser) else bundled_parser(choice)
