import csv
import shutil
from itertools import product
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from treematch.cli import main

EXAMPLES = Path(__file__).parents[1] / "examples"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def saved():
    """Files that released versions wrote. They are never rewritten."""
    return Path(__file__).parent / "saved"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with the examples in it."""
    for name in ("pairs.csv", "headlines.tsv", "faq.txt", "questions.txt"):
        shutil.copy(EXAMPLES / name, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run(folder):
    def invoke(*arguments, fails=None, **options):
        """`fails` is a part of the one line that the command must end with."""
        result = CliRunner().invoke(main, arguments, catch_exceptions=False, **options)
        assert bool(result.exit_code) == bool(fails), result.stderr
        if fails:
            assert fails in result.stderr.splitlines()[-1]
        return result

    return invoke


@pytest.fixture(scope="session")
def example_pairs():
    with open(EXAMPLES / "pairs.csv", newline="") as file:
        return [(row["text1"], row["text2"]) for row in csv.DictReader(file)]


@pytest.fixture
def long_file(folder, example_pairs):
    """Enough rows for many blocks, with a bad one near the top."""
    with open(folder / "long.csv", "w", newline="") as file:
        rows = [(f"{a} Case {case}.", b) for case, (a, b) in product(range(250), example_pairs)]
        csv.writer(file).writerows([("text1", "text2"), ("", "blank"), *rows])
    return "long.csv"
