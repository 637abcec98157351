"""The commands on raw text."""

import gzip

import pytest
from click.testing import CliRunner

import treematch
from treematch.cli import main

LINES = "We don't know.\nהלכנו לעיר, וחזרנו\n"


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def test_tokenize():
    assert run("tokenize", "-", stdin=LINES + "да, нет").stdout == "We do n't know .\nהלכנו ל עיר , ו חזרנו\nда , нет\n"


def test_parse_writes_conllu_that_spells_out_its_text():
    sentences = run("parse", "-", stdin=LINES).stdout.removesuffix("\n\n").split("\n\n")
    for number, (sentence, text) in enumerate(zip(sentences, LINES.splitlines(), strict=True), 1):
        identifier, comment, *lines = sentence.split("\n")
        assert (identifier, comment) == (f"# sent_id = {number}", f"# text = {text}")
        spelled, covered = "", 0
        for cells in (line.split("\t") for line in lines):
            assert len(cells) == 10
            assert all(cells)
            if (last := int(cells[0].split("-")[-1])) > covered:
                spelled, covered = spelled + cells[1] + " " * (cells[9] != "SpaceAfter=No"), last
        assert spelled == text + " "


@pytest.mark.parametrize("command", ["parse", "tokenize"])
def test_files_as_people_save_them(command, tmp_path):
    saved = ("\ufeff\n" + LINES.replace("\n", " \r\n\r\n")).encode()
    (tmp_path / "texts.txt").write_bytes(saved)
    (tmp_path / "texts.txt.gz").write_bytes(gzip.compress(saved))
    for name in ("texts.txt", "texts.txt.gz"):
        assert run(command, tmp_path / name, "--workers", 2).stdout == run(command, "-", stdin=LINES).stdout


@pytest.mark.parametrize("command", ["parse", "tokenize"])
def test_a_bad_line_is_named_or_skipped(command):
    lines = "sun\n\n" + "a" * 100_001 + "\nmoon\n"
    stopped, skipped = run(command, "-", stdin=lines), run(command, "-", "--errors", "skip", stdin=lines)
    assert stopped.exit_code == 1
    assert "standard input, line 3: the text has 100,001 characters" in stopped.stderr
    assert skipped.stdout == run(command, "-", stdin="sun\nmoon").stdout
    assert "skipped 1 line" in skipped.stderr


def test_match_takes_two_texts():
    texts = "The cat sat down", "A kitten sat down"
    assert run("match", *texts).stdout == f"{treematch.best_match(*texts)}\n"
    assert "two texts" in run("match", "only", "three", "words").stderr
    assert run("match", "sun", " ").stderr == "Error: the text is blank\n"
