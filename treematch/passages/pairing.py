"""Which sentences of two texts answer to each other."""

from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import product
from math import sqrt

from .bags import Bag, bags_of, cosine, summed
from .candidates import candidates
from .groups import MOST_IN_GROUP, Group, one, unpaired
from .identical import identical_pairs
from .terms import Reading

_LEAST_SCORE = 0.5  # a pair's cosine, with what its place adds
_IN_PLACE = 0.15  # for each of the two ends at which a pair's neighbours are paired with each other
_FADING = 0.75  # of that, for each unpaired sentence in between
_REACH = 4  # sentences
_GAIN_FROM_A_GROUP = 0.22  # in cosine, for two groups to become one; any gain takes in an unpaired sentence
_CANDIDATES = 2

_START, _END = Group(one(-1), one(-1)), Group(one(-2), one(-2))


class _Pairing:
    """Takes the best pair first. Each pair makes those beside it likelier."""

    def __init__(self, sides: tuple[Reading, Reading], settled: Sequence[Group], loose: Sequence[list[int]]) -> None:
        self._owners = [{-1: _START, len(side): _END} for side in sides]
        self._settled = settled
        for group in settled:
            self._claim(group)
        self._loose, self._terms = loose, [side.terms(own) for side, own in zip(sides, loose, strict=True)]
        bags = iter(bags_of([*self._terms[0], *self._terms[1]], not sides[0].crosses))
        self._bags = [{at: next(bags) for at in own} for own in loose]
        self._lengths = [{at: sqrt(bag.dot(bag)) or 1 for at, bag in own.items()} for own in self._bags]
        self._cosines: dict[tuple[int, int], float] = {}
        self._queue: list[tuple[float, int, int]] = []
        self._ends = [_START, Group(one(len(sides[0])), one(len(sides[1])))]

    def _claim(self, group: Group) -> None:
        for owners, run in zip(self._owners, group, strict=True):
            owners.update(dict.fromkeys(run, group))

    def _is_free(self, side: int, at: int) -> bool:
        return at in self._bags[side] and at not in self._owners[side]

    def _next_owner(self, side: int, at: int, step: int) -> tuple[Group | None, int]:
        for skipped in range(_REACH):
            if owner := self._owners[side].get(at + step * (skipped + 1)):
                return owner, skipped
        return None, _REACH

    def _offer(self, left: int, right: int) -> None:
        if (left, right) not in self._cosines:
            shared = self._bags[0][left].dot(self._bags[1][right])
            self._cosines[left, right] = shared / (self._lengths[0][left] * self._lengths[1][right])
        score = self._cosines[left, right]
        for step in (1, -1) if score + 2 * _IN_PLACE >= _LEAST_SCORE else ():
            (ours, skipped), (theirs, also_skipped) = self._next_owner(0, left, step), self._next_owner(1, right, step)
            if ours and ours == theirs:
                score += _IN_PLACE * _FADING ** (skipped + also_skipped)
        if score >= _LEAST_SCORE:
            heappush(self._queue, (-score, left, right))

    def _free_beside(self, side: int, run: range, step: int) -> Iterator[int]:
        edge = run[-1] if step > 0 else run[0]
        for at in range(edge + step, edge + step * (_REACH + 1), step):
            if not self._is_free(side, at):
                return
            yield at

    def _offer_beside(self, group: Group) -> None:
        for step in (1, -1):
            if lefts := list(self._free_beside(0, group.left, step)):
                for left, right in product(lefts, self._free_beside(1, group.right, step)):
                    self._offer(left, right)

    def _pairs(self) -> Iterator[Group]:
        lefts, rights = self._loose
        for right, found in zip(rights, candidates(self._terms[1], self._terms[0], _CANDIDATES), strict=True):
            for at in found:
                self._offer(lefts[at], right)
        for left, found in zip(lefts, candidates(self._terms[0], self._terms[1], _CANDIDATES), strict=True):
            for at in found:
                if (left, rights[at]) not in self._cosines:
                    self._offer(left, rights[at])
        for group in (*self._ends, *self._settled):
            self._offer_beside(group)
        while self._queue:
            _, left, right = heappop(self._queue)
            if self._is_free(0, left) and self._is_free(1, right):
                self._claim(group := Group(one(left), one(right)))
                self._offer_beside(group)
                yield group

    def _bag(self, side: int, run: range) -> Bag:
        return self._bags[side][run[0]] if len(run) == 1 else summed(self._bags[side][at] for at in run)

    def _cosine(self, group: Group) -> float:
        return cosine(self._bag(0, group.left), self._bag(1, group.right))

    def _wider(self, group: Group) -> Iterator[tuple[Group, Group | None]]:
        """Yield the group with one more unpaired sentence, or with the next group, which is then named."""
        for side, run in enumerate(group):
            for at in (run.start - 1, run.stop):
                if self._is_free(side, at):
                    longer = range(min(at, run.start), max(at + 1, run.stop))
                    yield (Group(group.left, longer) if side else Group(longer, group.right)), None
        following = self._owners[0].get(group.left.stop)
        if following and group.left.stop in self._bags[0] and following.right.start == group.right.stop:
            runs = (range(own.start, next_run.stop) for own, next_run in zip(group, following, strict=True))
            yield Group(*runs), following

    def _grown(self, group: Group) -> Group:
        """Find a sentence that was split, or two that traded a clause."""
        while options := [found for found in self._wider(group) if max(map(len, found[0])) <= MOST_IN_GROUP]:
            own = self._cosine(group)
            bars = [(own + self._cosine(other)) / 2 + _GAIN_FROM_A_GROUP if other else own for _, other in options]
            gains = [
                self._cosine(wider) - bar if bar < 1 else -1 for (wider, _), bar in zip(options, bars, strict=True)
            ]
            if max(gains) <= 0:
                break
            self._claim(group := options[gains.index(max(gains))][0])
        return group

    def groups(self) -> list[Group]:
        pairs = list(self._pairs())
        grown = [self._grown(group) for group in pairs if self._owners[0][group.left.start] == group]
        return [group for group in grown if self._owners[0][group.left.start] == group]


