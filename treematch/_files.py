"""Lines of a user's text file, with errors that name the file and the line."""

import gzip
import os
import re
import zlib
from collections.abc import Iterator

import click

from cwembed.storage import PathLike

_UNDECODED = re.compile("[\udc80-\udcff\0]")


def display_name(path: PathLike) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def numbered_lines(path: PathLike) -> Iterator[tuple[int, str]]:
    """Yield the lines of a UTF-8 file, counted from 1 and without their ends. `-` is standard input."""
    opener = gzip.open if os.fspath(path).lower().endswith(".gz") else click.open_file
    with opener(os.fspath(path), "rt", encoding="utf-8-sig", errors="surrogateescape") as file:
        try:
            for number, line in enumerate(file, 1):
                if _UNDECODED.search(line):
                    raise ValueError(f"{display_name(path)}, line {number}: not UTF-8; save the file as UTF-8")
                yield number, line.rstrip("\n")
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise ValueError(f"{display_name(path)}: not a whole gzip file ({error})") from error
