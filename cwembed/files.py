"""Opens input files, which may be compressed."""

import gzip
import lzma
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import cast

from .storage import PathLike


def is_compressed(path: PathLike) -> bool:
    return Path(path).suffix.lower() in (".gz", ".xz")


def format_suffix(path: PathLike) -> str:
    """Return the extension before any `.gz` or `.xz`, in lower case."""
    return Path(Path(path).stem if is_compressed(path) else path).suffix.lower()


def open_bytes(path: PathLike, mode: str) -> BufferedIOBase:
    suffix = Path(path).suffix.lower()
    opener = gzip.open if suffix == ".gz" else lzma.open if suffix == ".xz" else open
    return cast(BufferedIOBase, opener(path, mode))


@contextmanager
def open_input(path: PathLike) -> Iterator[BufferedIOBase]:
    """Yield the bytes of a plain, `.gz` or `.xz` file, or of standard input for `-`."""
    if os.fspath(path) == "-":
        yield cast(BufferedIOBase, sys.stdin.buffer)
        return
    try:
        with open_bytes(path, "rb") as file:
            yield file
    except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
        kind = "xz" if Path(path).suffix.lower() == ".xz" else "gzip"
        raise ValueError(f"{path} is truncated or cannot be decompressed: not a whole {kind} file ({error})") from error
