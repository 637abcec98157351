"""treematch compare"""

import os

import click

from .._base.files import check_outputs
from ..judging.embedder import NamedModel
from ..paraphrase import compare
from ..report import comparison
from . import _results, _tables, options


@click.command()
@click.argument("a")
@click.argument("b")
@_results.as_json
@click.option("--html", metavar="FILE", help="Also write a self-contained page, with both trees and their match.")
@_tables.model
@_tables.embedder
@options.lang
def command(
    a: str, b: str, as_json: bool, html: str | None, model: str | None, embedder: NamedModel | None, lang: str | None
) -> None:
    """Tell whether the texts A and B say the same thing, and show where they differ."""
    check_outputs([html], [model])
    if os.path.isfile(a) and os.path.isfile(b):
        click.echo("A and B name files, but are compared as texts; for their contents, use treematch diff", err=True)
    _results.show(compare(a, b, lang=lang, model=model, embedder=embedder).to_dict(), comparison, as_json, html)
