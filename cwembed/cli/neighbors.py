"""cwembed neighbors"""

import click

from ..vectors import load


@click.command()
@click.argument("path", metavar="VECTORS")
@click.argument("word")
@click.option("-n", "count", default=10, show_default=True, type=click.IntRange(min=0), help="How many.")
def command(path: str, word: str, count: int) -> None:
    """Print the words nearest to WORD, each with its cosine."""
    vectors = load(path)
    if word not in vectors:
        raise ValueError(f"{word!r} is not among the {len(vectors):,} words of {path}")
    for neighbor, cosine in vectors.neighbors(word, count):
        click.echo(f"{neighbor}\t{cosine:.4f}")
