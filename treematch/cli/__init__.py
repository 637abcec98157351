"""The `treematch` program: one thin module per command."""

import click

from cwembed.commands import Program

_COMMANDS = {
    "compare": "treematch.cli.compare",
    "score": "treematch.cli.score",
    "mine": "treematch.cli.mine",
    "train": "treematch.cli.train",
    "evaluate": "treematch.cli.evaluate",
    "match": "treematch.cli.match",
    "parse": "treematch.cli.parse",
    "tokenize": "treematch.cli.tokenize",
    "train-encoder": "treematch.cli.train_encoder",
}


def _show_version(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        from .. import __version__, models

        click.echo(f"treematch {__version__}")
        for name, fingerprint in models.fingerprints().items():
            click.echo(f"{name} {fingerprint}")
        context.exit()


@click.group("treematch", cls=Program, modules=_COMMANDS)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the versions of the package and of its bundled models.",
)
def main() -> None:
    """Tell whether two English or Hebrew sentences say the same thing, and show why."""
