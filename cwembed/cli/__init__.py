"""The `cwembed` program: one thin module per command."""

import click

from ..commands import Program

_COMMANDS = {
    "train": "cwembed.cli.train",
    "neighbors": "cwembed.cli.neighbors",
    "convert": "cwembed.cli.convert",
}


@click.group("cwembed", cls=Program, modules=_COMMANDS)
def main() -> None:
    """Train Collobert & Weston word vectors, and look into vector files."""
