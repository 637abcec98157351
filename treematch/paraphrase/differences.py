"""Where two texts differ."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

import numpy as np

from ..alignment import Change
from ..analysis import KINDS
from ..analysis.batch import Offsets, Original
from ..judging.learned import TELLING_LOSS
from ..passages import BETWEEN_TEXTS, Span
from ._spans import spans_of

Spans = tuple[tuple[int, int], ...]

_ADDITIONS = ("removed", "added")
_GRADED = ("replaced", *_ADDITIONS)  # the kinds that no rule has named
_SHARE_OF_WORST = 0.5  # of the loss; where no change has a telling loss, these count


class _Fields(NamedTuple):
    kind: str
    left_text: str
    right_text: str
    left_positions: tuple[int, ...]
    right_positions: tuple[int, ...]


class Difference(_Fields):
    """`added` words are only in the second text, and `removed` ones only in the first.

    Beside its five items, it has the start and end of each run of its words in the two texts, and tells whether it is
    `sure`: read by rule, and enough for the bundled models to reject the pair.
    """

    left_spans: Spans = ()
    right_spans: Spans = ()
    sure: bool = False

    def __str__(self) -> str:
        if self.kind in _ADDITIONS:
            return f"{self.kind}: {self.left_text or self.right_text}"
        return f"{self.kind}: {self.left_text or '∅'} → {self.right_text or '∅'}"

    def to_dict(self) -> dict[str, Any]:
        items = {name: value if isinstance(value, str) else list(value) for name, value in self._asdict().items()}
        spans = {"left_spans": list(map(list, self.left_spans)), "right_spans": list(map(list, self.right_spans))}
        return items | spans | {"sure": self.sure}


def cut(text: str, offsets: Offsets, positions: Sequence[int]) -> str:
    """Return the words at rising `positions` as the text has them, with an ellipsis between runs."""
    return spans_of(text, np.asarray(offsets, np.int32), [tuple(positions)], False)[0][1]  # older pickles have lists


def _differences(changes: list[Change], left: Original, right: Original) -> tuple[Difference, ...]:
    lefts = spans_of(*left, [change.left_positions for change in changes], True)
    rights = spans_of(*right, [change.right_positions for change in changes], True)
    found = []
    for change, (left_spans, left_text), (right_spans, right_text) in zip(changes, lefts, rights, strict=True):
        difference = Difference(change.kind, left_text, right_text, change.left_positions, change.right_positions)
        difference.left_spans, difference.right_spans, difference.sure = left_spans, right_spans, change.sure
        found.append(difference)
    return tuple(found)


def on_other_words(difference: Difference, offsets: tuple[Offsets, Offsets]) -> Difference:
    """Count a difference's positions in another cut of its texts."""

    def overlapping(words: Offsets, spans: Spans) -> tuple[int, ...]:
        numbered = enumerate(words.tolist())
        return tuple(at for at, word in numbered if any(word[0] < end and start < word[1] for start, end in spans))

    moved = Difference(*difference[:3], *map(overlapping, offsets, (difference.left_spans, difference.right_spans)))
    vars(moved).update(vars(difference))
    return moved


def with_spans(difference: Difference, left: Iterable[Span], right: Iterable[Span]) -> Difference:
    moved = Difference(*difference)
    moved.left_spans, moved.right_spans, moved.sure = tuple(left), tuple(right), difference.sure
    return moved


def placed(difference: Difference, left: Sequence[Span], right: Sequence[Span]) -> Difference:
    """Count a difference's spans in two longer texts. Its own were these stretches of them, joined by BETWEEN_TEXTS."""

    def within(stretches: Sequence[Span], spans: Spans) -> Iterator[Span]:
        offset = 0
        for first, last in stretches:
            clipped = ((max(start + first - offset, first), min(end + first - offset, last)) for start, end in spans)
            yield from ((start, end) for start, end in clipped if start < end)
            offset += last - first + len(BETWEEN_TEXTS)

    return with_spans(difference, within(left, difference.left_spans), within(right, difference.right_spans))


def whole_difference(texts: tuple[str, str], left: Span | None, right: Span | None) -> Difference:
    """Return a difference of these stretches, which has no positions yet."""
    spans = [(span,) if span else () for span in (left, right)]
    kind = "replaced" if left and right else "removed" if left else "added"
    stretches = [text[slice(*span)] if span else "" for text, span in zip(texts, (left, right), strict=True)]
    difference = Difference(kind, stretches[0], stretches[1], (), ())
    difference.left_spans, difference.right_spans = spans
    return difference


def _unequal_words(left: Original, right: Original) -> Change:
    """The last resort, where only small words or their order can have lost a pair."""
    words = [[side.text[start:end].casefold() for start, end in side.offsets.tolist()] for side in (left, right)]
    edits = [edit for edit in SequenceMatcher(None, words[0], words[1]).get_opcodes() if edit[0] != "equal"]
    # The words may be equal where two given parses are not.
    edits = edits or [("replace", 0, len(left.offsets), 0, len(right.offsets))]
    ours = tuple(at for _, start, end, _, _ in edits for at in range(start, end))
    theirs = tuple(at for _, _, _, start, end in edits for at in range(start, end))
    return Change("replaced" if ours and theirs else "removed" if ours else "added", False, False, ours, theirs)


def _explains(change: Change, label: str) -> bool:
    return change.likely and (change.kind not in _ADDITIONS or label == "partial")


def shown(
    changes: list[Change], label: str, left: Original, right: Original, must_agree: bool
) -> tuple[Difference, ...]:
    """Choose among the aligner's changes. Doubtful ones are listed only where they may explain the verdict.

    `must_agree` is for a model whose verdict a sure change decides: then a paraphrase has none, and any other has one.
    """
    if label == "paraphrase":
        changes = [] if must_agree else [change for change in changes if change.likely and change.kind != "roles"]
    elif any(_explains(change, label) for change in changes):
        changes = [change for change in changes if change.likely or change.kind in _ADDITIONS]
    elif must_agree and not changes:
        changes = [_unequal_words(left, right)]
    ordered = sorted(changes, key=lambda change: (not change.sure, KINDS.index(change.kind)))
    return _differences(ordered, left, right)


def shown_by_loss(changes: list[Change], label: str, left: Original, right: Original) -> tuple[Difference, ...]:
    """List what a rule has named and what the judge holds against the pair: sure changes first, then the costliest."""
    if label == "paraphrase":
        return ()
    changes = changes or [_unequal_words(left, right)]
    least = TELLING_LOSS
    if any(change.sure for change in changes):  # then the loss of a stray small word means little
        changes = [change for change in changes if change.likely or change.kind not in _ADDITIONS]
    else:
        least = min(least, _SHARE_OF_WORST * max(change.loss for change in changes))
    kept = [one for one in changes if one.sure or one.loss >= least or (one.likely and one.kind not in _GRADED)]
    kept.sort(key=lambda change: (not change.sure, 0 if change.sure else -change.loss, KINDS.index(change.kind)))
    return _differences(kept, left, right)
