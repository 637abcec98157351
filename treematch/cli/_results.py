"""How the commands that judge two texts show their result."""

import json
import os
from types import ModuleType
from typing import Any

import click

from ..report.pages import save_page

as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def show(view: dict[str, Any], views: ModuleType, as_json: bool, html: str | None) -> None:
    """`views` is the module of report/ for this kind of result."""
    if html:
        save_page(html, views.html_page(view))
    if as_json:
        click.echo(json.dumps(view, ensure_ascii=False))
    else:  # click drops the colours where the output is no terminal
        click.echo(views.text(view, colour=not os.environ.get("NO_COLOR")))


def check_one_stream(*paths: str) -> None:
    if paths.count("-") > 1:
        raise ValueError("only one of the files can be standard input")
