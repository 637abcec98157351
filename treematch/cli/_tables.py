"""Options of the commands that read a table."""

import functools
from collections.abc import Callable
from typing import Any

import click

from ..judging import MEASURES
from ..judging.embedder import NamedModel
from ..report.tables import printable
from ..tables.columns import Wanted
from ..tables.opening import Source
from ..tables.rows import Table

Command = Callable[..., None]


def _file_or_stdout(_: click.Context, __: click.Parameter, path: str | None) -> str | None:
    return None if path == "-" else path


model = click.option("--model", metavar="FILE", help="Your own model, from treematch train.")
embedder = click.option(
    "--embedder",
    metavar="NAME",
    callback=lambda _, __, name: name and NamedModel(name),
    help="A sentence-transformers model or its folder, to sharpen similarity. It may be downloaded.",
)
html = click.option("--html", metavar="FILE", help="Also write a self-contained report, with explained pairs.")
label = click.option("--label", metavar="COLUMN", help="The column of labels, if it has no usual name.")
bom = click.option("--bom", is_flag=True, help="Start CSV or TSV with a byte-order mark, so that Excel reads UTF-8.")
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")
output = click.option(
    "-o",
    "--output",
    metavar="OUT",
    callback=_file_or_stdout,
    help="Write here, not to standard output. The extension may name another format.",
)
measure = click.option(
    "--measure",
    type=click.Choice(MEASURES, case_sensitive=False),
    default="paraphrase",
    help="support: whether the first text supports the second. similarity: how near the two are.",
)


def errors(default: str) -> Callable[[Command], Command]:
    return click.option(
        "--errors",
        type=click.Choice(["raise", "skip"]),
        default=default,
        show_default=True,
        help="Stop at a row that cannot be used, or leave it out.",
    )


def source(texts: int, metavar: str = "FILE") -> Callable[[Command], Command]:
    """Add FILE and the options that say how to read it, and pass them on as one first argument."""
    columns = (
        click.option("--columns", "names", nargs=2, metavar="A B", help="The text columns, by name or number from 1.")
        if texts == 2
        else click.option("--column", "names", metavar="COLUMN", help="The text column, by name or number from 1.")
    )

    def decorate(command: Command) -> Command:
        @click.argument("file", metavar=metavar)
        @columns
        @click.option("--no-header", is_flag=True, help="The first row is data.")
        @click.option("--encoding", default="utf-8", show_default=True, help="The input's, such as cp1255 or utf-16.")
        @click.option("--sheet", metavar="NAME", help="The sheet of a workbook that has several tables.")
        @click.option(
            "--multiline-cells/--no-multiline-cells",
            "line_breaks",
            default=None,
            help="Whether a quoted CSV cell may span lines. By default it may, unless those look like rows.",
        )
        @functools.wraps(command)
        def with_source(
            file: str,
            names: Any,
            no_header: bool,
            encoding: str,
            sheet: str | None,
            line_breaks: bool | None,
            **rest: Any,
        ) -> None:
            wanted = Wanted(2, names) if texts == 2 else Wanted(1, names and [names], "--column")
            command(Source(file, wanted, not no_header, encoding, sheet, line_breaks), **rest)

        return with_source

    return decorate


def closing_line(summary: list[str], *tables: Table) -> None:
    if parts := summary + [remark for table in tables for remark in table.remarks()]:
        click.echo(printable("; ".join(parts)), err=True)
