"""Texts to Trees: `parse` and `parse_many`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from functools import partial
from typing import Any

from cwembed.columns import only_column, plain_values

from .._base.errors import attempt, check_errors, settled, unwrapped
from .._base.parallel import counted, ordered_map
from .._base.texts import checked_text, is_blank, is_iterable, is_ordered, text_chunks
from ..languages import Language, as_language, choose_language, default_language, is_other_script
from ..trees import Tree
from ..trees.binarize import balanced
from ..trees.tree import Annotations, assemble
from .batch import batch_from_words, parse_batch
from .model import Parser, phrase_model, tokenizer_for
from .phrases import DEPENDENCY, wants_phrases

Text = str | list[str]


def _checked(value: Any) -> Text:
    if isinstance(value, str):
        return checked_text(value)
    value = plain_values(value)
    if not is_ordered(value):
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


def parse_each(texts: Sequence[tuple[Text, Language | Parser]], phrases: bool = False) -> list[Tree]:
    """Parse checked texts, each with its own language or parser; with `phrases`, for their constituency."""
    trees: dict[int, Tree] = {}
    groups: defaultdict[tuple[bool, Language | Parser], dict[int, Any]] = defaultdict(dict)
    for at, (text, choice) in enumerate(texts):
        groups[isinstance(text, str), choice][at] = text
    for (raw, choice), group in groups.items():
        batch = (parse_batch if raw else batch_from_words)(list(group.values()), choice, phrases)
        trees.update(zip(group, batch.trees(), strict=True))
    return [trees[at] for at in range(len(texts))]


def has_no_parser(text: str, language: Language | None, own_encoder: bool) -> bool:
    """Tell whether a text gets a `balanced_tree`: its script is unknown, and the caller has vectors for it."""
    return own_encoder and language is None and is_other_script(text)


def balanced_tree(text: str) -> Tree:
    """Return a balanced tree over the tokens of a text that no parser knows the language of."""
    tokenizer = tokenizer_for(default_language().conventions)
    offsets = tuple(map(tuple, tokenizer.tokenize([text]).offsets().tolist()))
    words = tuple(text[start:end] for start, end in offsets)
    return assemble(balanced(len(words)), words, Annotations(offsets=offsets, text=text))


def parse_chunk(choice: Language | Parser | None, values: list[Any], phrases: bool = False) -> list[Tree | ValueError]:
    """Return each value's Tree, or the ValueError that it is refused with."""

    def with_language(value: Any) -> tuple[Text, Language | Parser]:
        text = _checked(value)
        return text, choice or choose_language([text if isinstance(text, str) else " ".join(text)])

    checked = [attempt(with_language, value) for value in values]
    trees = iter(parse_each([item for item in checked if isinstance(item, tuple)], phrases))
    return [next(trees) if isinstance(item, tuple) else item for item in checked]


def chunk_parser(choice: Language | Parser | None, structure: str) -> Callable[[list[Any]], list[Tree | ValueError]]:
    """Return `parse_chunk` for a structure. A parser that cannot give it is refused now, before any text is read."""
    phrases = wants_phrases(structure)
    if phrases and choice is not None:
        phrase_model(choice)
    return partial(parse_chunk, choice, phrases=phrases)


def _choice(lang: str | None, parser: Parser | None) -> Language | Parser | None:
    language = as_language(lang)
    if parser is not None and not isinstance(parser, Parser):
        raise ValueError(f"parser must come from train_parser or Parser.load, got {type(parser).__name__}")
    if parser is not None and lang is not None:
        raise ValueError("pass lang or parser, not both: a parser has its own language")
    return parser or language


def parse(
    text: str | Iterable[str], lang: str | None = None, *, parser: Parser | None = None, structure: str = DEPENDENCY
) -> Tree:
    """Parse a text, or a list of its words (kept one for one), into one binary Tree.

    The roots of later sentences hang from the first as `parataxis`. Without `lang` or a `parser` of your
    own, the text's script decides its language. With `structure="constituency"` the tree has the shape of the
    labelled phrases that `to_brackets` writes, and keeps the columns of the dependency parse.
    """
    (result,) = parse_chunk(_choice(lang, parser), [text], wants_phrases(structure))
    return unwrapped(result)


def parse_many(
    texts: Iterable[Any],
    lang: str | None = None,
    *,
    parser: Parser | None = None,
    workers: int = 1,
    progress: bool = False,
    errors: str = "raise",
    structure: str = DEPENDENCY,
) -> Iterator[Tree | None]:
    """Yield `parse` of each text, lazily and in order, on `workers` threads (-1 for every core).

    With `errors="skip"`, a text that cannot be parsed gives None, and one warning counts them at the end.
    """
    check_errors(errors)
    texts = only_column(texts, "texts")
    if not is_iterable(texts):
        raise ValueError(f"texts must be an iterable of texts, got {type(texts).__name__}; for one, use parse")
    chunks = ordered_map(chunk_parser(_choice(lang, parser), structure), text_chunks(texts), workers)
    total = len(texts) if isinstance(texts, Sized) else None
    return settled(counted(chunks, progress, total, "texts"), errors, "text")
