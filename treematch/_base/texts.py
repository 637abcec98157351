"""Checks of a text and of a column of them, and their division into chunks of work."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from typing import Any

MAX_CHARACTERS = 100_000

_CHUNK_CHARACTERS, _LONE_CHUNK_CHARACTERS = 40_000, 120_000
_CHUNK_TEXTS = 512


def check_length(length: int) -> None:
    if length > MAX_CHARACTERS:
        raise ValueError(f"the text has {length:,} characters, over the limit of {MAX_CHARACTERS:,}; split it")


def is_missing(value: Any) -> bool:
    """Tell whether this is what tables put in an empty cell: None, NaN or pandas' NA."""
    return value is None or (isinstance(value, float) and value != value) or type(value).__name__ == "NAType"


def is_blank(text: str) -> bool:
    """Tell whether a text has only spaces, control characters and invisible marks, and so no words."""
    if text[:1].isalnum():  # far quicker, and nearly always enough
        return False
    return all(char.isspace() or unicodedata.category(char) in ("Cc", "Cf") for char in text)


def checked_text(value: Any) -> str:
    if not isinstance(value, str):
        if is_missing(value):
            raise ValueError("the text is blank")
        raise ValueError(f"expected a text, got {type(value).__name__}")
    check_length(len(value))
    if is_blank(value):
        raise ValueError("the text is blank")
    return value


def is_iterable(value: Any) -> bool:
    """Tell whether iterating gives the items that a caller means, and not letters or keys."""
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def is_ordered(value: Any) -> bool:
    """Tell whether those items also have positions."""
    return is_iterable(value) and not isinstance(value, Set)


def _length(text: Any) -> int:
    return len(text) if isinstance(text, str | list | tuple) else 0


def text_chunks(
    texts: Iterable[Any], length: Callable[[Any], int] = _length, is_shared: bool = True
) -> Iterator[list[Any]]:
    """Group texts so that a chunk's work and memory are bounded, however long they are.

    Small chunks are shared out more evenly among workers, and in large ones each model stays in the CPU's cache longer.
    """
    most = _CHUNK_CHARACTERS if is_shared else _LONE_CHUNK_CHARACTERS
    chunk: list[Any] = []
    characters = 0
    for text in texts:
        chunk.append(text)
        characters += length(text)
        if characters >= most or len(chunk) == _CHUNK_TEXTS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
