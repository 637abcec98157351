"""The file of vectors that a command writes."""

import click

from ..files import check_compression, format_suffix, is_compressed
from ..storage import check_writable
from ..vectors import Vectors

_WORD2VEC_SUFFIXES = (".txt", ".vec", ".bin")

option = click.option(
    "-o",
    "--output",
    required=True,
    metavar="VECTORS",
    help="Where to write: word2vec text for .txt and .vec, word2vec binary for .bin, else our own format.",
)


def check(path: str) -> None:
    if path == "-":
        raise ValueError("vectors cannot go to standard output; give -o a file name")
    if is_compressed(path) and format_suffix(path) not in _WORD2VEC_SUFFIXES:
        raise ValueError(f"cannot write {path}: only .txt, .vec and .bin files can be compressed")
    check_compression(path)
    check_writable(path)


def write(vectors: Vectors, path: str) -> None:
    if format_suffix(path) in _WORD2VEC_SUFFIXES:
        vectors.save_word2vec(path)
    else:
        vectors.save(path)
