"""treematch mine"""

import sys
from functools import partial

import click
import numpy as np

from .._base.files import check_outputs
from ..execution import connected
from ..jobs import mining_tables
from ..jobs.mining_tables import Columns, Loaded
from ..judging.embedder import NamedModel
from ..paraphrase.judge import Judge
from ..report.pages import save_page
from ..search.mining import ACCEPTS, NEIGHBORS, Miner, checked_options, judge_for
from ..search.times import duration
from ..tables.columns import Wanted
from ..tables.formats import output_format
from ..tables.opening import Source
from ..tables.row_format import output_style
from ..tables.writing import write_rows
from . import _tables, options


def _check_flags(file: Source, against: str | None, clusters: bool, columns: Columns, within: str | None) -> None:
    if (columns.time is None) != (within is None) or (columns.time_format and columns.time is None):
        raise click.UsageError("--time and --within go together, and --time-format needs both")
    if against and clusters:
        raise click.UsageError("--clusters groups one file, so it cannot go with --against")
    if file.path == against == "-":
        raise click.UsageError("only one of the two files can be standard input")


@click.command()
@_tables.source(texts=1)
@click.option("--against", metavar="FILE", help="Pair each text with those of this file, such as an FAQ.")
@click.option("--against-column", metavar="COLUMN", help="That file's text column, if --column does not fit it.")
@click.option("--source", metavar="COLUMN", help="Pair only rows that differ in this column.")
@click.option("--time", metavar="COLUMN", help="The column of times, for --within.")
@click.option("--within", metavar="DURATION", help="Pair only rows this close in time: 90m, 6h, 2d.")
@click.option("--time-format", metavar="FORMAT", help="For times that are not ISO: '%d/%m/%Y %H:%M', or unix.")
@click.option("--threshold", type=float, help="The least probability of a pair, or similarity. By default 0.5, or 0.4.")
@click.option(
    "--accept",
    type=click.Choice(ACCEPTS, case_sensitive=False),
    default="paraphrase",
    help="partial also takes texts that are the same but for added clauses; similar, those of one story or intent.",
)
@click.option("--clusters", is_flag=True, help="Write every row with its group, not pairs.")
@click.option("--neighbors", default=NEIGHBORS, show_default=True, help="The most candidates for one text.")
@click.option("--exact", is_flag=True, help="Search exactly for candidates, even past 100,000 texts.")
@click.option("--across-languages", is_flag=True, help="Also pair texts with their translations.")
@_tables.errors("skip")
@_tables.output
@_tables.bom
@_tables.html
@_tables.model
@_tables.embedder
@options.lang
@options.workers
@_tables.scheduler
def command(
    file: Source,
    against: str | None,
    against_column: str | None,
    source: str | None,
    time: str | None,
    within: str | None,
    time_format: str | None,
    threshold: float | None,
    accept: str,
    clusters: bool,
    neighbors: int,
    exact: bool,
    across_languages: bool,
    errors: str,
    output: str | None,
    bom: bool,
    html: str | None,
    model: str | None,
    embedder: NamedModel | None,
    lang: str | None,
    workers: int,
    scheduler: str | None,
) -> None:
    """Find the paraphrases among the texts of FILE: a table, or a text per line."""
    columns = Columns(source, time, time_format)
    _check_flags(file, against, clusters, columns, within)
    check_outputs([output, html], [file.path, against, model])
    settings = checked_options(
        threshold, accept, neighbors, exact, workers, sys.stderr.isatty(), model, across_languages, embedder
    )
    window = 0 if within is None else duration(within)
    file = file._replace(nested=output_format(output or "") != "parquet")
    judge = judge_for(settings, model, lang)
    tables = [Loaded(file, columns)]
    if against:
        wanted = Wanted(1, [against_column] if against_column else file.wanted.names, "--against-column")
        tables.append(Loaded(file._replace(path=against, wanted=wanted), columns))
    left, right = tables[0], tables[-1]
    style = output_style(left.table.style, output, bom)
    figures = {"texts": sum(len(table.rows) for table in tables)}
    with connected(scheduler) as client:
        miner = Miner(mining_tables.rows_of(tables, columns, window), judge, settings, errors, client)
        if clusters:
            groups, strengths = miner.groups()
            row_format, rows = mining_tables.cluster_table(left, groups, style)
            figures["clusters"] = len(np.unique(groups[groups >= 0]))
            figures["clusters of several texts"] = int((np.bincount(groups[groups >= 0]) > 1).sum())
            page = partial(mining_tables.cluster_page, left, groups, strengths, settings.field, figures)
        else:
            pairs, labels = miner.pairs()
            row_format, rows = mining_tables.pair_table(left, right, pairs, labels, style)
            figures["pairs"] = len(pairs)
            page = partial(
                mining_tables.mining_page,
                left,
                right,
                pairs,
                settings.field,
                figures,
                Judge(model, lang, embedder=embedder if accept == "similar" else None),
            )
    row_format.check_count(len(left.rows) if clusters else len(pairs))
    write_rows(output, row_format, rows)
    if html:
        save_page(html, page())
    summary = [f"{name}: {count:,}" for name, count in figures.items()]
    _tables.closing_line(summary + miner.foreign.remarks(), *(loaded.table for loaded in tables))
