"""treematch match"""

import csv
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest

import click

from .._base.files import display_name
from ..api import Matcher
from ..matching.match import Match, phrase
from ..matching.search import check_size
from ..parsing.phrases import wants_phrases
from ..report.tables import printable
from ..tables.formulas import defused
from ..trees import Tree, read_trees
from . import options

_HEADER = ("score", "lower_bound", "optimal", "pairs", "unmatched_left", "unmatched_right")


def _tree_pairs(paths: tuple[str, str]) -> Iterator[tuple[Tree, Tree]]:
    if paths == ("-", "-"):
        raise ValueError("only one of the two files can be standard input")
    names = [display_name(path) for path in paths]
    for count, pair in enumerate(zip_longest(*map(read_trees, paths))):
        for side, tree in enumerate(pair):
            if tree is None:
                raise ValueError(f"{names[side]} ends after {count:,} trees, but {names[1 - side]} has more")
            try:
                check_size(tree)
            except ValueError as error:
                raise ValueError(f"{names[side]}, tree {count + 1}: {error}") from None
        yield pair[0], pair[1]


def _row(match: Match) -> list[str]:
    paired = " | ".join(f"{left} ↔ {right}" for left, right in match.phrases)
    texts = [defused(printable(text)) for text in (paired, *map(phrase, match.trees, match.unmatched))]
    return [f"{match.score:.6f}", f"{match.lower_bound:.6f}", str(match.optimal).lower(), *texts]


def _write_table(matches: Iterable[Match]) -> None:
    rows = map(_row, matches)
    first = list(islice(rows, 1))  # so that unreadable input prints nothing but its error
    csv.writer(sys.stdout, delimiter="\t", lineterminator="\n").writerows(chain([_HEADER], first, rows))


@click.command()
@click.argument("texts", nargs=-1, metavar="[A B]")
@click.option(
    "--trees",
    nargs=2,
    metavar="LEFT RIGHT",
    help="Two files of CoNLL-U or bracketed trees. Tree k of one is matched with tree k of the other.",
)
@click.option("--gap", type=float, help="Let a word stay unpaired at this price; about 1 suits long texts.")
@click.option("--max-iterations", type=int, help="Cap the work on each pair. The default follows its size.")
@options.workers
@options.lang
@options.encoder
@options.structure
def command(
    texts: tuple[str, ...],
    trees: tuple[str, str] | None,
    gap: float | None,
    max_iterations: int | None,
    workers: int,
    lang: str | None,
    encoder: str | None,
    structure: str,
) -> None:
    """Find the least-cost match of subtrees: of the texts A and B, or of two files of trees, as TSV."""
    if len(texts) != (0 if trees else 2):
        raise click.UsageError("give two texts, each in quotes, or else --trees LEFT RIGHT")
    if trees and wants_phrases(structure):
        raise click.UsageError("--structure is for texts; --trees are matched in the shape that their files give them")
    matcher = Matcher(gap, max_iterations, encoder, lang, structure)
    if trees:
        progress = sys.stderr.isatty() and not sys.stdout.isatty()
        _write_table(matcher.many(_tree_pairs(trees), workers, progress))
    else:
        click.echo(matcher.one(*texts))
