"""treematch train"""

from collections import Counter

import click

from cwembed.files import check_uncompressed

from .._base.files import check_outputs, naming
from ..jobs.training import cross_validated, fit_table
from ..paraphrase import ParaphraseClassifier
from ..tables.labels import label_column
from ..tables.opening import Source, open_table
from . import _tables, options

_FOLDS = 5


@click.command()
@_tables.source(texts=2)
@_tables.label
@click.option("-o", "--output", required=True, metavar="MODEL", help="Where to write the model.")
@click.option(
    "--method",
    type=click.Choice(["combined", "tree-match", "dynamic-pooling", "backprop"], case_sensitive=False),
    default="combined",
    show_default=True,
    help="Ours, or one of the three from the papers.",
)
@click.option("--seed", default=0, show_default=True, type=click.IntRange(min=0), help="Fixes the result.")
@click.option(
    "--folds", type=click.IntRange(min=0), help="For cross-validation; 0 for none. By default 5, with our method."
)
@_tables.errors("raise")
@options.encoder
@options.lang
@options.workers
@options.structure
def command(
    file: Source,
    label: str | None,
    output: str,
    method: str,
    seed: int,
    folds: int | None,
    errors: str,
    encoder: str | None,
    lang: str | None,
    workers: int,
    structure: str,
) -> None:
    """Fit a model on the labelled pairs of FILE. Labels are 1/0, true/false, yes/no or paraphrase/partial/different."""
    check_uncompressed(output, "a model")
    check_outputs([output], [file.path, encoder])
    classifier = ParaphraseClassifier(
        method=method, lang=lang, encoder=encoder, random_state=seed, n_jobs=workers, structure=structure
    )
    with open_table(file._replace(nested=False)) as table:
        with naming(table.name):
            column = label_column(table, label)
        examples = fit_table(classifier, table, column, errors)
    classifier.save(output)
    if folds := (_FOLDS if method == "combined" else 0) if folds is None else folds:
        click.echo(cross_validated(classifier, examples, max(folds, 2)))
    counts = Counter(examples.labels)
    shares = ", ".join(f"{count:,} {name}" for name, count in counts.most_common())
    summary = [f"fitted {method} on {counts.total():,} pairs: {shares}"]
    if method == "combined" and not encoder:
        summary.append(f"vetoes lifted: {', '.join(classifier.lifted_) or 'none'}")
    _tables.closing_line(summary, table)
