"""treematch search"""

import sys
from typing import Any

import click

from cwembed.storage import is_saved

from .._base.files import check_outputs
from ..jobs.mining_tables import NO_COLUMNS, Loaded
from ..jobs.searching import Searching
from ..search import Index
from ..tables.columns import Wanted
from ..tables.formats import output_format
from ..tables.opening import Source
from ..tables.row_format import output_style
from ..tables.writing import write_rows
from . import _collections, _tables, options


@click.command()
@_tables.source(texts=1, metavar="COLLECTION")
@click.argument("queries")
@click.option("-k", "count", default=1, show_default=True, type=click.IntRange(min=1), help="Hits for each query.")
@click.option("--query-column", metavar="COLUMN", help="The text column of QUERIES.")
@_tables.output
@_tables.bom
@_collections.building
@options.workers
def command(
    file: Source,
    queries: str,
    count: int,
    query_column: str | None,
    output: str | None,
    bom: bool,
    workers: int,
    **building: Any,
) -> None:
    """Find the nearest texts in COLLECTION, a table or a saved index, for each row of QUERIES, a table.

    Either table may be a text per line. Every query gets a row, even one that has no hit.
    """
    if file.path == queries == "-":
        raise click.UsageError("only one of the two files can be standard input")
    check_outputs([output], [file.path, queries, building["model"]])
    is_index = is_saved(file.path)
    if is_index and any(building[name] for name in ("id_column", "lang", "across_languages")):
        raise click.UsageError("a saved index keeps the --id, --lang and --across-languages that it was made with")
    asked = file._replace(path=queries, nested=output_format(output or "") != "parquet")
    if not is_index:
        asked = asked._replace(sheet=None)
    if query_column or not is_index:
        asked = asked._replace(wanted=Wanted(1, query_column and [query_column], "--query-column"))
    loaded = Loaded(asked, NO_COLUMNS)
    searching, tables = (
        Searching(loaded, output_style(loaded.table.style, output, bom), building["group"]),
        [loaded.table],
    )
    if is_index:
        index = Index.load(file.path, building["model"], building["embedder"])
    else:
        index, collection = _collections.built(file, **building)
        tables.append(collection)
    progress = sys.stderr.isatty() and bool(output or not sys.stdout.isatty())
    write_rows(output, searching.format, searching.rows(index, count, workers, progress))
    outcomes = ", ".join(f"{number:,} {name}" for name, number in searching.outcomes.most_common())
    _tables.closing_line(
        [f"queries: {len(loaded.rows):,}", *[f"by their first hit: {outcomes}"] * bool(outcomes)], *tables
    )
