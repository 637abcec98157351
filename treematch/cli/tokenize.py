"""treematch tokenize"""

import sys
from functools import partial

import click

from ..parsing.lines import spaced_words
from . import _texts, options


@click.command()
@click.argument("file")
@options.lang
@_texts.parser_option
@options.workers
@_texts.errors_option
def command(file: str, lang: str | None, parser: str | None, workers: int, errors: str) -> None:
    """Split a text per line into words, attached prefixes too. FILE may be compressed, or - for standard input."""
    lines = _texts.map_lines(partial(spaced_words, _texts.chosen_parser(lang, parser)), file, workers, errors)
    sys.stdout.writelines(line + "\n" for line in lines)
