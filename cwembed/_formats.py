"""Other programs' vector files: word2vec text and binary, and GloVe (text without a header)."""

import codecs
import io
import os
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from . import storage
from .files import format_suffix, is_compressed, open_input, open_output

Table = tuple[list[str], NDArray[np.float32]]
_Row = tuple[str, bytes, NDArray[np.float32]]  # its place in the file, its word, its vector

_MAX_DIM = 1 << 16
_MAX_LINE_BYTES = 1 << 22
_MAX_WORD_BYTES = 1 << 20
_BLOCK = 1 << 20
_CONTROL_BYTE = re.compile(rb"[\0-\x08\x0e-\x1b]")
_VERSION_NUMBER = re.compile(rb"[1-9]\d*\.\d\d?")
# A short word whose last letter is Latin-1. In UTF-8 that byte would begin a letter, as if the word had been cut.
_LATIN_1_ENDING = re.compile(rb"[\0-\x7f]{1,30}[\xe0-\xff]")
_LEFT_OUT = "has {:,} row(s) with no word, or one that is cut inside a letter; they are left out"
_REPEATED = "repeats a word in {:,} row(s); the first is kept"
_NUMBERED = "has a number too many in {:,} row(s); it is read as part of the word, as in 'web 2.0'"
_OTHER_FORMATS = {
    rb"\xba\x16\x4f\x2f": "a fastText model; use its .vec file",
    rb"\x80[\x02-\x05]": "a pickle, such as gensim's .kv or .model; export it with save_word2vec_format",
    rb"PK\x03\x04": "a zip archive; unpack it",
    rb"\x93NUMPY": "a NumPy array, which has no words; pass both to cwembed.Vectors",
    rb"\x89HDF": "an HDF5 file; export it as word2vec text",
    rb"\x1f\x8b": "gzip data; end its name in .gz",
    rb"BZh[1-9]1AY": "bzip2 data; end its name in .bz2",
    rb"\xfd7zXZ": "xz data; end its name in .xz",
    rb"\x28\xb5\x2f\xfd": "zstd data; unpack it",
}


def read_table(path: storage.PathLike, binary: bool | None) -> Table:
    """Read words and vectors. Memory grows with the rows that are found, whatever the header promises."""
    with open_input(path) as file:
        start = file.read(_BLOCK).removeprefix(codecs.BOM_UTF8)
        if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise ValueError(f"{path}, line 1: not UTF-8 text; convert the file")
        for mark, name in _OTHER_FORMATS.items():
            if re.match(mark, start):
                raise ValueError(f"{path} is {name}")
        first_line, *rest = re.split(rb"\r\n|\r|\n", start.lstrip(), maxsplit=1)
        fields = first_line.split()
        if len(fields) != 2 or not all(field.isdigit() and len(field) < 20 for field in fields):
            if binary:
                raise ValueError(f"{path}, line 1: a word2vec binary file starts with two whole numbers")
            return _collect(path, _text_rows(path, _lines(path, start, file), None), None)
        count, dim = map(int, fields)
        _check_header(path, count, dim)
        body = b"".join(rest)
        if _is_binary(path, body, dim) if binary is None else binary:
            rows = _binary_rows(path, body, file, dim)
        else:
            rows = _text_rows(path, islice(_lines(path, start, file), 1, None), dim)
        return _collect(path, rows, count) if count else (_collect(path, rows, 0)[0], np.empty((0, dim), "f"))


def _check_header(path: storage.PathLike, count: int, dim: int) -> None:
    if not 0 < dim <= _MAX_DIM:
        raise ValueError(f"{path}, line 1: the header gives {dim:,} dimensions; the limit is 1 to {_MAX_DIM:,}")
    if os.path.isfile(path) and not is_compressed(path) and 2 * count * dim > os.path.getsize(path):
        raise ValueError(
            f"{path} is truncated: its header promises {count:,} rows of {dim:,} numbers, "
            f"and it has only {os.path.getsize(path):,} bytes"
        )


def _is_binary(path: storage.PathLike, body: bytes, dim: int) -> bool:
    """The two word2vec formats share a header and have no mark, so look at the first row."""
    first_row = re.split(rb"[\r\n]", body.lstrip(), maxsplit=1)[0]
    fields = first_row.split()
    if len(fields) + body.startswith(b" ") > dim and all(map(_is_number, fields[-dim:])):
        return False
    if format_suffix(path) == ".bin":
        return True
    after_word = body[: 4 * dim + 256].partition(b" ")[2][: 4 * dim]
    return bool(_CONTROL_BYTE.search(after_word)) or "\ufffd" in after_word.decode(errors="replace")[:-1]


