"""Mining's way in from tables, and out to one."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._base.errors import attempt
from .._base.files import naming
from ..judging import LABELS
from ..paraphrase.judge import Judge
from ..report.clusters import Cluster, Member, clusters_page
from ..report.results import BINS, EXPLAINED_PAIRS, results_page
from ..search.collection import Rows
from ..search.copies import Indices
from ..search.times import UnreadableTime, parse_time
from ..tables.columns import find_column
from ..tables.json_lines import warn_of_late_keys
from ..tables.opening import Source, open_table
from ..tables.row_format import Extended, RowFormat, fitted_cells, is_copied
from ..tables.rows import Row, Style, Table, cell_text, is_empty, is_error_value
from .scoring import DECIMALS
from .summaries import explained

# Milliseconds, microseconds or nanoseconds since 1970. No date is written with that many digits.
_FINE_EPOCH = re.compile(r"(?:\d{13}|\d{16}|\d{19})(?:\.0*)?")


class Columns(NamedTuple):
    source: str | None
    time: str | None
    time_format: str | None


NO_COLUMNS = Columns(None, None, None)


def _time(cell: Any, time_format: str | None) -> Any:
    if is_empty(cell) or is_error_value(cell):
        return None
    if isinstance(cell, datetime.date):
        return cell
    text = cell_text(cell).strip()
    try:
        if time_format is None:
            return float(text) if _FINE_EPOCH.fullmatch(text) else parse_time(text)
        return float(text) if time_format == "unix" else datetime.datetime.strptime(text, time_format)
    except UnreadableTime as error:
        raise ValueError(f"{error}; say how to read it with --time-format, such as '%d/%m/%Y %H:%M' or unix") from None
    except (ValueError, re.error):
        raise ValueError(f"the time {text[:40]!r} does not fit --time-format {time_format!r}") from None


def _source(cell: Any) -> str:
    return "" if is_error_value(cell) else cell_text(cell).strip().casefold()


class Loaded:
    """A whole table in memory. A row that cannot be read has its ValueError for a text."""

    def __init__(self, file: Source, columns: Columns) -> None:
        with open_table(file) as table:
            with naming(table.name):
                source, time = (None if name is None else find_column(table.header, name) for name in columns[:2])
            self.table: Table = table
            self.rows = list(table.rows)
        self.texts = [attempt(lambda row: table.texts(row)[0], row) for row in self.rows]
        self.sources = [] if source is None else [_source(row.cells[source]) for row in self.rows]
        self.times = [] if time is None else [self._time(at, time, columns.time_format) for at in range(len(self.rows))]

    def _time(self, at: int, column: int, time_format: str | None) -> Any:
        if isinstance(text := self.texts[at], ValueError) or is_empty(text):
            return None
        try:
            return _time(self.rows[at].cells[column], time_format)
        except ValueError as error:
            raise ValueError(f"{self.place(at)}: {error}") from None

    def place(self, at: int) -> str:
        return self.table.place(self.rows[at].line)

    def cells(self, at: int, style: Style) -> list[Any]:
        """Return what a row adds to a result in that style."""
        if is_copied(self.table, style):
            return [at + 1]
        if (record := self.rows[at].record) is not None:
            warn_of_late_keys(record, self.table.header)
        return fitted_cells(self.rows[at], len(self.table.header), self.table.style)


def rows_of(tables: Sequence[Loaded], columns: Columns, within: int) -> Rows:
    first, last, count = tables[0], tables[-1], len(tables[0].rows)
    return Rows(
        [text for table in tables for text in table.texts],
        None if columns.source is None else [source for table in tables for source in table.sources],
        None if columns.time is None else [time for table in tables for time in table.times],
        within,
        count if len(tables) == 2 else None,
        lambda at: first.place(at) if at < count else last.place(at - count),
    )


def pair_table(
    left: Loaded, right: Loaded, pairs: NDArray[Any], labels: NDArray[np.int8], style: Style
) -> tuple[RowFormat, Iterator[Extended]]:
    header, copied, position = [], {}, 0
    for side, loaded in enumerate((left, right), 1):
        names = [name.strip() for name in loaded.table.header]
        number = "row"
        while number in map(str.casefold, names):
            number = f"input_{number}"
        header += [f"{name}_{side}" for name in (number, *names)]
        if is_copied(loaded.table, style):
            copied[position + 1] = loaded.table.name
        position += 2 if is_copied(loaded.table, style) else 1 + len(names)
    # Texts of two files may meet here, and quoting is the one style that suits both.
    style = style._replace(header=True, bare_quotes=style.bare_quotes and right.table.style.bare_quotes)

    def rows() -> Iterator[Extended]:
        for pair, label in zip(pairs, labels, strict=True):
            i, j, *numbers = pair.item()
            cells = [i + 1, *left.cells(i, style), j + 1, *right.cells(j, style)]
            yield Row(0, cells), (*(round(number, DECIMALS) for number in numbers), LABELS[label])

    added = dict.fromkeys((pairs.dtype.names or ())[2:], "double") | {"label": "string"}
    return RowFormat(style, header, added, style, copied), rows()


def cluster_table(loaded: Loaded, groups: Indices, style: Style) -> tuple[RowFormat, Iterator[Extended]]:
    sizes = np.bincount(groups[groups >= 0]).tolist()
    added = ((group + 1, sizes[group]) if group >= 0 else (None, None) for group in groups.tolist())
    row_format = RowFormat.extending(loaded.table, style, {"cluster": "int64", "cluster_size": "int64"})
    return row_format, zip(loaded.rows, added, strict=True)


def mining_page(
    left: Loaded, right: Loaded, pairs: NDArray[Any], field: str, figures: dict[str, int], judge: Judge
) -> str:
    """`pairs` are best first, by `field`."""
    bins = np.minimum(pairs[field] * BINS, BINS - 1).astype(np.int64)
    weakest = [
        (f"Rows {i + 1:,} and {j + 1:,}, with a {field} of {value:.3f}", (left.texts[i], right.texts[j]))
        for i, j, value in pairs[::-1][:EXPLAINED_PAIRS][["i", "j", field]].tolist()
    ]
    names = left.table.title if left is right else f"{left.table.title} against {right.table.title}"
    histograms = {"pairs": np.bincount(bins, minlength=BINS).tolist()}
    examples = explained(judge, weakest)
    return results_page(f"Mining {names}", figures, histograms, "The weakest pairs", examples, axis=field)


def cluster_page(
    loaded: Loaded, groups: Indices, strengths: NDArray[np.float64], field: str, figures: dict[str, int]
) -> str:
    members: defaultdict[int, list[Member]] = defaultdict(list)
    for row in np.argsort(-strengths, kind="stable").tolist():
        if (group := groups.item(row)) not in (row, -1):
            members[group].append(Member(row + 1, str(loaded.texts[row]), strengths.item(row)))
    clusters = [Cluster(group + 1, str(loaded.texts[group]), own) for group, own in sorted(members.items())]
    return clusters_page(f"Clusters of {loaded.table.title}", figures, clusters, field)
