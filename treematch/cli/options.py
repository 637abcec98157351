"""Options that several commands share."""

import click

from ..languages import all_languages
from ..parsing.phrases import DEPENDENCY, STRUCTURES

_DEFAULT, *_OTHERS = all_languages()
_BY_SCRIPT = [
    f"{language.name} where there is a {language.script.name} word, "
    for language in _OTHERS
    if language.script.name != _DEFAULT.script.name
]

lang = click.option(
    "--lang",
    type=click.Choice([language.code for language in all_languages()], case_sensitive=False),
    help=f"The language. By default {''.join(_BY_SCRIPT)}else {_DEFAULT.name}.",
)
structure = click.option(
    "--structure",
    type=click.Choice(STRUCTURES, case_sensitive=False),
    default=DEPENDENCY,
    show_default=True,
    help="What kind of tree a text is parsed into.",
)
workers = click.option("--workers", default=1, show_default=True, help="Threads to use; -1 for every core.")
encoder = click.option("--encoder", metavar="FILE", help="Your own word vectors or autoencoder.")
