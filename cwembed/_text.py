"""Streams a corpus as blocks of text that end between tokens, with a newline after each sentence."""

import codecs
import io
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from .columns import only_column
from .files import open_input
from .storage import PathLike

Source = PathLike | Iterable[PathLike] | Iterable[Sequence[str]]

MAX_TOKEN_LETTERS = 1 << 20
_BLOCK = 1 << 15  # larger strings of ever-changing size fragment the heap by tens of megabytes


def text_blocks(corpus: Source) -> Iterator[str]:
    if isinstance(corpus, str | os.PathLike):
        corpus = [corpus]
    corpus = only_column(corpus, "corpus")
    if not isinstance(corpus, Iterable) or isinstance(corpus, bytes | io.IOBase):
        raise ValueError(f"corpus must be a path, paths or token lists, not {type(corpus).__name__}")
    items = iter(corpus)
    first = next(items, ())
    if isinstance(first, str | os.PathLike):
        for path in _existing([first, *items]):
            yield from _file_blocks(path)
    else:
        yield from _sentence_blocks(chain([first], items))


def _existing(paths: list) -> list[PathLike]:
    """Find a wrong name now, not after the files before it have been read."""
    for path in paths:
        if not isinstance(path, str | os.PathLike):
            raise ValueError("corpus mixes paths and token lists")
        if isinstance(path, str) and " " in path and not os.path.exists(path):
            raise FileNotFoundError(f"there is no file {path[:200]!r}; a sentence must be a list of tokens")
        if path != "-":
            os.stat(path)
    return paths


def _file_blocks(path: PathLike) -> Iterator[str]:
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")(), translate=True)
    line, unfinished = 1, ""
    with open_input(path) as file:
        while True:
            data = file.read(_BLOCK)
            try:
                text = unfinished + decoder.decode(data, final=not data)
            except UnicodeDecodeError as error:
                line += error.object.count(b"\n", 0, error.start)
                raise ValueError(f"{path}, line {line}: not UTF-8 text; convert the file") from error
            if "\0" in text:
                line += text.count("\n", 0, text.index("\0"))
                raise ValueError(f"{path}, line {line}: a NUL byte, so not UTF-8 text; convert the file")
            if not data:
                yield text + "\n"
                return
            if text and len(text.split(None, 1)[0] if unfinished else "") > MAX_TOKEN_LETTERS:
                raise ValueError(
                    f"{path}, line {line}: over {MAX_TOKEN_LETTERS:,} characters without a space; "
                    "tokens must be separated by spaces"
                )
            unfinished = text.rsplit(None, 1)[-1] if text and not text[-1].isspace() else ""
            line += text.count("\n")
            yield text[: len(text) - len(unfinished)]


def _sentence_blocks(sentences: Iterable) -> Iterator[str]:
    lines: list[str] = []
    size = 0
    for position, sentence in enumerate(sentences):
        lines.append(_line(sentence, position))
        size += len(lines[-1])
        if size >= _BLOCK:
            yield "".join(lines)
            lines, size = [], 0
    yield "".join(lines)


# Private-use characters that stand in for the white space inside a token, such as "ice cream".
_SPACES = [code for code in range(0x3001) if chr(code).isspace()]
_HIDE_SPACES = {code: 0x10C000 + code for code in _SPACES}
_SHOW_SPACES = {hidden: code for code, hidden in _HIDE_SPACES.items()}


def _line(sentence: Iterable[str], position: int) -> str:
    try:
        if isinstance(sentence, str):
            raise TypeError("got one string")
        tokens = list(sentence)
        line = " ".join(tokens)
    except TypeError as error:
        raise ValueError(f"sentence {position} of the corpus must be a list of strings: {error}") from error
    if line.split() != tokens:
        line = " ".join(token.strip().translate(_HIDE_SPACES) for token in tokens)
    return line + "\n"


def as_given(token: str) -> str:
    """Undo what kept a token with spaces in one piece."""
    return token if token.isascii() else token.translate(_SHOW_SPACES)
