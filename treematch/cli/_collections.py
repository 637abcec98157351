"""What `index` and `search` share."""

import functools

import click

from ..jobs.mining_tables import NO_COLUMNS, Loaded
from ..jobs.searching import fill
from ..judging.embedder import NamedModel
from ..search import Index
from ..tables.opening import Source
from ..tables.rows import Table
from . import _tables, options

_OPTIONS = (
    click.option("--id", "id_column", metavar="COLUMN", help="What to return with a text, such as its answer."),
    click.option("--group", metavar="COLUMN", help="A query meets only the texts of its group, such as a tenant."),
    click.option("--across-languages", is_flag=True, help="Let a query meet texts in the other language."),
    _tables.errors("skip"),
    _tables.model,
    _tables.embedder,
    options.lang,
)


def building(command: _tables.Command) -> _tables.Command:
    return functools.reduce(lambda inner, option: option(inner), reversed(_OPTIONS), command)


def built(
    file: Source,
    id_column: str | None,
    group: str | None,
    across_languages: bool,
    errors: str,
    model: str | None,
    embedder: NamedModel | None,
    lang: str | None,
) -> tuple[Index, Table]:
    index = Index(lang=lang, model=model, embedder=embedder, across_languages=across_languages)
    loaded = Loaded(file._replace(nested=False), NO_COLUMNS)
    fill(index, loaded, id_column, group, errors)
    return index, loaded.table
