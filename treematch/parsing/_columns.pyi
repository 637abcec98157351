from typing import Any

from ..trees import Packed
from ..trees.tree import Annotations

class TextColumns:
    def words(self) -> tuple[str, ...]: ...
    def annotations(self) -> Annotations: ...

def tree_parts(batch: Any, first: int, end: int) -> tuple[list[Packed], list[TextColumns]]: ...
