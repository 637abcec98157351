import subprocess
import sys
import time

import pytest
from click.testing import CliRunner
from toy_corpus import text

import cwembed
from cwembed.cli import main

SMALL = ["--dim", "12", "--hidden", "16", "--ngram", "3", "--curriculum", "30,100"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus.txt").write_text(text(10_000))
    return tmp_path


def run(*arguments, **options):
    return CliRunner().invoke(main, arguments, catch_exceptions=False, **options)


@pytest.mark.parametrize("output", ["vectors.safetensors", "vectors.txt", "vectors.bin.gz"])
def test_train_then_neighbors(output, folder):
    trained = run("train", "corpus.txt", "-o", output, *SMALL)
    assert (trained.exit_code, trained.stdout) == (0, "")
    assert trained.stderr.count("held-out loss") == 4
    assert {path.name for path in folder.iterdir()} == {"corpus.txt", output}
    rows = [line.split("\t") for line in run("neighbors", output, "Noun1", "-n", "3").stdout.splitlines()]
    assert [word[:4] for word, _ in rows] == ["noun"] * 3
    assert 0.5 < float(rows[-1][1]) <= float(rows[0][1]) <= 1


def test_standard_input_and_folding_options():
    options = "--keep-case", "--keep-numbers", "--checkpoint", "network", "-q"
    assert run("train", "-", "-o", "v", *SMALL, *options, input="A a 1 2\n").stderr == ""
    assert cwembed.load_model("network").vectors.words == cwembed.load("v").words == ["A", "a", "1", "2"]


def test_convert(folder):
    (folder / "glove").write_text("sun 1 0\nmoon 0 0.5\n")
    run("convert", "glove", "-o", "ours")
    run("convert", "ours", "-o", "word2vec.txt")
    assert (folder / "word2vec.txt").read_text() == "2 2\nsun 1 0\nmoon 0 0.5\n"


def test_a_killed_run_resumes_to_the_same_vectors(folder):
    arguments = ["train", "corpus.txt", *SMALL, "--epochs", "20", "-q", "-o"]
    with subprocess.Popen([sys.executable, "-m", "cwembed", *arguments, "killed"]) as process:
        while process.poll() is None and not (folder / "killed.checkpoint").exists():
            time.sleep(0.002)
        process.kill()
    assert run(*arguments, "killed", "--resume").exit_code == 0
    run(*arguments, "whole")
    assert (folder / "killed").read_bytes() == (folder / "whole").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train missing.txt -o v", "missing.txt: No such file"),
        ("train corpus.txt -o nowhere/v", "no folder nowhere"),
        ("train corpus.txt -o corpus.txt", "would be overwritten"),
        ("train corpus.txt -o v.gz", "can be compressed"),
        ("train corpus.txt -o v --dim 0", "dim must be"),
        ("train corpus.txt -o v --learning-rate 1e38", "NaN"),
        ("neighbors corpus.txt sun", "corpus.txt, line 1"),
        ("neighbors glove zebra", "'zebra' is not among the 2 words"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause, folder):
    (folder / "glove").write_text("sun 1 0\nmoon 0 1\n")
    result = run(*arguments.split())
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1


def test_importing_the_package_leaves_the_trainer_out():
    probe = "import sys, cwembed; print({'tqdm', 'click', 'cwembed.training'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "set()"
