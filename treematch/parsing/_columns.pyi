from collections.abc import Callable
from typing import Any, NamedTuple

from ..trees.tree import Offsets

class TreeColumns(NamedTuple):
    words: tuple[str, ...]
    offsets: Offsets
    tags: tuple[str, ...]
    relations: tuple[str, ...]
    lemmas: tuple[str, ...]

def tree_columns(batch: Any, start: int, end: int, text: str, respell: Callable[[str], str] | None) -> TreeColumns: ...