def _settled(left: Reading, right: Reading) -> tuple[list[Group], list[list[int]]]:
    """Return the identical sentences' groups, and the other sentences of each side."""
    groups = [
        Group(one(at), one(other)) for at, other in identical_pairs(left.sentences.keys, right.sentences.keys).items()
    ]
    return groups, [unpaired(groups, 0, len(left)), unpaired(groups, 1, len(right))]


def _either_way(pair: Callable[[Reading, Reading], list[Group]], left: Reading, right: Reading) -> list[Group]:
    """Break ties alike, whichever text comes first."""
    is_swapped = left.sentences.keys > right.sentences.keys
    groups = [group.mirrored() for group in pair(right, left)] if is_swapped else pair(left, right)
    return sorted(groups, key=lambda group: group.right.start)


def _paired(left: Reading, right: Reading) -> list[Group]:
    settled, loose = _settled(left, right)
    return settled + (_Pairing((left, right), settled, loose).groups() if all(loose) else [])


def paired(left: Reading, right: Reading) -> list[Group]:
    """Return the groups that have both sides. Sentences that have too little in common stay out."""
    return _either_way(_paired, left, right)


def _as_one_group(loose: Sequence[list[int]]) -> list[Group]:
    """One sentence against a few neighbours needs no choice."""
    are_runs = all(own and own[-1] - own[0] < len(own) <= MOST_IN_GROUP for own in loose)
    if not are_runs or min(map(len, loose)) > 1:
        return []
    return [Group(*(range(own[0], own[-1] + 1) for own in loose))]


def _in_one_gap(groups: Sequence[Group], loose: Sequence[list[int]]) -> Iterator[Group]:
    """Pair the sentences that stand in each other's place, however unlike they are."""
    free = [set(own) - {at for group in groups for at in group[side]} for side, own in enumerate(loose)]
    for before in (_START, *groups):
        runs = []
        for run, own in zip(before, free, strict=True):
            runs.append(range(run.stop, next(at for at in range(run.stop, run.stop + len(own) + 1) if at not in own)))
        if all(0 < len(run) <= MOST_IN_GROUP for run in runs):
            yield Group(*runs)


def _paired_closely(left: Reading, right: Reading) -> list[Group]:
    groups, loose = _settled(left, right)
    greetings = left.greetings(loose[0]), right.greetings(loose[1])
    loose = [[at for at in own if at not in aside] for own, aside in zip(loose, greetings, strict=True)]
    if all(loose):
        groups += _as_one_group(loose) or _Pairing((left, right), groups, loose).groups()
        groups += list(_in_one_gap(groups, loose))
    return groups


def paired_closely(left: Reading, right: Reading) -> list[Group]:
    """For texts that are meant to say the same: greetings stay out, and what replaces a sentence is paired with it."""
    return _either_way(_paired_closely, left, right)


def read_for_pairing(left: Reading, right: Reading) -> Iterator[tuple[Reading, list[int]]]:
    """Yield each text with the sentences that `paired_closely` is going to parse."""
    loose = _settled(left, right)[1]
    has_choices = all(loose) and not _as_one_group(loose)
    for reading, own in zip((left, right), loose, strict=True):
        yield reading, own if has_choices else reading.may_greet(own)
