"""An index's way in from a table, and the hits of a table of queries."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from .._base.errors import Refusals
from .._base.files import naming
from .._base.parallel import counted
from ..search.index import Hit, Index, add_usable, search_results
from ..tables.columns import find_column, name_key
from ..tables.row_format import Extended, RowFormat, is_copied
from ..tables.rows import Row, Style, cell_text
from .mining_tables import Loaded
from .scoring import DECIMALS

ADDED_COLUMNS = {
    "rank": "int64",
    "hit_row": "int64",
    "hit_id": "string",
    "hit_text": "string",
    "similarity": "double",
    "probability": "double",
    "label": "string",
    "differences": "string",
    "error": "string",
}


def _column(loaded: Loaded, name: str | None) -> list[str] | None:
    if name is None:
        return None
    with naming(loaded.table.name):
        column = find_column(loaded.table.header, name)
    return [cell_text(row.cells[column]).strip() if column < len(row.cells) else "" for row in loaded.rows]


def _texts(loaded: Loaded) -> list[str]:
    return [text if isinstance(text, str) else "" for text in loaded.texts]


def _cause(loaded: Loaded, at: int, error: ValueError) -> ValueError:
    """Why a row could not be read says more than that it has no text."""
    return unread if isinstance(unread := loaded.texts[at], ValueError) else error


def fill(index: Index, loaded: Loaded, id_column: str | None, group_column: str | None, errors: str) -> None:
    """A row's id is that in a column named id, if no other is chosen, or else its number."""
    id_column = id_column or next((name for name in loaded.table.header if name_key(name) == "id"), None)
    ids = _column(loaded, id_column) or range(1, len(loaded.rows) + 1)
    refusals = Refusals(errors, "row", for_command=True)

    def refuse(at: int, error: ValueError) -> None:
        refusals.add(loaded.place(at), _cause(loaded, at, error))

    add_usable(index, _texts(loaded), ids, _column(loaded, group_column), refuse)
    refusals.warn(len(loaded.rows))


def _cells(rank: int, hit: Hit) -> tuple[Any, ...]:
    numbers = round(hit.similarity, DECIMALS), round(hit.probability, DECIMALS)
    differences = "; ".join(map(str, hit.differences))
    return rank, hit.position + 1, cell_text(hit.id), hit.text, *numbers, hit.label, differences, ""


class Searching:
    """One run of `treematch search`. `outcomes` counts the labels of the first hits, and the queries without one."""

    def __init__(self, queries: Loaded, style: Style, group_column: str | None) -> None:
        self._queries, self._style = queries, style
        self._groups: list[Any] = _column(queries, group_column) or [None] * len(queries.rows)
        table = queries.table
        self.format = RowFormat(
            style, table.header, ADDED_COLUMNS, table.style, {0: table.name} if is_copied(table, style) else {}
        )
        self.outcomes: Counter[str] = Counter()

    def rows(self, index: Index, count: int, workers: int, progress: bool) -> Iterator[Extended]:
        queries, written = self._queries, 0
        chunks = search_results(index, _texts(queries), count, self._groups, workers)
        results = (hits for chunk in counted(chunks, progress, len(queries.rows), "queries") for hits in chunk)
        for at, hits in enumerate(results):
            row, nothing = Row(0, queries.cells(at, self._style)), (None, None, "", "", None, None, "", "")
            if isinstance(hits, ValueError):
                outcome, added = "unusable", [(*nothing, str(_cause(queries, at, hits)))]
            elif not hits:
                outcome, added = "without a hit", [(*nothing, "")]
            else:
                outcome, added = hits[0].label, [_cells(rank, hit) for rank, hit in enumerate(hits, 1)]
            self.outcomes[outcome] += 1
            self.format.check_count(written := written + len(added))
            yield from ((row, cells) for cells in added)
