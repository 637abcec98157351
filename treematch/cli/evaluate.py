"""treematch evaluate"""

import json
import sys

import click

from .._base.files import check_outputs, naming
from ..execution import running
from ..jobs.evaluation import evaluate
from ..judging.embedder import NamedModel
from ..paraphrase.judge import Judge
from ..report.pages import save_page
from ..report.results import results_text
from ..tables.labels import label_column
from ..tables.opening import Source, open_table
from . import _tables, options


@click.command()
@_tables.source(texts=2)
@_tables.label
@_tables.measure
@_tables.errors("raise")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@_tables.html
@_tables.model
@_tables.embedder
@options.lang
@options.workers
def command(
    file: Source,
    label: str | None,
    measure: str,
    errors: str,
    as_json: bool,
    html: str | None,
    model: str | None,
    embedder: NamedModel | None,
    lang: str | None,
    workers: int,
) -> None:
    """Measure a model on the labelled pairs of FILE: accuracy, precision, recall, F1, AUC and the best threshold."""
    check_outputs([html], [file.path, model])
    judge = Judge(model, lang, measure, embedder)
    with open_table(file._replace(nested=False)) as table, running(judge, workers) as run:
        with naming(table.name):
            column = label_column(table, label, measure)
        evaluation = evaluate(table, column, measure, run, errors, sys.stderr.isatty())
    figures = evaluation.to_dict()
    click.echo(json.dumps(figures) if as_json else results_text(figures))
    if html:
        save_page(html, evaluation.page(f"Evaluation on {table.title}", judge))
    foreign = judge.foreign_texts("row")
    for pair in evaluation.pairs:
        foreign.note(pair)
    _tables.closing_line(foreign.remarks(), table)
