"""Sentences that answer to each other, and their order."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

MOST_IN_GROUP = 3  # sentences a side
NONE = range(0)


class Group(NamedTuple):
    """Neighbouring sentences of each text, by position. One side may be empty."""

    left: range
    right: range

    def mirrored(self) -> "Group":
        return Group(self.right, self.left)


def one(position: int) -> range:
    return range(position, position + 1)


def unpaired(groups: Sequence[Group], side: int, count: int) -> list[int]:
    taken = {at for group in groups for at in group[side]}
    return [at for at in range(count) if at not in taken]


def moved_groups(groups: Sequence[Group]) -> set[Group]:
    """Return the fewest groups without which both texts have the same order."""
    ordered = sorted(groups, key=lambda group: group.right.start)
    ends: list[int] = []  # the least left position at which a rising run of each length can end
    lengths = []
    for group in ordered:
        lengths.append(bisect_left(ends, group.left.start))
        ends[lengths[-1] : lengths[-1] + 1] = [group.left.start]
    moved, wanted = set(), len(ends) - 1
    for group, length in zip(reversed(ordered), reversed(lengths), strict=True):
        if length == wanted:
            wanted -= 1
        else:
            moved.add(group)
    return moved


def reading_order(groups: Sequence[Group], moved: set[Group], counts: tuple[int, int]) -> list[Group]:
    """Add the unpaired sentences, and follow the right text. What only the left has comes after what it followed."""
    places = {group: (group.right.start, -1) for group in groups}
    places |= {Group(NONE, one(at)): (at, -1) for at in unpaired(groups, 1, counts[1])}
    staying = sorted((group.left.start, group.right.start) for group in groups if group not in moved)
    for at in unpaired(groups, 0, counts[0]):
        before = bisect_left(staying, (at, 0))
        places[Group(one(at), NONE)] = staying[before - 1][1] if before else -1, at
    return sorted(places, key=places.__getitem__)
