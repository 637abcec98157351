"""Users' files: their lines, with errors that name the file and the line, and where results may go."""

import io
import os
import re
import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, cast

from cwembed.files import check_compression, open_input
from cwembed.storage import PathLike, check_writable

Line = tuple[int, str]  # its number from 1, and its text

_UNDECODED = re.compile("[\udc80-\udcff\0]")


def display_name(path: PathLike) -> str:
    return "standard input" if path == "-" else os.fspath(path)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put a file's name before the ValueErrors of a block."""
    try:
        yield
    except ValueError as error:
        cause = str(error)
        if cause.startswith(name):
            raise
        raise ValueError(f"{name}{',' if cause.startswith('line ') else ':'} {cause}") from None


def decoded_lines(
    path: PathLike, encoding: str, advice: str, longest: int | None = None
) -> Generator[Line, None, None]:
    """Yield a file's lines with their ends. `advice` is for one in another encoding, and `longest` limits a line."""
    name, number, cause = display_name(path), 1, ""
    with open_input(path) as data:
        file = io.TextIOWrapper(cast(IO[bytes], data), encoding, errors="surrogateescape", newline="")
        try:
            while text := file.readline(-1 if longest is None else longest + 1):
                if undecoded := _UNDECODED.search(text):
                    cause = "a NUL character, so " if undecoded[0] == "\0" else ""
                    raise UnicodeError
                if longest is not None and len(text) > longest:
                    raise ValueError(f"{name}, line {number}: over the limit of {longest:,} characters a line")
                yield number, text
                number += 1
        except UnicodeError:
            raise ValueError(f"{name}, line {number}: {cause}not {encoding.upper()} text; {advice}") from None
        finally:
            if not data.closed:
                file.detach()  # standard input stays open


def numbered_lines(path: PathLike) -> Iterator[Line]:
    """Yield the lines of a UTF-8 file without their ends."""
    for number, text in decoded_lines(path, "utf-8", "save the file as UTF-8"):
        line = text.rstrip("\r\n")
        yield number, line.removeprefix("\ufeff") if number == 1 else line


def _is_same_file(output: str, other: str) -> bool:
    with suppress(OSError, ValueError):
        return os.path.samestat(os.stat(output), os.fstat(sys.stdin.fileno()) if other == "-" else os.stat(other))
    return os.path.realpath(output) == os.path.realpath(other)


def check_outputs(outputs: Iterable[str | None], inputs: Iterable[str | None]) -> None:
    """Refuse, before any work, files that cannot be written or must not be."""
    taken = dict.fromkeys(filter(None, inputs), "an input, and would be overwritten")
    for output in filter(None, outputs):
        for other, cause in taken.items():
            if _is_same_file(output, other):
                raise ValueError(f"{output} is {cause}; choose another name")
        check_compression(output)
        check_writable(output)
        taken[output] = "named for two outputs"
