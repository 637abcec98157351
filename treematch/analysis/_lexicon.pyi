from enum import IntEnum
from typing import Any

from numpy.typing import NDArray

class WordClass(IntEnum):
    OPEN = 0

class Relation(IntEnum):
    UNRELATED = 0

class Entries:
    def __init__(
        self,
        words: list[str],
        classes: NDArray[Any],
        values: NDArray[Any],
        groups: NDArray[Any],
        starts: NDArray[Any],
        others: NDArray[Any],
        codes: NDArray[Any],
    ) -> None: ...

class Vocabulary:
    def __init__(self, words: list[str]) -> None: ...
