"""cwembed convert"""

import click

from ..vectors import load
from . import output as output_file


@click.command()
@click.argument("source")
@output_file.option
def command(source: str, output: str) -> None:
    """Write the vectors of SOURCE in another format."""
    output_file.check(output)
    output_file.write(load(source), output)
