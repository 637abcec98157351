from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_SENTENCE_WORDS: int

class Kind(IntEnum):
    SPACE = 1
    LINE_BREAK = 2
    INVISIBLE = 3
    POINT = 4
    ACCENT = 5
    SYMBOL = 6
    EMOJI = 7
    DIGIT = 8
    LETTER = 9
    SEGMENTED = 10

class Role(IntEnum):
    WHOLE = 0
    PREFIX = 1
    STEM = 2
    STEM_BEFORE_SUFFIX = 3
    SUFFIX = 4
    HYPHEN = 5

class Columns(NamedTuple):
    shapes: NDArray[np.uint8]
    roles: NDArray[np.uint8]
    tags: NDArray[np.uint8]
    fine_tags: NDArray[np.uint8]
    relations: NDArray[np.uint8]

class Stage: ...

class Words:
    def __len__(self) -> int: ...
    def run(self, stages: Iterable[Stage]) -> None: ...
    def starts(self) -> NDArray[np.int32]: ...
    def sentences(self) -> NDArray[np.int32]: ...
    def sentence_spans(self) -> list[tuple[int, int, int]]: ...
    def forms(self) -> NDArray[np.uint32]: ...
    def offsets(self) -> NDArray[np.int32]: ...
    def columns(self) -> Columns: ...
    def heads(self) -> NDArray[np.int32]: ...
    def set_roles(self, roles: NDArray[np.uint8]) -> None: ...
    def set_tags(self, tags: NDArray[np.uint8], fine_tags: NDArray[np.uint8]) -> None: ...
    def check_heads(self, heads: NDArray[np.int32]) -> None: ...
    def set_heads(self, heads: NDArray[np.int32]) -> None: ...
