"""Checks the rows that are to be mined, and sorts their distinct texts by language."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._base.errors import attempt
from .._base.texts import is_missing
from ..execution import Runner
from ..judging import Embedder
from ..languages import Language, default_language
from ..paraphrase.judge import Judge
from .copies import Copies, Indices, Limits
from .distinct_texts import DistinctTexts, MixedTexts
from .links import Embeddings, Linker, Options
from .times import Clock, UnreadableTime


class Rows(NamedTuple):
    """Columns of equal length. Those from `split` on are the other collection, if there is one.

    A ValueError in place of a text is why its row could not be read.
    """

    texts: list[Any]
    sources: list[Any] | None
    times: list[Any] | None
    within: int
    split: int | None
    place: Callable[[int], str]
    within_has_unit: bool = True  # a bare number is in the unit of the times


class Pool(NamedTuple):
    """Texts that may pair only with each other."""

    copies: Copies
    linker: Linker
    texts: Indices  # the usable ones


def _limits(rows: Rows, errors: dict[int, ValueError]) -> Limits:
    times = np.zeros(len(rows.texts), np.int64)
    clock = Clock(any_unit=rows.within_has_unit)
    for at, value in enumerate(rows.times or ()):
        try:
            times[at] = clock.read(value)
        except UnreadableTime as error:  # the others will be alike, so skipping would not help
            raise ValueError(f"{rows.place(at)}: {error}") from None
        except ValueError as error:
            errors.setdefault(at, error)
    if rows.sources is None:
        return Limits(None, times, rows.within)
    sources = np.zeros(len(rows.texts), np.int64)
    numbers: dict[Hashable, int] = {}
    for at, source in enumerate(rows.sources):
        if not isinstance(source, Hashable):
            errors.setdefault(at, ValueError(f"a source must be a name or a number, got {type(source).__name__}"))
        elif is_missing(source) or source == "":
            errors.setdefault(at, ValueError("the source is blank"))
        else:
            sources[at] = numbers.setdefault(source, len(numbers))
    return Limits(sources, times, rows.within)


# A text, its language, and whether it is of the other collection. A named tuple would take longer to make.
_Distinct = tuple[str, Language, bool]


def _rows_by_text(
    rows: Rows, judge: Judge, across_languages: bool, errors: dict[int, ValueError]
) -> dict[Language, dict[_Distinct, list[int]]]:
    """Map each pool's language, and then each of its distinct texts, to its rows."""
    languages: defaultdict[Language, dict[_Distinct, list[int]]] = defaultdict(dict)
    known: dict[str, Language] = {}
    split = len(rows.texts) if rows.split is None else rows.split
    for at, value in enumerate(rows.texts):
        if isinstance(value, ValueError):
            errors[at] = value
            continue
        language = known.get(value) if isinstance(value, str) else None
        if language is None:
            found = attempt(judge.language, value)  # which also checks the text
            if isinstance(found, ValueError):
                errors[at] = found
                continue
            language = known[value] = found
        if at not in errors:
            pool = default_language() if across_languages and language.has_translation_model else language
            languages[pool].setdefault((str(value), language, at >= split), []).append(at)
    return languages


def _embeddings(embedder: Embedder, texts: Sequence[str], languages: Sequence[Language], home: Language) -> Embeddings:
    return Embeddings(embedder.mixed_vectors(texts, languages), embedder.calibration(home))


def prepare(
    rows: Rows, judge: Judge, run: Runner, remote: bool, options: Options, errors: dict[int, ValueError], strict: bool
) -> list[Pool]:
    """Add unusable rows to `errors`. If `strict`, stop as soon as there is one."""
    limits = _limits(rows, errors)
    pools = []
    for language, groups in _rows_by_text(rows, judge, options.across_languages, errors).items():
        if errors and strict:
            break
        texts, languages, are_other = zip(*groups, strict=True)
        distinct: DistinctTexts | MixedTexts
        if options.across_languages:
            distinct = MixedTexts(texts, languages, run, remote, options.progress)
        else:
            distinct = DistinctTexts(texts, language, run, remote, options.progress)
        members = list(groups.values())
        errors.update({row: error for text, error in distinct.errors.items() for row in members[text]})
        owners = np.repeat(np.arange(len(members)), [len(group) for group in members])
        copies = Copies(np.array([row for group in members for row in group]), owners, len(members), limits)
        usable = np.delete(np.arange(len(members)), list(distinct.errors))
        other = np.array(are_other)[usable]
        queries, targets = (usable, usable) if rows.split is None else (usable[~other], usable[other])
        embeddings = _embeddings(options.embedder, texts, languages, language) if options.embedder else None
        linker = Linker(distinct, embeddings, copies, queries, targets, options, options.screen(judge.has_vetoes))
        pools.append(Pool(copies, linker, usable))
    return pools
