"""Pairs the sentences that both texts have word for word: first the unique ones, then their neighbours."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence


def _positions(keys: Sequence[str], taken: Iterable[int] = ()) -> dict[str, list[int]]:
    found, left_out = defaultdict(list), set(taken)
    for at, key in enumerate(keys):
        if at not in left_out:
            found[key].append(at)
    return found


def _nearest_in_order(few: list[int], many: list[int], expected: Sequence[int]) -> Iterator[tuple[int, int]]:
    chosen = -1
    for rank, at in enumerate(few):
        chosen += 1
        spare = len(many) - len(few) + rank
        while chosen < spare and abs(many[chosen + 1] - expected[at]) < abs(many[chosen] - expected[at]):
            chosen += 1
        yield at, many[chosen]


def _expected(partners: dict[int, int], count: int) -> list[int]:
    """Say where each sentence would be in the other text, going by the last paired one."""
    places = [-1]
    for at in range(count):
        places.append(partners.get(at, places[-1] + 1))
    return places[1:]


def identical_pairs(left: Sequence[str], right: Sequence[str]) -> dict[int, int]:
    """Map left positions to right ones. Of repeated sentences, those in the same surroundings pair up."""
    in_left, in_right = _positions(left), _positions(right)
    unique = [key for key, places in in_left.items() if len(places) == 1 == len(in_right.get(key, ()))]
    forward = {in_left[key][0]: in_right[key][0] for key in unique}
    backward = {other: at for at, other in forward.items()}
    for start in [*forward.items(), (-1, -1), (len(left), len(right))]:
        for step in (1, -1):
            at, other = start[0] + step, start[1] + step
            while 0 <= at < len(left) and 0 <= other < len(right) and left[at] == right[other]:
                if at in forward or other in backward:
                    break
                forward[at], backward[other] = other, at
                at, other = at + step, other + step
    in_left, in_right = _positions(left, forward), _positions(right, backward)
    to_right, to_left = _expected(forward, len(left)), _expected(backward, len(right))
    for key in in_left.keys() & in_right.keys():
        if len(in_left[key]) <= len(in_right[key]):
            forward.update(_nearest_in_order(in_left[key], in_right[key], to_right))
        else:
            forward.update((at, other) for other, at in _nearest_in_order(in_right[key], in_left[key], to_left))
    return forward
