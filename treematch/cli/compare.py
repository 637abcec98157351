"""treematch compare"""

import json
import os

import click

from .._base.files import check_outputs
from ..paraphrase import compare
from ..report import comparison
from ..report.pages import save_page
from . import _tables, options


@click.command()
@click.argument("a")
@click.argument("b")
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as JSON.")
@click.option("--html", metavar="FILE", help="Also write a self-contained page, with both trees and their match.")
@_tables.model
@options.lang
def command(a: str, b: str, as_json: bool, html: str | None, model: str | None, lang: str | None) -> None:
    """Tell whether the texts A and B say the same thing, and show where they differ."""
    check_outputs([html], [model])
    result = compare(a, b, lang=lang, model=model)
    if html:
        save_page(html, result.to_html())
    if as_json:
        click.echo(json.dumps(result.to_dict(), ensure_ascii=False))
    else:  # click drops the colours where the output is no terminal
        click.echo(comparison.text(result.to_dict(), colour=not os.environ.get("NO_COLOR")))
