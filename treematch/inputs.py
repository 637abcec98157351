"""What the user passed as a side, a pair or a column, to checked texts or trees and their language."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from cwembed.columns import column_names, only_column, plain_value, plain_values, table_rows

from ._base.texts import checked_text, is_iterable, is_missing, is_ordered
from .languages import Language, choose_language
from .matching.search import MOST_LEAVES
from .parsing.batch import ParsedBatch, batch_from_trees, parse_batch
from .parsing.texts import balanced_tree, has_no_parser, parse_each
from .trees import Tree, adapters

Side = str | Tree

_SEQUENCES = tuple, list


class CheckedPair(NamedTuple):
    left: Side
    right: Side
    language: Language

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.left, self.right


def pair_rows(pairs: Any) -> Iterable[Any]:
    """Return what iterates over the rows of a list, generator, array, Series or table, by position."""
    if (names := column_names(pairs)) is not None:
        if len(names) != 2:
            raise ValueError(f"a table of pairs must have two columns, got {names}")
        return table_rows(pairs)
    pairs = plain_values(pairs)
    if not is_iterable(pairs):
        raise ValueError(f"pairs must be an iterable of two-item sequences, got {type(pairs).__name__}")
    return pairs


def as_column(values: Any, name: str) -> list[Any]:
    """Read a list, generator, array, Series or one-column table by position."""
    values = only_column(values, name)
    if not is_ordered(values):
        raise ValueError(f"{name} must be a sequence, got {type(values).__name__}")
    return list(map(plain_value, values))


def as_side(value: Any) -> Side:
    if isinstance(value, str):
        return checked_text(value)
    value = plain_value(value)
    if isinstance(value, Tree):
        return value
    if isinstance(value, str) or is_missing(value):
        return checked_text(value)
    if adapters.is_spacy(value):
        return Tree.from_spacy(value)
    if adapters.is_nltk(value):
        return Tree.from_nltk(value)
    raise ValueError(f"expected a text, a Tree, a spaCy Doc or an NLTK tree, got {type(value).__name__}")


def sides_of(row: Any) -> tuple[Side, Side]:
    if not isinstance(row, _SEQUENCES) and not is_ordered(row := plain_value(row)):  # the first test is far quicker
        raise ValueError(f"expected a sequence of two items, got {type(row).__name__}")
    items = tuple(row)
    if len(items) != 2:
        raise ValueError(f"expected two items, got {len(items)}")
    return as_side(items[0]), as_side(items[1])


def is_plain_row(row: Any) -> bool:
    """Tell whether a row that is not yet checked can be looked through without using it up."""
    return isinstance(row, _SEQUENCES) or (isinstance(row, np.ndarray) and row.ndim == 1)


def docs_as_texts(row: Any) -> Any:
    """Return a pair with its spaCy Docs and Spans replaced by their texts; the very same if it has none."""
    for given in row if is_plain_row(row) else ():
        if not isinstance(given, str) and adapters.is_spacy(given):
            return [side.text if adapters.is_spacy(side) else side for side in row]
    return row


def text_of(side: Side) -> str:
    return side if isinstance(side, str) else " ".join(side.words or ())


def with_language(sides: tuple[Side, Side], language: Language | None, own_encoder: bool) -> CheckedPair:
    """Choose the language, unless it is given. With the user's own encoder, any script will do."""
    ready, known_texts = [], []
    for side in sides:
        if not has_no_parser(text := text_of(side), language, own_encoder):
            known_texts.append(text)
        elif isinstance(side, str):
            side = balanced_tree(side)
        ready.append(side)
    return CheckedPair(ready[0], ready[1], language or choose_language(known_texts))


def _too_long(words: int) -> ValueError:
    return ValueError(f"the text has {words:,} words, over the limit of {MOST_LEAVES:,}; split it")


def check_words(tree: Tree) -> None:
    if tree.words is None:
        raise ValueError("the tree has no words")
    if tree.n_leaves > MOST_LEAVES:
        raise _too_long(tree.n_leaves)


def checked_pair(row: Any, language: Language | None, own_encoder: bool) -> CheckedPair:
    """Check a pair whose words are to be compared. Only parsing tells whether a text has too many."""
    left, right = sides = sides_of(row)
    if isinstance(left, str) and isinstance(right, str) and not own_encoder:  # nearly always
        return CheckedPair(left, right, language or choose_language((left, right)))
    for side in sides:
        if isinstance(side, Tree):
            check_words(side)
    return with_language(sides, language, own_encoder)


def as_trees(sides: Sequence[Side], language: Language, phrases: bool = False) -> list[Tree]:
    parsed = iter(parse_each([(side, language) for side in sides if isinstance(side, str)], phrases))
    return [next(parsed) if isinstance(side, str) else side for side in sides]


def parsed_sides(sides: Sequence[Side], language: Language) -> ParsedBatch:
    texts = [side for side in sides if isinstance(side, str)]
    if len(texts) == len(sides):
        return parse_batch(texts, language)
    return batch_from_trees(as_trees(sides, language), language)


def unusable(batch: ParsedBatch) -> dict[int, ValueError]:
    """Return, by position, why a text cannot be matched."""
    sizes = (end - start for start, end in pairwise(batch.starts.tolist()))
    return {
        at: _too_long(size) if size else ValueError("the text is blank")
        for at, size in enumerate(sizes)
        if not 0 < size <= MOST_LEAVES
    }
