"""The `treematch` program: one thin module per command."""

import click

from cwembed.commands import Program

from .._base.version import VERSION
from ..languages import fingerprints, language_names

_COMMANDS = {
    "compare": "treematch.cli.compare",
    "diff": "treematch.cli.diff",
    "check": "treematch.cli.check",
    "score": "treematch.cli.score",
    "mine": "treematch.cli.mine",
    "search": "treematch.cli.search",
    "index": "treematch.cli.index",
    "train": "treematch.cli.train",
    "evaluate": "treematch.cli.evaluate",
    "match": "treematch.cli.match",
    "parse": "treematch.cli.parse",
    "tokenize": "treematch.cli.tokenize",
    "train-encoder": "treematch.cli.train_encoder",
}
_HELP = f"Tell whether two {language_names('or')} texts say the same thing, and show why."


def _show_version(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        click.echo(f"treematch {VERSION}")
        for name, fingerprint in fingerprints().items():
            click.echo(f"{name} {fingerprint}")
        context.exit()


@click.group("treematch", cls=Program, modules=_COMMANDS, help=_HELP)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the versions of the package and of its bundled models.",
)
def main() -> None:
    pass
