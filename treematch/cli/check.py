"""treematch check"""

import sys
from pathlib import Path

import click

from cwembed.commands import Question

from .._base.files import check_outputs
from ..paraphrase import check
from ..report import checks
from . import _results, options


@click.command(cls=Question)
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.argument("claim")
@_results.as_json
@click.option(
    "--html", metavar="FILE", help="Also write a self-contained page, with each sentence beside its evidence."
)
@options.lang
def command(sources: tuple[str, ...], claim: str, as_json: bool, html: str | None, lang: str | None) -> None:
    """Tell whether the SOURCE files back each sentence of the file CLAIM, such as a summary or an answer.

    Each is text, Markdown, HTML or docx, or - for standard input. The exit status is 0 if all is supported, 1 if not,
    and 2 for trouble.
    """
    _results.check_one_stream(*sources, claim)
    check_outputs([html], [*sources, claim])
    view = check(list(map(Path, sources)), Path(claim), lang=lang).to_dict()
    _results.show(view, checks, as_json, html)
    sys.exit(int(view["label"] != "supported"))
