"""A file holds what its name promises, for every command."""

import bz2
import gzip
import json
import lzma
from pathlib import Path

import pytest

TREES = Path(__file__).parents[2] / "examples" / "left.conllu"
COMPRESSIONS = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
READERS = [
    ("pairs.csv", ["score"]),
    ("pairs.csv", ["evaluate"]),
    ("headlines.tsv", ["mine"]),
    ("faq.txt", ["mine"]),
    ("faq.txt", ["parse"]),
    ("faq.txt", ["tokenize"]),
    (TREES, ["match", "--trees", str(TREES)]),
]


@pytest.mark.parametrize("suffix", COMPRESSIONS)
@pytest.mark.parametrize(("name", "command"), READERS)
def test_every_command_reads_every_compression(run, folder, name, command, suffix):
    packed = folder / f"packed{Path(name).suffix}{suffix}"
    packed.write_bytes(COMPRESSIONS[suffix].compress(Path(name).read_bytes()))
    assert run(*command, packed.name).stdout == run(*command, str(name)).stdout
    packed.write_bytes(packed.read_bytes()[:-12])
    run(*command, packed.name, fails="truncated")


@pytest.mark.parametrize(("name", "command"), READERS)
def test_other_compressions_are_refused_by_name(run, folder, name, command):
    packed = folder / f"packed{Path(name).suffix}.zst"
    packed.write_bytes(b"\x28\xb5\x2f\xfd")
    run(*command, packed.name, fails=".gz, .bz2, .xz")


@pytest.mark.parametrize("suffix", COMPRESSIONS)
@pytest.mark.parametrize("command", [("score", "pairs.csv"), ("mine", "pairs.csv", "--column", "text1", "--clusters")])
def test_results_are_compressed_as_named(run, folder, command, suffix):
    plain = run(*command, "--html", "page.html").stdout_bytes
    run(*command, "-o", f"out{suffix}", "--html", f"page.html{suffix}")
    unpack = COMPRESSIONS[suffix].decompress
    assert unpack((folder / f"out{suffix}").read_bytes()) == plain
    assert unpack((folder / f"page.html{suffix}").read_bytes()) == (folder / "page.html").read_bytes()


@pytest.mark.parametrize("command", [("score", "pairs.csv"), ("mine", "headlines.tsv"), ("mine", "faq.txt")])
def test_json_is_one_array(run, folder, command):
    for name in ("out.json", "out.jsonl"):
        run(*command, "-o", name)
    lines = (folder / "out.jsonl").read_text().splitlines()
    assert json.loads((folder / "out.json").read_text()) == list(map(json.loads, lines))


@pytest.mark.parametrize(
    ("command", "name", "cause"),
    [
        ("score", "out.csv.zst", ".gz, .bz2, .xz"),
        ("score", "out.zip", ".gz, .bz2, .xz"),
        ("score", "out.xlsx.gz", "cannot be compressed"),
        ("score", "out.feather", ".jsonl, .json, .xlsx or .parquet"),
        ("score", "out.html", ".jsonl, .json, .xlsx or .parquet"),
        ("train", "model.gz", "cannot be compressed"),
    ],
)
def test_a_name_that_we_cannot_honour_is_refused(run, folder, command, name, cause):
    run(command, "pairs.csv", "-o", name, fails=cause)
    assert not list(folder.glob(f"{name}*"))
