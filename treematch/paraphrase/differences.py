"""Where two texts differ."""

from collections.abc import Sequence
from typing import Any, NamedTuple

# In the order of Kind in _differences.pxd, which is also the order in which they are listed.
KINDS = ("negation", "roles", "number", "name", "replaced", "removed", "added")
_FIRST_ADDITION = KINDS.index("removed")
_ROLES = KINDS.index("roles")

Offsets = Sequence[Sequence[int]]


class Difference(NamedTuple):
    """`added` words are only in the second text, and `removed` ones only in the first."""

    kind: str
    left_text: str
    right_text: str
    left_positions: tuple[int, ...]
    right_positions: tuple[int, ...]

    def __str__(self) -> str:
        if self.kind in ("added", "removed"):
            return f"{self.kind}: {self.left_text or self.right_text}"
        return f"{self.kind}: {self.left_text or '∅'} → {self.right_text or '∅'}"

    def to_dict(self) -> dict[str, Any]:
        return {name: value if isinstance(value, str) else list(value) for name, value in self._asdict().items()}


def cut(text: str, offsets: Offsets, positions: Sequence[int]) -> str:
    """Return the words at rising `positions` as the text has them, with an ellipsis between runs."""
    runs, start = [], 0
    for end, position in enumerate(positions, 1):
        if end == len(positions) or positions[end] != position + 1:
            runs.append(text[offsets[positions[start]][0] : offsets[position][1]])
            start = end
    return " … ".join(runs)


def shown(
    changes: list[Any], label: str, texts: Sequence[str], offsets: tuple[Offsets, Offsets]
) -> tuple[Difference, ...]:
    """Choose among the kernel's changes. Doubtful ones are listed only where they may explain the verdict."""
    if label == "paraphrase":
        changes = [change for change in changes if change[1] and change[0] != _ROLES]
    elif any(sure and (kind < _FIRST_ADDITION or label == "partial") for kind, sure, _, _ in changes):
        changes = [change for change in changes if change[1] or change[0] >= _FIRST_ADDITION]
    return tuple(
        Difference(KINDS[kind], cut(texts[0], offsets[0], left), cut(texts[1], offsets[1], right), left, right)
        for kind, _, left, right in sorted(changes, key=lambda change: change[0])
    )
