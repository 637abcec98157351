"""Runs the manual's examples. Where a comment after an expression is a Python literal, that must be its value.

A block of text right after a command is what it prints, but for the lines that an ellipsis stands for.
"""

import ast
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from treematch.cli import main

ROOT = Path(__file__).parents[1]
PAGES = ["README.md", "docs/documents.md", "docs/search.md"]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.M | re.S)


def stated_values(line):
    try:
        return [ast.literal_eval(line.partition("  # ")[2])]
    except (SyntaxError, ValueError):
        return []


@pytest.fixture(autouse=True)
def _beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PAGES)
def test_python_examples(page):
    names, checked = {}, 0
    for block in blocks(page, "python"):
        for statement in ast.parse(block).body:
            source = ast.unparse(statement)
            if stated := stated_values(block.splitlines()[statement.end_lineno - 1]):
                assert eval(source, names) == stated[0], source
                checked += 1
            else:
                exec(source, names)
    assert checked


@pytest.mark.parametrize("page", PAGES)
def test_commands(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("treematch ")]
    assert lines
    for line in lines:
        arguments = shlex.split(line, comments=True)[1:]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        finds_changes = arguments[0] in ("diff", "check")
        assert result.exit_code == int(finds_changes), f"{line}: {result.output}"


def test_what_the_readme_says_that_commands_print():
    page = (ROOT / "README.md").read_text(encoding="utf-8")
    shown = re.findall(r"^```sh\ntreematch (.*)\n```\n\n```text\n([^`]*)```", page, re.M)
    assert len(shown) == len(blocks("README.md", "text")) > 0
    for line, text in shown:
        output = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False).output.replace("\\", "/")
        for part in text.split("…\n"):
            assert part in output, line
