"""Streams a file of pairs through a judge."""

import hashlib
import os
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from .._base.errors import attempt
from .._base.parallel import counted
from .._base.texts import text_chunks
from ..execution import Runner
from ..languages import fingerprints
from ..paraphrase import fitted
from ..paraphrase.judge import Judge
from ..tables import parquet
from ..tables.opening import Source
from ..tables.row_format import RowFormat, output_style
from ..tables.rows import Row, Table
from ..tables.writing import print_bytes
from .journal import Journal
from .summaries import Tally

ADDED_COLUMNS = {"probability": "double", "label": "string", "differences": "string", "error": "string"}
DECIMALS = 6


class Score(NamedTuple):
    probability: float | None
    label: str
    differences: str
    error: str
    measured: float | None = None  # by the judge's measure


class Scored(NamedTuple):
    row: Row
    texts: tuple[str, ...]
    score: Score


def _failure(error: ValueError) -> Score:
    return Score(None, "", "", str(error))


def _scores(judge: Judge, pairs: list[Any]) -> list[Score]:
    return [
        _failure(verdict)
        if isinstance(verdict, ValueError)
        else Score(verdict.probability, verdict.label, "; ".join(map(str, verdict.differences)), "", verdict.measured)
        for verdict in judge.verdicts(pairs)
    ]


def scored_chunks(table: Table, rows: Iterable[Row], run: Runner) -> Iterator[list[Scored]]:
    waiting: deque[list[tuple[Row, Any]]] = deque()  # only texts travel to the workers

    def characters(item: tuple[Row, Any]) -> int:
        return sum(len(cell) for cell in item[0].cells if isinstance(cell, str)) // 2

    def pairs() -> Iterator[list[Any]]:
        for chunk in text_chunks(((row, attempt(table.texts, row)) for row in rows), characters):
            waiting.append(chunk)
            yield [texts for _, texts in chunk if not isinstance(texts, ValueError)]

    for scores in map(iter, run(_scores, pairs())):
        yield [
            Scored(row, (), _failure(texts)) if isinstance(texts, ValueError) else Scored(row, texts, next(scores))
            for row, texts in waiting.popleft()
        ]


def _blocks(path: str) -> Iterator[bytes]:
    with open(path, "rb") as file:
        yield from iter(lambda: file.read(1 << 20), b"")


def _checksum(path: str) -> str | None:
    if path == "-" or not os.path.isfile(path):
        return None
    digest = hashlib.sha256()
    for block in _blocks(path):
        digest.update(block)
    return digest.hexdigest()


def _fingerprint(model: str | None, embedder: str | None) -> str:
    checksums = fingerprints()
    if model is not None:
        checksums["model"] = fitted.fingerprint(model)
    if embedder is not None:
        checksums["embedder"] = embedder
    return " ".join(f"{name}:{value}" for name, value in checksums.items())


def _expected_rows(source: Source, table: Table) -> int | None:
    """Estimate for the progress bar, where that is cheap."""
    if table.style.format == "parquet":
        return parquet.row_count(source.path)
    if not (os.path.isfile(source.path) and source.path.lower().endswith((".csv", ".tsv", ".jsonl", ".txt"))):
        return None
    return sum(block.count(b"\n") for block in _blocks(source.path)) - (table.sample[0].line - 1 if table.sample else 0)


class Scoring:
    """One run of `treematch score`."""

    def __init__(
        self, source: Source, table: Table, output: str | None, bom: bool, progress: bool, judge: Judge
    ) -> None:
        self.tally = Tally(judge.foreign_texts("row"))
        self._other_measures = [] if judge.measure == "paraphrase" else [judge.measure]
        self._source, self._table, self._output, self._progress = source, table, output, progress
        added = dict.fromkeys(self._other_measures, "double") | ADDED_COLUMNS
        self._format = RowFormat.extending(table, output_style(table.style, output, bom), added)

    def _cells(self, score: Score) -> tuple[Any, ...]:
        numbers = (score.measured, score.probability) if self._other_measures else (score.probability,)
        return *(number and round(number, DECIMALS) for number in numbers), score.label, score.differences, score.error

    def _count(self, row: Row, probability: float | None, outcome: str) -> None:
        if probability is None:
            self.tally.add_error(f"{self._table.place(row.line)}: {outcome}")
        else:
            self.tally.add(row.line, self._table.texts(row), probability, outcome)

    def _encoded(self, run: Runner) -> Iterator[tuple[bytes, list[Any]]]:
        """Yield the bytes of the rows that are left, with what `_count` needs to know of them."""
        total = _expected_rows(self._source, self._table) if self._progress else None
        left = None if total is None else total - self.tally.rows
        for chunk in counted(scored_chunks(self._table, self._table.rows, run), self._progress, left, "rows"):
            results = [(score.probability, score.error or score.label) for _, _, score in chunk]
            for scored, result in zip(chunk, results, strict=True):
                self._count(scored.row, *result)
            self._format.check_count(self.tally.rows)
            yield self._format.rows((row, self._cells(score)) for row, _, score in chunk), results

    def print(self, run: Runner) -> None:
        print_bytes(self._format.start())
        for data, _ in self._encoded(run):
            print_bytes(data)

    def save(self, run: Runner, model: str | None, embedder: str | None, lang: str | None, resume: bool) -> None:
        assert self._output is not None
        table, source = self._table, self._source
        reading = [source.header, source.encoding, source.sheet]
        if source.line_breaks is False:  # only then do the rows differ; a run that was stopped earlier lacks the option
            reading.append("one line a row")
        given = {
            "input": _checksum(self._source.path),
            "model": _fingerprint(model, embedder),
            "options": [lang, table.header, table.text_columns, self._format.style, *reading, *self._other_measures],
        }
        if resume and given["input"] is None:
            raise ValueError(f"--resume needs an input that can be read again, and {table.name} is a stream")
        with Journal(self._output, given) as journal:
            if not (resume and self._replay(journal)):
                journal.start()
                journal.append(self._format.start(), [])
            try:
                for data, results in self._encoded(run):
                    journal.append(data, results)
            except ValueError:
                journal.discard()  # the input or the options must change, and then it could not be resumed
                raise
            journal.finish(self._format)

    def _replay(self, journal: Journal) -> bool:
        """Pass over the rows that an earlier run finished, and tell whether there was one."""
        begun = False
        for results in journal.resume():
            begun = True
            for row, result in zip(islice(self._table.rows, len(results)), results, strict=True):
                self._count(row, *result)
        if not begun:
            warnings.warn(f"no unfinished run of {self._output} was found; starting from the first row", stacklevel=1)
        return begun
