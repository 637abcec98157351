"""Fixtures that the tests and the benchmarks share."""

import os
from pathlib import Path

import pytest

DATA = Path(os.environ.get("TREEMATCH_DATA", Path(__file__).resolve().parents[1] / "shared" / "data"))


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets; docs/contributing.md says what it holds."""
    if not DATA.is_dir():
        pytest.skip(f"needs the public data sets in {DATA}, or in the folder that TREEMATCH_DATA names")
    return DATA
