"""A mistake in a file of rules is named, with its line."""

import pytest

from treematch.analysis.facts import RuleSet
from treematch.analysis.facts.meanings import meanings
from treematch.analysis.facts.syntax import read_rules


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("( a | b -> must", r"\) is missing"),
        ("a ] -> must", "closes nothing"),
        ("a | -> must", "a pattern is empty"),
        ("[ a ] -> must", "the whole pattern is optional"),
        ("@NONE -> must", "the macro @NONE is not defined"),
        ("just words", "no stage, macro or rule"),
        ("<any> a -> must", "must start with"),
        ("a -> number(size=1)", "no field size"),
        ("a -> number(value=b)", "no item b"),
        ("<a:word> -> must if a.colour", "cannot work out a.colour"),
        ("<a:word> -> must if a is 1", "cannot compare"),
        ("<a:word> -> must if a ==", "invalid syntax"),
    ],
)
def test_a_bad_line(tmp_path, line, message):
    (path := tmp_path / "own.rules").write_text(f"stage markers\n{line}\n")
    with pytest.raises(ValueError, match=f"own.rules, line 2: .*{message}"):
        RuleSet(read_rules([path], {}), meanings())


def test_a_rule_needs_a_known_stage(tmp_path):
    (path := tmp_path / "own.rules").write_text("stage last\nshall -> must\n")
    with pytest.raises(ValueError, match=r"line 2: the stage must be one of digits, .*; got 'last'"):
        RuleSet(read_rules([path], {}), meanings())
