"""treematch parse"""

import sys

import click

from ..parsing.lines import conllu_sentence
from ..parsing.phrases import wants_phrases
from ..parsing.texts import chunk_parser
from . import _texts, options


@click.command()
@click.argument("file")
@options.lang
@_texts.parser_option
@options.workers
@_texts.errors_option
@options.structure
def command(file: str, lang: str | None, parser: str | None, workers: int, errors: str, structure: str) -> None:
    """Parse a text per line, and print CoNLL-U, or for constituency a line of brackets.

    FILE may be compressed, or - for standard input.
    """
    trees = _texts.map_lines(chunk_parser(_texts.chosen_parser(lang, parser), structure), file, workers, errors)
    if wants_phrases(structure):
        sys.stdout.writelines(tree.to_brackets() + "\n" for tree in trees)
    else:
        sys.stdout.writelines(conllu_sentence(tree, number) for number, tree in enumerate(trees, 1))
