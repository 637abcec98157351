"""Counts what a run found, in constant memory, for its closing message and its report."""

import heapq
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ..judging import LABELS
from ..languages import ForeignTexts
from ..paraphrase.judge import Judge
from ..report.results import BINS, EXPLAINED_PAIRS, Example, bin_of, results_page


def explained(judge: Judge, captioned: Sequence[tuple[str, Any]]) -> list[Example]:
    comparisons = judge.comparisons([pair for _, pair in captioned])
    return [
        Example(caption, comparison.to_dict())
        for (caption, _), comparison in zip(captioned, comparisons, strict=True)
        if not isinstance(comparison, ValueError)
    ]


def counted_noun(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


class Tally:
    def __init__(self, foreign: ForeignTexts) -> None:
        self.foreign = foreign
        self.rows = 0
        self.labels: Counter[str] = Counter()
        self.first_error = ""
        self._histogram = [0] * BINS
        self._least_certain: list[tuple[float, int, tuple[str, ...]]] = []

    @property
    def errors(self) -> int:
        return self.rows - self.labels.total()

    def add_error(self, message: str) -> None:
        self.rows += 1
        self.first_error = self.first_error or message

    def add(self, line: int, texts: tuple[str, ...], probability: float, label: str) -> None:
        self.rows += 1
        self.labels[label] += 1
        self.foreign.note(texts)
        self._histogram[bin_of(probability)] += 1
        keep = heapq.heappush if len(self._least_certain) < EXPLAINED_PAIRS else heapq.heappushpop
        keep(self._least_certain, (-abs(probability - 0.5), -line, texts))

    def __str__(self) -> str:
        counts = ", ".join(f"{self.labels[label]:,} {label}" for label in reversed(LABELS))
        first = f" (the first: {self.first_error})" if self.errors else ""
        return f"{counted_noun(self.rows, 'row')}: {counts}; {counted_noun(self.errors, 'error')}{first}"

    def page(self, title: str, judge: Judge) -> str:
        figures = {
            "rows": self.rows,
            **{label: self.labels[label] for label in reversed(LABELS)},
            "errors": self.errors,
        }
        pairs = [(f"Line {-line:,}", texts) for _, line, texts in sorted(self._least_certain, reverse=True)]
        return results_page(
            title, figures, {"pairs": self._histogram}, "The least certain pairs", explained(judge, pairs)
        )
