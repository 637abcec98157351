"""Texts to Trees: `parse` and `parse_many`."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set, Sized
from functools import partial
from typing import Any

from .._errors import attempt, check_errors, settled
from .._parallel import counted, ordered_map
from ..models.language import check_language, choose_language
from ..trees import Tree
from ..trees.binarize import balanced
from ..trees.tree import Annotations, assemble
from .batch import batch_from_words, check_length, parse_batch
from .model import Parser, tokenizer

Text = str | list[str]

_CHUNK_CHARACTERS = 40_000
_CHUNK_TEXTS = 512


def is_missing(value: Any) -> bool:
    """Tell whether this is what tables put in an empty cell: None, NaN or pandas' NA."""
    return value is None or (isinstance(value, float) and value != value) or type(value).__name__ == "NAType"


def is_blank(text: str) -> bool:
    """Tell whether a text has only spaces, control characters and invisible marks, and so no words."""
    return all(char.isspace() or unicodedata.category(char) in ("Cc", "Cf") for char in text)


def checked_text(value: Any) -> str:
    if is_missing(value):
        raise ValueError("the text is blank")
    if not isinstance(value, str):
        raise ValueError(f"expected a text, got {type(value).__name__}")
    check_length(len(value))
    if is_blank(value):
        raise ValueError("the text is blank")
    return value


def _checked(value: Any) -> Text:
    if isinstance(value, str | bytes | Mapping | Set) or not isinstance(value, Iterable):
        return checked_text(value)
    words = list(value)
    for at, word in enumerate(words):
        if not isinstance(word, str):
            raise ValueError(f"a list of words must hold strings; word {at} is {type(word).__name__}")
        if is_blank(word):
            raise ValueError(f"word {at} is blank")
        if len(word.split()) > 1:
            raise ValueError(f"word {at} holds several words, {word[:40]!r}; for many texts, use parse_many")
    checked_text(" ".join(words))
    return words


def parse_each(texts: Sequence[tuple[Text, str | Parser]]) -> list[Tree]:
    """Parse checked texts, each with its own language or parser."""
    trees: dict[int, Tree] = {}
    groups: defaultdict[tuple[bool, str | Parser], dict[int, Any]] = defaultdict(dict)
    for at, (text, lang) in enumerate(texts):
        groups[isinstance(text, str), lang][at] = text
    for (raw, lang), group in groups.items():
        batch = (parse_batch if raw else batch_from_words)(list(group.values()), lang)
        trees.update(zip(group, map(batch.tree, range(len(batch))), strict=True))
    return [trees[at] for at in range(len(texts))]


def balanced_tree(text: str) -> Tree:
    """Return a balanced tree over the tokens of a text that no parser knows the language of."""
    offsets = tuple(map(tuple, tokenizer().tokenize([text]).offsets().tolist()))
    words = tuple(text[start:end] for start, end in offsets)
    return assemble(balanced(len(words)), words, Annotations(offsets=offsets, text=text))


def parse_chunk(lang: str | Parser | None, values: list[Any]) -> list[Tree | ValueError]:
    """Return each value's Tree, or the ValueError that it is refused with."""

    def with_language(value: Any) -> tuple[Text, str | Parser]:
        text = _checked(value)
        return text, lang or choose_language([text if isinstance(text, str) else " ".join(text)])

    checked = [attempt(with_language, value) for value in values]
    trees = iter(parse_each([item for item in checked if isinstance(item, tuple)]))
    return [next(trees) if isinstance(item, tuple) else item for item in checked]


def _length(text: Any) -> int:
    return len(text) if isinstance(text, str | list | tuple) else 0


def text_chunks(texts: Iterable[Any], length: Callable[[Any], int] = _length) -> Iterator[list[Any]]:
    """Group texts so that a chunk's work and memory are bounded, however long they are."""
    chunk: list[Any] = []
    characters = 0
    for text in texts:
        chunk.append(text)
        characters += length(text)
        if characters >= _CHUNK_CHARACTERS or len(chunk) == _CHUNK_TEXTS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


def _choice(lang: str | None, parser: Parser | None) -> str | Parser | None:
    check_language(lang)
    if parser is not None and not isinstance(parser, Parser):
        raise ValueError(f"parser must come from train_parser or Parser.load, got {type(parser).__name__}")
    if parser is not None and lang is not None:
        raise ValueError("pass lang or parser, not both: a parser has its own language")
    return parser or lang


def parse(text: str | Iterable[str], lang: str | None = None, *, parser: Parser | None = None) -> Tree:
    """Parse a text, or a list of its words (kept one for one), into one binary Tree.

    The roots of later sentences hang from the first as `parataxis`. Without `lang` or a `parser` of your
    own, a text with a Hebrew word is Hebrew and any other is English.
    """
    (result,) = parse_chunk(_choice(lang, parser), [text])
    if isinstance(result, ValueError):
        raise result
    return result


def parse_many(
    texts: Iterable[Any],
    lang: str | None = None,
    *,
    parser: Parser | None = None,
    workers: int = 1,
    progress: bool = False,
    errors: str = "raise",
) -> Iterator[Tree | None]:
    """Yield `parse` of each text, lazily and in order, on `workers` threads (-1 for every core).

    With `errors="skip"`, a text that cannot be parsed gives None, and one warning counts them at the end.
    """
    check_errors(errors)
    if hasattr(texts, "columns"):
        raise ValueError("texts must be one column, not a table")
    if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
        raise ValueError(f"texts must be an iterable of texts, got {type(texts).__name__}; for one, use parse")
    chunks = ordered_map(partial(parse_chunk, _choice(lang, parser)), text_chunks(texts), workers)
    total = len(texts) if isinstance(texts, Sized) else None
    return settled(counted(chunks, progress, total, "texts"), errors, "text")
