"""Notices texts in a language that has the default's script, and that would be read as the default."""

import re
import warnings
from collections.abc import Iterable

from .._base.once import made_once
from .detection import likeliest_language
from .registry import default_language

_WORD = re.compile(r"[^\W\d_]+")
_INSIDE_A_NAME = re.compile(r"\b([A-Z]\w+)(?: [a-z]{1,3}){1,2} (?=[A-Z])")  # Vasco da Gama
_A_GLANCE = 60
_ENOUGH_CHARACTERS = 500
_WORDS_PER_SIGN = 8
_WORDS_PER_OWN = 4


@made_once
def _telltales() -> tuple[frozenset[str], frozenset[str]]:
    _, own, foreign = default_language().telltales_path.read_text(encoding="utf-8").splitlines()
    return frozenset(own.split()), frozenset(foreign.split())


def seems_foreign(text: str) -> bool:
    """Tell whether the common words of other languages outnumber the default's. Names count for neither."""
    if not text.isascii() and not likeliest_language([text]).is_default:
        return False
    own, foreign = _telltales()
    if len(own.intersection(text[:_A_GLANCE].split())) > 1:  # most texts
        return False
    start = text[:_ENOUGH_CHARACTERS]
    pieces = start.lower().split()
    if foreign.isdisjoint(pieces) or len(own.intersection(pieces)) * _WORDS_PER_OWN > len(pieces):
        return False
    words = _WORD.findall(_INSIDE_A_NAME.sub(r"\1 ", start))
    signs = foreign & {word.lower() for at, word in enumerate(words) if word.islower() or (at == 0 and word.istitle())}
    for_other, for_own = len(signs), len(own.intersection(_WORD.findall(start.lower())))
    is_sure = for_other > 1 or any(len(word) > 3 and word in signs for word in words[1:])
    return is_sure and for_other > for_own and for_other * _WORDS_PER_SIGN >= len(words)


class ForeignTexts:
    """Counts the pairs, rows or texts that seem foreign, for one warning or remark."""

    def __init__(self, is_wanted: bool, noun: str) -> None:
        self.count, self._first, self._is_wanted, self._noun = 0, "", is_wanted, noun

    def note(self, texts: Iterable[object]) -> None:
        if self._is_wanted:
            for text in texts:
                if isinstance(text, str) and seems_foreign(text):
                    self.count, self._first = self.count + 1, self._first or text
                    return

    def remarks(self) -> list[str]:
        if not self.count:
            return []
        counted = f"1 {self._noun} does" if self.count == 1 else f"{self.count:,} {self._noun}s do"
        name = default_language().name
        return [f"{counted} not seem to be {name}, such as {self._first[:40]!r}"]

    def warn(self, stacklevel: int = 1) -> None:
        for remark in self.remarks():
            advice = (
                f"it is read as {default_language().name}, so the verdict is unreliable (pass lang to silence this)"
            )
            warnings.warn(f"{remark}; {advice}", stacklevel=stacklevel + 1)
