"""treematch score"""

import sys

import click

from .._base.files import check_outputs
from ..execution import connected, running
from ..jobs.journal import unfinished_paths
from ..jobs.scoring import Scoring
from ..judging.embedder import NamedModel
from ..paraphrase.judge import Judge
from ..report.pages import save_page
from ..tables.formats import output_format
from ..tables.opening import Source, open_table
from . import _tables, options


@click.command()
@_tables.source(texts=2)
@_tables.measure
@_tables.output
@_tables.bom
@click.option("--resume", is_flag=True, help="Go on from where an interrupted run with the same OUT stopped.")
@_tables.html
@_tables.model
@_tables.embedder
@options.lang
@options.workers
@_tables.scheduler
def command(
    file: Source,
    measure: str,
    output: str | None,
    bom: bool,
    resume: bool,
    html: str | None,
    model: str | None,
    embedder: NamedModel | None,
    lang: str | None,
    workers: int,
    scheduler: str | None,
) -> None:
    """Add probability, label, differences and error to every row of FILE: CSV, TSV, JSON Lines, .xlsx or Parquet.

    A text FILE may be .gz, .bz2 or .xz, or - for standard input. Another --measure adds a column of its name.
    """
    if resume and not output:
        raise click.UsageError("--resume needs -o OUT")
    check_outputs([output, html, *(unfinished_paths(output) if output else ())], [file.path, model])
    file = file._replace(nested=output_format(output or "") != "parquet")
    judge = Judge(model, lang, measure, embedder)
    with open_table(file) as table, connected(scheduler) as client, running(judge, workers, client) as run:
        progress = sys.stderr.isatty() and bool(output or not sys.stdout.isatty())
        scoring = Scoring(file, table, output, bom, progress, judge)
        if output:
            scoring.save(run, model, embedder.name if embedder else None, lang, resume)
        else:
            scoring.print(run)
    if html:
        save_page(html, scoring.tally.page(f"Scores of {table.title}", judge))
    _tables.closing_line([str(scoring.tally), *scoring.tally.foreign.remarks()], table)
