"""`check` and `treematch check`."""

import json
import pickle
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from treematch import check, check_many
from treematch.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
LEASE, ANSWER = EXAMPLES / "lease-old.md", EXAMPLES / "answer.txt"
NEWS = (
    "The council approved a new bridge on Monday. Work will start in the spring. The bridge will cost 4 million euros. "
    "Some residents opposed the plan because of the noise. The mayor, Dana Levy, thanked the engineers from Oslo."
)


def test_the_example():
    found = check(LEASE, ANSWER)
    assert [sentence.label for sentence in found.sentences] == ["supported", "contradicted", "unsupported"]
    assert [[one.line for one in sentence.evidence] for sentence in found.sentences] == [[6], [5], []]
    (difference,) = found.sentences[1].differences
    assert difference.kind == "number" and found.texts[0][slice(*difference.left_spans[0])] == difference.left_text
    assert found.texts[1][slice(*difference.right_spans[0])] == difference.right_text
    assert (found.label, found.probability) == ("contradicted", min(one.probability for one in found.sentences))
    assert pickle.loads(pickle.dumps(found)).to_dict() == found.to_dict()


@pytest.mark.parametrize(
    ("claim", "label"),
    [
        ("Work will start in the spring.", "supported"),
        ("A new bridge was approved by the council.", "supported"),
        ("Hello! Some residents opposed the plan.", "supported"),
        ("The council did not approve a new bridge on Monday.", "contradicted"),
        ("The bridge will cost 4 billion euros.", "contradicted"),
        ("The mayor, Dana Levy, thanked the engineers from Rome.", "contradicted"),
        ("Penguins feed mostly on krill.", "unsupported"),
        ("Some residents opposed the plan and wrote angry letters to a newspaper.", "unsupported"),
    ],
)
def test_labels(claim, label):
    found = check(NEWS, claim)
    assert found.label == label and (found.probability >= 0.5) == (label == "supported")
    assert all(bool(one.differences) == (one.label != "supported") for one in found.sentences)


def test_the_words_that_lack_support_are_named():
    (sentence,) = check(NEWS, "Some residents opposed the plan and wrote angry letters to a newspaper.").sentences
    assert "angry letters" in sentence.differences[0].right_text
    assert all(difference.right_text for difference in sentence.differences)


def test_evidence_may_lie_in_several_sources():
    sources = [
        "It rained all week. The council approved a new bridge.",
        "",
        "Tea is served. The bridge will cost 4 million euros.",
    ]
    found = check(sources, "The council approved a new bridge, which will cost 4 million euros.")
    evidence = found.sentences[0].evidence
    assert found.label == "supported" and [one.source for one in evidence] == [0, 2]
    assert all(sources[one.source][slice(*one.span)] == one.text for one in evidence)


def test_hebrew():
    source = "המועצה אישרה גשר חדש. הגשר יעלה 4 מיליון שקלים. העבודות יחלו באביב."
    found = check(source, "גשר חדש אושר על ידי המועצה. הגשר יעלה 9 מיליון שקלים. פינגווינים אוכלים דגים.")
    assert [sentence.label for sentence in found.sentences] == ["supported", "contradicted", "unsupported"]
    assert 'dir="rtl"' in found.to_html()


def test_nothing_to_check_or_to_check_against():
    assert check("", "It rained.").label == check([], "It rained.").label == "unsupported"
    with pytest.raises(ValueError, match="the claim is blank"):
        check(NEWS, " ")


def test_many():
    pairs = [(NEWS, "Work will start in the spring."), ([NEWS, LEASE], ANSWER), (NEWS, None)]
    with pytest.raises(ValueError, match="pair 2"):
        check_many(pairs)
    with pytest.warns(UserWarning, match="skipped 1"):
        *found, skipped = check_many(pairs, workers=2, errors="skip")
    assert skipped is None and [one.to_dict() for one in found] == [check(*pair).to_dict() for pair in pairs[:2]]
    assert check_many(pd.DataFrame(pairs[:1]))[0].label == "supported"


def test_the_command(tmp_path):
    def run(*arguments, **options):
        return CliRunner().invoke(main, ["check", *map(str, arguments)], catch_exceptions=False, **options)

    result = run(LEASE, ANSWER, "--html", tmp_path / "page.html")
    assert result.exit_code == 1 and f"{LEASE}:5" in result.stdout and "900 euros" in result.stdout
    assert "<mark>700 euros" in (tmp_path / "page.html").read_text(encoding="utf-8")
    assert json.loads(run(LEASE, ANSWER, "--json").stdout) == check(LEASE, ANSWER).to_dict()
    assert run(LEASE, "-", input="Notices must be given in writing.").exit_code == 0
    assert run(LEASE, tmp_path / "absent").exit_code == run(LEASE, "-", input="").exit_code == 2
