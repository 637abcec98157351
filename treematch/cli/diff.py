"""treematch diff"""

import sys
from pathlib import Path

import click

from cwembed.commands import Question

from .._base.files import check_outputs
from ..paraphrase import compare_documents
from ..report import revisions
from . import _results, _tables, options


@click.command(cls=Question)
@click.argument("old")
@click.argument("new")
@_results.as_json
@click.option("--html", metavar="FILE", help="Also write a self-contained page, with the two side by side.")
@_tables.model
@options.lang
@options.workers
def command(
    old: str, new: str, as_json: bool, html: str | None, model: str | None, lang: str | None, workers: int
) -> None:
    """Show what changed in meaning between the files OLD and NEW, and what only in wording.

    Each is text, Markdown, HTML or docx, or - for standard input. The exit status is 0 if passages were only reworded
    or moved, 1 if any was changed, added or removed, and 2 for trouble.
    """
    _results.check_one_stream(old, new)
    check_outputs([html], [old, new, model])
    view = compare_documents(Path(old), Path(new), lang=lang, model=model, workers=workers).to_dict()
    _results.show(view, revisions, as_json, html)
    sys.exit(int(any(view["counts"][status] for status in revisions.OF_MEANING)))
