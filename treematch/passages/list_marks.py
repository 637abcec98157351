"""The bullets and numbers that open list items and clauses."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ..languages import Language


class ListMark(NamedTuple):
    length: int  # from the start of the line, with the space after it
    style: str  # equal for the items of one list
    place: tuple[int, ...]  # 3.2 is (3, 2), and a bullet has none
    is_sure: bool  # "1.5" may be an amount, and "A." an initial

    def follows(self, other: "ListMark") -> bool:
        if self.style != other.style or self.place[:-1] != other.place[:-1]:
            return False
        return not self.place or self.place[-1] == other.place[-1] + 1


@cache
def _pattern(language: Language) -> re.Pattern[str]:
    clause = "|".join([*map(re.escape, language.grammar.clause_words), "§"])
    return re.compile(
        rf"""\s*(?:
            (?P<bullet>[-*+•·‣◦▪●○■–—]|\#{{1,6}})
          | (?P<word>(?:{clause})\s*)?(?P<opening>\()?(?P<label>\d{{1,3}}(?:\.\d{{1,3}})*|[^\W\d_]|[ivx]{{2,5}})
            (?P<closing>[.)]|(?(word)\s*[-–—:]|))
        )\s+(?=\S)""",
        re.VERBOSE | re.IGNORECASE,
    )


def _mark(line: str, pattern: re.Pattern[str]) -> ListMark | None:
    if not (found := pattern.match(line)):
        return None
    if found["bullet"]:
        return ListMark(found.end(), found["bullet"], (), True)
    label, closing = found["label"], found["closing"]
    if found["opening"] and closing != ")":
        return None
    if not closing and ("." not in label or line[found.end()].islower()):
        return None
    if label[0].isdigit():
        return ListMark(found.end(), f"1{closing}", tuple(map(int, label.split("."))), bool(closing))
    if len(label) > 1:
        return ListMark(found.end(), f"ii{closing}", (), True)
    return ListMark(found.end(), f"a{closing}", (ord(label),), closing == ")")


def starts_like_a_list(line: str, language: Language) -> bool:
    return _mark(line, _pattern(language)) is not None


def list_marks(lines: Sequence[str], language: Language) -> list[ListMark | None]:
    """Return each line's mark. A doubtful one counts if it, or most of its style, have a neighbour or a parent."""
    pattern = _pattern(language)
    marks = [_mark(line, pattern) for line in lines]
    places = {mark.place for mark in marks if mark}

    def is_in_a_list(mark: ListMark) -> bool:
        *above, last = mark.place
        return (*above, last - 1) in places or (*above, last + 1) in places or (last == 1 and tuple(above) in places)

    doubtful = [mark for mark in marks if mark and not mark.is_sure]
    votes: Counter[str] = Counter()
    for mark in doubtful:
        votes[mark.style] += 1 if is_in_a_list(mark) else -1
    return [mark if mark and (mark.is_sure or votes[mark.style] > 0 or is_in_a_list(mark)) else None for mark in marks]
