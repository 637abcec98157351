import csv
from pathlib import Path

import pytest
from click.testing import CliRunner

from treematch import best_matches, read_conllu
from treematch.cli import main

LEFT, RIGHT = (str(Path(__file__).parents[2] / f"examples/{side}.conllu") for side in ("left", "right"))


def table(*arguments, **options):
    result = CliRunner().invoke(main, ["match", "--trees", *map(str, arguments)], **options)
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(result.stdout.splitlines(), delimiter="\t"))


def test_a_row_for_each_pair_of_trees():
    rows = table(LEFT, RIGHT, "--gap", 1, "--workers", 2)
    matches = best_matches(zip(read_conllu(LEFT), read_conllu(RIGHT), strict=True), gap=1)
    assert [float(row["score"]) for row in rows] == pytest.approx([match.score for match in matches], abs=1e-6)
    assert {row["optimal"] for row in rows} == {"true"}
    assert "council ↔ council" in rows[0]["pairs"]
    assert "false" in [row["optimal"] for row in table(LEFT, RIGHT, "--max-iterations", 0)]


def test_brackets_standard_input_and_formulas(tmp_path):
    (tmp_path / "right.mrg").write_text("(S =1+1 b)\n")
    (row,) = table("-", tmp_path / "right.mrg", input="\n(S =1+1 b)")
    assert row["pairs"] == "'=1+1 ↔ =1+1 | b ↔ b"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), ("(S a b)", "ends after 1 trees"), ("(S a", "line 1: unbalanced"), ("a b", "line 1")],
)
def test_bad_files_get_one_line(content, cause, tmp_path):
    if content:
        (tmp_path / "bad").write_text(content)
    result = CliRunner().invoke(main, ["match", "--trees", LEFT, str(tmp_path / "bad")])
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr
    assert str(tmp_path / "bad") in result.stderr


def test_the_version_identifies_the_models():
    assert "vectors-en" in CliRunner().invoke(main, ["--version"]).stdout
