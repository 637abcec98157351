from collections.abc import Iterable

from ..analysis.batch import Offsets

def spans_of(
    text: str, offsets: Offsets, choices: Iterable[tuple[int, ...]], across_hyphens: bool
) -> list[tuple[tuple[tuple[int, int], ...], str]]: ...
