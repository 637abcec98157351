"""What the commands that read a text per line share."""

import sys
from collections.abc import Callable, Iterator
from typing import TypeVar

import click

from .._base.errors import Refusals
from .._base.files import display_name, numbered_lines
from .._base.parallel import counted, ordered_map
from .._base.texts import is_blank, text_chunks
from ..languages import Language, as_language
from ..parsing import Parser

Result = TypeVar("Result")

parser_option = click.option("--parser", metavar="FILE", help="Your own parser, from treematch.train_parser.")
errors_option = click.option(
    "--errors",
    type=click.Choice(["raise", "skip"]),
    default="raise",
    help="Stop at a line that cannot be read as a text (the default), or leave it out.",
)


def chosen_parser(lang: str | None, path: str | None) -> Language | Parser | None:
    if lang and path:
        raise click.UsageError("pass --lang or --parser, not both")
    return Parser.load(path) if path else as_language(lang)


def map_lines(
    function: Callable[[list[str]], list[Result | ValueError]], path: str, workers: int, errors: str
) -> Iterator[Result]:
    """Stream the results for a file's lines, other than blank ones."""

    def numbered_results(chunk: list[tuple[int, str]]) -> list[tuple[int, Result | ValueError]]:
        results = function([line for _, line in chunk])
        return [(number, result) for (number, _), result in zip(chunk, results, strict=True)]

    lines = (item for item in numbered_lines(path) if not is_blank(item[1]))
    chunks = ordered_map(numbered_results, text_chunks(lines, lambda item: len(item[1])), workers)
    refusals = Refusals(errors, "line", for_command=True)
    for chunk in counted(chunks, sys.stderr.isatty() and not sys.stdout.isatty(), None, "texts"):
        for number, result in chunk:
            if isinstance(result, ValueError):
                refusals.add(f"{display_name(path)}, line {number}", result)
            else:
                yield result
    refusals.warn()
