import csv
import io

import pytest

from treematch.tables.columns import Wanted
from treematch.tables.opening import Source, open_table


@pytest.fixture
def read(tmp_path):
    def texts(content, name="pairs.csv", count=2, names=None, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        with open_table(Source(str(path), Wanted(count, names), **options)) as table:
            return [row.error or table.texts(row) for row in table.rows]

    return texts


@pytest.fixture
def printed(run):
    """Run a command, and read the CSV that it prints."""
    return lambda *arguments, **options: list(csv.DictReader(io.StringIO(run(*arguments, **options).stdout, "")))
