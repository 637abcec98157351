"""Opens files, which may be compressed."""

import bz2
import gzip
import lzma
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import Any, cast

from .storage import PathLike, replacing

_COMPRESSIONS: dict[str, tuple[str, Any]] = {".gz": ("gzip", gzip), ".bz2": ("bzip2", bz2), ".xz": ("xz", lzma)}
_OTHER_COMPRESSIONS = (".7z", ".br", ".lz", ".lz4", ".lzma", ".rar", ".tar", ".tgz", ".z", ".zip", ".zst", ".zstd")


def _suffix(path: PathLike) -> str:
    return Path(path).suffix.lower()


def is_compressed(path: PathLike) -> bool:
    return _suffix(path) in _COMPRESSIONS


def format_suffix(path: PathLike) -> str:
    """Return the extension before that of any compression, in lower case."""
    return _suffix(Path(path).stem if is_compressed(path) else path)


def check_compression(path: PathLike) -> None:
    """Refuse a name that promises an archive, or a compression that we lack."""
    if (suffix := format_suffix(path)) in _OTHER_COMPRESSIONS:
        raise ValueError(f"{path}: {suffix} is not supported; use a plain file, or {', '.join(_COMPRESSIONS)}")


def check_uncompressed(path: PathLike, what: str) -> None:
    if _suffix(path) in (*_COMPRESSIONS, *_OTHER_COMPRESSIONS):
        raise ValueError(f"{path}: {what} cannot be compressed; use a plain file, without {_suffix(path)}")


@contextmanager
def open_input(path: PathLike) -> Iterator[BufferedIOBase]:
    """Yield the bytes of a plain or compressed file, or of standard input for `-`."""
    check_compression(path)
    if os.fspath(path) == "-":
        yield cast(BufferedIOBase, sys.stdin.buffer)
    elif not is_compressed(path):
        with open(path, "rb") as file:
            yield file
    else:
        name, module = _COMPRESSIONS[_suffix(path)]
        try:
            with module.open(path, "rb") as file:
                yield file
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            if getattr(error, "errno", None):  # the system's own error, and no fault of the data
                raise
            raise ValueError(
                f"{path} is truncated or cannot be decompressed: not a whole {name} file ({error})"
            ) from error


@contextmanager
def open_output(path: PathLike) -> Iterator[BufferedIOBase]:
    """Yield a file that is compressed as `path` says, and takes that name if the block succeeds."""
    check_compression(path)
    with replacing(path) as temporary, ExitStack() as files:
        file: Any = files.enter_context(temporary.open("wb"))
        if _suffix(path) == ".gz":  # with no name or time, so that equal contents give equal bytes
            file = files.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0))
        elif is_compressed(path):
            file = files.enter_context(_COMPRESSIONS[_suffix(path)][1].open(file, "wb"))
        yield file
