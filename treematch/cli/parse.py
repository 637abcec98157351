"""treematch parse"""

import sys
from functools import partial

import click

from ..parsing.lines import conllu_sentence
from ..parsing.texts import parse_chunk
from . import _texts, options


@click.command()
@click.argument("file")
@options.lang
@_texts.parser_option
@options.workers
@_texts.errors_option
def command(file: str, lang: str | None, parser: str | None, workers: int, errors: str) -> None:
    """Parse a text per line, and print CoNLL-U. FILE may be compressed, or - for standard input."""
    trees = _texts.map_lines(partial(parse_chunk, _texts.chosen_parser(lang, parser)), file, workers, errors)
    sys.stdout.writelines(conllu_sentence(tree, number) for number, tree in enumerate(trees, 1))
