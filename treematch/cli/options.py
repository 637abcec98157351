"""Options that several commands share."""

import click

from ..models.language import LANGUAGES

lang = click.option(
    "--lang",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    help="The language. By default Hebrew where there is a Hebrew word, else English.",
)
workers = click.option("--workers", default=1, show_default=True, help="Threads to use; -1 for every core.")
encoder = click.option("--encoder", metavar="FILE", help="Your own word vectors or autoencoder.")
