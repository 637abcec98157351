"""Collects the benchmarks' tables, and prints them when the run ends."""

import sys
import time
from pathlib import Path

import pytest

from treematch.report.tables import text_table

# For the recipes' data readers; last, so that an installed treematch still comes first.
sys.path.append(str(Path(__file__).resolve().parents[1]))

_TABLES = pytest.StashKey[list]()


def pytest_addoption(parser):
    parser.addoption("--against", metavar="PYTHON", help="A Python in which another build of treematch is installed.")


@pytest.fixture
def table(request):
    """Call with a title, a header and rows."""

    def add(title, header, rows):
        text = text_table(header, [[str(cell) for cell in row] for row in rows])
        request.config.stash.setdefault(_TABLES, []).append((title, text))

    return add


@pytest.fixture(scope="session")
def seconds():
    """Call with a function to get its fastest time. Time one core with CPU time, and threads with `wall=True`."""

    def fastest(function, rounds=3, wall=False):
        clock = time.perf_counter if wall else time.process_time
        times = []
        for _ in range(rounds):
            start = clock()
            function()
            times.append(clock() - start)
        return min(times)

    return fastest


def pytest_terminal_summary(terminalreporter, config):
    for title, text in config.stash.get(_TABLES, []):
        terminalreporter.section(title)
        terminalreporter.write_line(text)
