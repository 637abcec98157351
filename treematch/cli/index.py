"""treematch index"""

from typing import Any

import click

from cwembed.files import check_uncompressed

from .._base.files import check_outputs
from ..jobs.summaries import counted_noun
from ..tables.opening import Source
from . import _collections, _tables


@click.command()
@_tables.source(texts=1, metavar="COLLECTION")
@click.option("-o", "--output", required=True, metavar="INDEX", help="Where to write the index.")
@_collections.building
def command(file: Source, output: str, **building: Any) -> None:
    """Save the texts of COLLECTION, a table or a text per line, as an index for treematch search."""
    check_uncompressed(output, "an index")
    check_outputs([output], [file.path, building["model"]])
    index, table = _collections.built(file, **building)
    index.save(output)
    _tables.closing_line([f"indexed {counted_noun(len(index), 'text')}"], table)
