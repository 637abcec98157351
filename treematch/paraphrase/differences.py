"""Where two texts differ."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..alignment import KINDS, Change
from ..analysis.batch import Offsets, Original

_ADDITIONS = ("removed", "added")


class Difference(NamedTuple):
    """`added` words are only in the second text, and `removed` ones only in the first."""

    kind: str
    left_text: str
    right_text: str
    left_positions: tuple[int, ...]
    right_positions: tuple[int, ...]

    def __str__(self) -> str:
        if self.kind in _ADDITIONS:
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


def _explains(change: Change, label: str) -> bool:
    return change.sure and (change.kind not in _ADDITIONS or label == "partial")


def shown(changes: list[Change], label: str, left: Original, right: Original) -> tuple[Difference, ...]:
    """Choose among the aligner's changes. Doubtful ones are listed only where they may explain the verdict."""
    if label == "paraphrase":
        changes = [change for change in changes if change.sure and change.kind != "roles"]
    elif any(_explains(change, label) for change in changes):
        changes = [change for change in changes if change.sure or change.kind in _ADDITIONS]
    return tuple(
        Difference(
            change.kind,
            cut(left.text, left.offsets, change.left_positions),
            cut(right.text, right.offsets, change.right_positions),
            change.left_positions,
            change.right_positions,
        )
        for change in sorted(changes, key=lambda change: KINDS.index(change.kind))
    )