def _is_number(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _lines(path: storage.PathLike, start: bytes, file: io.BufferedIOBase) -> Iterator[tuple[int, bytes]]:
    """Yield the lines that are not blank, with their numbers."""
    number, unfinished = 0, b""
    for block in chain([start], iter(lambda: file.read(_BLOCK), b""), [b"\n\n"]):
        *lines, unfinished = (unfinished + block).splitlines(keepends=True) or [b""]
        for line in lines:
            number += 1
            if not line.isspace():
                yield number, line
        if len(unfinished) > _MAX_LINE_BYTES:
            raise ValueError(f"{path}, line {number + 1}: over {_MAX_LINE_BYTES:,} bytes; not a vector file")


def _text_rows(path: storage.PathLike, lines: Iterable[tuple[int, bytes]], dim: int | None) -> Iterator[_Row]:
    lines = iter(lines)
    opening = list(islice(lines, 20))
    if dim is None and opening:
        # A word may itself end in a number ("route 66"), so most of the first rows decide.
        counts = [_trailing_numbers(line) for _, line in opening]
        dim = max(sorted(counts, reverse=True), key=counts.count) or max(counts) or 1
    for number, line in chain(opening, lines):
        try:
            yield f"line {number}", *_text_row(line, dim or 1)
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from error


def _trailing_numbers(line: bytes) -> int:
    fields = line.split()[:0:-1]
    return next((at for at, field in enumerate(fields) if not _is_number(field)), len(fields))


def _text_row(line: bytes, dim: int) -> tuple[bytes, NDArray[np.float32]]:
    word, *numbers = line.strip().rsplit(None, dim)
    if len(numbers) == dim - 1 and line[:1].isspace() and _is_number(word):
        word, numbers = b"", [word, *numbers]
    try:
        vector = np.array(list(map(float, numbers)), dtype=np.float32)
    except ValueError:
        vector = np.empty(0, dtype=np.float32)
    if len(vector) != dim:
        shown = line.strip()[:40].decode(errors="replace")
        raise ValueError(
            f"expected a word and {dim} number(s) separated by spaces, found {_trailing_numbers(line)} "
            f"in {shown!r}; is the file truncated, or no vector file?"
        )
    if _ends_in_decimal(word) and not _VERSION_NUMBER.fullmatch(word.split()[-1]):
        raise ValueError(f"expected a word and {dim} number(s), found {_trailing_numbers(line)}")
    return word, vector


def _ends_in_decimal(word: bytes) -> bool:
    parts = word.split()
    return len(parts) > 1 and b"." in parts[-1] and _is_number(parts[-1])


def _binary_rows(path: storage.PathLike, data: bytes, file: io.BufferedIOBase, dim: int) -> Iterator[_Row]:
    at, row = 0, 1
    while True:
        space = data.find(b" ", at, at + _MAX_WORD_BYTES)
        end = space + 1 + 4 * dim
        if space >= 0 and end <= len(data):
            yield f"row {row}", data[at:space].lstrip(b"\n"), np.frombuffer(data[space + 1 : end], dtype="<f4")
            at, row = end, row + 1
        elif space < 0 and len(data) - at >= _MAX_WORD_BYTES:
            raise ValueError(f"{path}, row {row}: no space after the word; is the file damaged?")
        elif more := file.read(_BLOCK):
            data, at = data[at:] + more, 0
        elif data[at:].strip():
            raise ValueError(f"{path} is truncated: it ends inside row {row}")
        else:
            return


def _decoded(path: storage.PathLike, place: str, word: bytes) -> str:
    """Return nothing for a word that was cut inside a letter, as the word2vec tool cuts long ones."""
    try:
        return word.decode()
    except UnicodeDecodeError as error:
        if error.reason == "unexpected end of data" and not _LATIN_1_ENDING.fullmatch(word):
            return ""
        raise ValueError(f"{path}, {place}: not UTF-8 text; convert the file, unless it is damaged") from error


def _collect(path: storage.PathLike, rows: Iterable[_Row], promised: int | None) -> Table:
    words: dict[str, None] = {}
    values = bytearray()
    found = 0
    remarks: defaultdict[str, list[str]] = defaultdict(list)  # the places that each is about
    with np.errstate(over="ignore"):
        for place, spelling, vector in rows:
            found += 1
            if not (word := _decoded(path, place, spelling)):
                remarks[_LEFT_OUT].append(place)
            elif word in words:
                remarks[_REPEATED].append(place)
            else:
                if " " in word and _ends_in_decimal(spelling):
                    remarks[_NUMBERED].append(place)
                words[word] = None
                values += vector.data
    if promised is not None and found != promised:
        verdict = "is truncated" if found < promised else "has too many rows"
        raise ValueError(f"{path} {verdict}: its header promises {promised:,} rows, and it has {found:,}")
    if not found and promised is None:
        raise ValueError(f"{path} is empty")
    if found and not words:
        raise ValueError(f"{path} has no row with a word")
    if len(remarks.get(_NUMBERED, ())) == found > 1:
        raise ValueError(f"{path}: every row has a number more than its header says")
    for remark, places in remarks.items():
        warnings.warn(f"{path} {remark.format(len(places))} (see {places[0]})", stacklevel=4)
    matrix = np.frombuffer(values, dtype="<f4").reshape(len(words), -1 if words else 0)
    listed = list(words)
    if not (finite := np.isfinite(matrix).all(axis=1)).all():
        raise ValueError(f"{path}: the vector of {listed[int(np.argmin(finite))]!r} holds NaN or infinity")
    return listed, matrix


def write_word2vec(path: storage.PathLike, words: Sequence[str], matrix: NDArray[np.float32], binary: bool) -> None:
    # Other programs' readers end a word at its first space, so a space inside one becomes "_".
    spelled = [re.sub(r"[ \t\n\r\v\f]", "_", word) or "_" for word in words]
    if changed := sum(new != old for new, old in zip(spelled, words, strict=True)):
        warnings.warn(f"white space in {changed:,} word(s) was written as '_'", stacklevel=3)
    numbers = " ".join(["%.9g"] * matrix.shape[1])  # nine digits restore a float32 exactly
    with open_output(path) as file:
        file.write(f"{len(words)} {matrix.shape[1]}\n".encode())
        for word, vector in zip(spelled, matrix, strict=True):
            row = vector.astype("<f4").tobytes() if binary else (numbers % tuple(vector.tolist())).encode()
            file.write(word.encode() + b" " + row + b"\n")
