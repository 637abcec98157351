from collections.abc import Iterable
from enum import IntEnum

from ._expressions import Operation

class Test(IntEnum):
    LITERAL = 0
    CASED = 1
    HAS_CATEGORY = 2
    HAS_TAG = 3
    IN_CAPITALS = 4
    ANY = 5
    TOUCHING = 6
    APART = 7
    BEGIN = 8
    FINISH = 9

def literal_field(literal: str) -> float: ...

class Cascade:
    def __init__(self, stages: int) -> None: ...
    def add_node(self) -> int: ...
    def add_edge(
        self, source: int, target: int, test: Test, value: str | tuple[str, int] | int = 0, variable: int = -1
    ) -> None: ...
    def add_expression(self, operation: Operation, left: int = 0, right: int = 0, constant: float = 0) -> int: ...
    def add_rule(
        self, ends: Iterable[int], category: int, assignments: Iterable[tuple[int, int]], condition: int, counted: int
    ) -> None: ...
    def finish(self) -> None: ...
