"""Trees from files."""

from collections.abc import Iterable, Iterator
from itertools import chain

from cwembed.storage import PathLike

from .._base.files import display_name, numbered_lines
from . import brackets, conllu
from .binarize import HeadError
from .tree import Tree, from_phrases, from_sentence

_Lines = Iterable[tuple[int, str]]


def read_conllu(path: PathLike) -> Iterator[Tree]:
    """Yield a binary Tree for each sentence of a CoNLL-U file, which may be compressed."""
    return _conllu_trees(numbered_lines(path), f"{display_name(path)}, ")


def read_brackets(path: PathLike, *, binarize: bool = True) -> Iterator[Tree]:
    """Yield each tree of a file of Penn-style brackets, which may be compressed."""
    return _bracket_trees(numbered_lines(path), f"{display_name(path)}, ", binarize)


def read_trees(path: PathLike) -> Iterator[Tree]:
    """Read either format: a file of brackets starts with one, and CoNLL-U never does."""
    lines, source = numbered_lines(path), f"{display_name(path)}, "
    if first := next((line for line in lines if line[1].strip()), None):
        trees_in = _bracket_trees if first[1].lstrip().startswith("(") else _conllu_trees
        yield from trees_in(chain([first], lines), source)


def _conllu_trees(lines: _Lines, source: str) -> Iterator[Tree]:
    for sentence, numbers in conllu.parse(lines, source):
        try:
            tree = from_sentence(sentence)
        except HeadError as error:
            raise ValueError(f"{source}line {numbers[error.word - 1]}: {error}") from None
        yield tree


def _bracket_trees(lines: _Lines, source: str, binarize: bool = True) -> Iterator[Tree]:
    return (from_phrases(phrases, binarize) for phrases in brackets.parse(lines, source))
