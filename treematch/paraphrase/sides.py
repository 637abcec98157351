"""Checks the two sides of a pair, chooses their language, and parses them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .._pairs import as_pair
from ..api import as_text_or_tree
from ..matching.search import MOST_LEAVES
from ..models.language import choose_language, is_other_script
from ..parsing.batch import ParsedBatch, batch_from_trees, parse_batch
from ..parsing.texts import balanced_tree, parse_each
from ..trees import Tree

Side = str | Tree


class Sides(NamedTuple):
    left: Side
    right: Side
    lang: str


def text_of(side: Side) -> str:
    if isinstance(side, str):
        return side
    if side.words is None:
        raise ValueError("the tree has no words")
    return " ".join(side.words)


def too_long(words: int) -> ValueError:
    return ValueError(f"the text has {words:,} words, over the limit of {MOST_LEAVES:,}; split it")


def checked_sides(row: Any, lang: str | None, own_encoder: bool) -> Sides:
    """With the user's own encoder, a text in another script gets a balanced tree."""
    sides = [as_text_or_tree(value) for value in as_pair(row)]
    texts = [text_of(side) for side in sides]
    for side in sides:
        if isinstance(side, Tree) and side.n_leaves > MOST_LEAVES:
            raise too_long(side.n_leaves)
    for at in range(2 if own_encoder and lang is None else 0):
        if is_other_script(texts[at]):
            sides[at] = sides[at] if isinstance(sides[at], Tree) else balanced_tree(texts[at])
            texts[at] = ""
    return Sides(sides[0], sides[1], lang or choose_language(texts))


def as_trees(sides: Sequence[Side], lang: str) -> list[Tree]:
    parsed = iter(parse_each([(side, lang) for side in sides if isinstance(side, str)]))
    return [next(parsed) if isinstance(side, str) else side for side in sides]


def parsed_sides(sides: Sequence[Side], lang: str) -> ParsedBatch:
    texts = [side for side in sides if isinstance(side, str)]
    return parse_batch(texts, lang) if len(texts) == len(sides) else batch_from_trees(as_trees(sides, lang), lang)


def unusable(batch: ParsedBatch) -> dict[int, ValueError]:
    """Return, by position, why a text cannot be matched."""
    sizes = np.diff(batch.starts)
    return {
        at: too_long(sizes[at]) if sizes[at] else ValueError("the text is blank")
        for at in np.flatnonzero((sizes == 0) | (sizes > MOST_LEAVES)).tolist()
    }
