import csv
import datetime
import gzip
import io
import json
import shutil
import subprocess
import sys
import time

import pytest

from treematch import score_pairs
from treematch.jobs.journal import Journal
from treematch.paraphrase import fitted
from treematch.paraphrase.judge import Judge
from treematch.tables import workbooks

COMMAND = [sys.executable, "-m", "treematch", "score"]


def records(text, **dialect):
    return list(csv.DictReader(io.StringIO(text, newline=""), **dialect))


def test_every_row_comes_out_with_its_score(run, example_pairs):
    result = run("score", "pairs.csv")
    rows = records(result.stdout)
    assert list(rows[0]) == ["id", "text1", "text2", "label", "probability", "predicted_label", "differences", "error"]
    assert [(row["text1"], row["text2"]) for row in rows] == example_pairs
    assert [float(row["probability"]) for row in rows] == pytest.approx(score_pairs(example_pairs), abs=1e-6)
    assert "negation" in rows[13]["differences"]
    assert result.stderr.startswith("20 rows: ")


def test_bad_rows_get_an_error_and_lose_nothing(run):
    long = "word " * 30_000
    text = f"text1,text2\n,alone\nIt rains,It rains\nwell,then,again\nПривет мир,hello\n{long},short\n"
    result = run("score", "-", input=text)
    csv.field_size_limit(max(csv.field_size_limit(), len(long)))
    blank, good, surplus, foreign, oversized = records(result.stdout)
    assert (good["label"], good["error"]) == ("paraphrase", "")
    assert (blank["probability"], blank["label"], surplus["text2"], oversized["text1"]) == ("", "", "then,again", long)
    for row, cause in ((blank, "blank"), (surplus, "3 cells"), (foreign, "script"), (oversized, "limit")):
        assert cause in row["error"]
    assert "4 errors (the first: standard input, line 2: " in result.stderr


def test_the_inputs_style_is_kept(run):
    assert run("score", "-", input="\ufefftext1;text2\na, b;a, b\n").stdout.startswith("\ufefftext1;text2;probability;")
    assert run("score", "-", "--bom", input="text1,text2\na,a\n").stdout.startswith("\ufefftext1,")
    assert run("score", "-", "--no-header", input='"So" be it\tit "is"\n').stdout.startswith('"So" be it\tit "is"\t0.')
    hebrew = "text1,text2\nשלום רב,שלום רב\n"
    assert "\nשלום רב," in run("score", "-", "--encoding", "cp1255", input=hebrew.encode("cp1255")).stdout
    assert run("score", "-", "--encoding", "utf-16", input=hebrew.encode("utf-16")).stdout.startswith("\ufefftext1")


def test_json_lines_keep_their_values(run):
    given = [{"text1": "It rains", "text2": "It rains", "tags": [1, None], "label": 1}, {"text1": "=1+1 \ud83d"}]
    lines = run("score", "-", input="\n".join([*map(json.dumps, given), "{oops"])).stdout.splitlines()
    first, second, third = map(json.loads, lines)
    assert given[0].items() <= first.items() and first["predicted_label"] == "paraphrase"
    assert (second["text1"], second["probability"]) == (given[1]["text1"], None)
    assert third["unread_line"] == "{oops" and "JSON" in third["error"]


@pytest.mark.parametrize("name", ["out.tsv", "out.jsonl", "OUT.CSV.GZ", "out.jsonl.xz", "out.xlsx"])
def test_each_format_reads_back(run, folder, name):
    if name.endswith(".xlsx"):
        pytest.importorskip("openpyxl", reason="needs the xlsx extra")
    before = {path.name for path in folder.iterdir()}
    assert run("score", "pairs.csv", "-o", name).stdout == ""
    assert {path.name for path in folder.iterdir()} == before | {name}
    run("score", name, "-o", "again.csv")
    expected = records(run("score", "pairs.csv").stdout)
    again = records((folder / "again.csv").read_text())
    for row in expected + again:
        row["probability"] = float(row["probability"])  # a spreadsheet has 1 for 1.0
    assert [{key: row[key] for key in expected[0]} for row in again] == expected
    assert all(float(row["predicted_probability"]) == row["probability"] for row in again)


def test_texts_never_become_formulas(run, folder):
    (folder / "a.csv").write_text("text1,text2,=n\n=1+1,@home now,-3.5\n")
    assert run("score", "a.csv").stdout.splitlines()[1].startswith("'=1+1,'@home now,-3.5,")
    openpyxl = pytest.importorskip("openpyxl", reason="needs the xlsx extra")
    run("score", "a.csv", "-o", "a.xlsx")
    header, row = openpyxl.load_workbook("a.xlsx").active.rows
    assert [(cell.value, cell.data_type) for cell in (header[2], row[0])] == [("=n", "s"), ("=1+1", "s")]
    assert row[3].data_type == "n"


def test_a_workbook_keeps_numbers_and_dates(run, folder, monkeypatch):
    openpyxl = pytest.importorskip("openpyxl", reason="needs the xlsx extra")
    rows = [("text1", "text2", "day", "count"), ("It rains", "It pours", datetime.datetime(2024, 3, 14, 9, 30), 7)]
    workbooks.write_workbook("in.xlsx", rows)
    run("score", "in.xlsx", "-o", "out.xlsx")
    assert [row[:4] for row in openpyxl.load_workbook("out.xlsx").active.values] == rows
    monkeypatch.setattr(workbooks, "MAX_ROWS", 5)
    run("score", "pairs.csv", "-o", "large.xlsx", fails="write .csv instead")


def test_a_missing_extra_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    monkeypatch.setitem(sys.modules, "distributed", None)
    run("score", "pairs.csv", "-o", "out.xlsx", fails="treematch[xlsx]")
    run("score", "pairs.csv", "--scheduler", "unused", fails="treematch[dask]")


def test_the_input_is_never_overwritten(run, folder):
    before = (folder / "pairs.csv").read_bytes()
    (folder / "link.csv").symlink_to("pairs.csv")
    shutil.copy("pairs.csv", "out.csv.partial")
    for arguments in (["-o", "./pairs.csv"], ["-o", "link.csv"], ["--html", "pairs.csv"]):
        run("score", "pairs.csv", *arguments, fails="would be overwritten")
    run("score", "out.csv.partial", "-o", "out.csv", fails="would be overwritten")
    run("score", "pairs.csv", "-o", "both", "--html", "both", fails="two outputs")
    assert (folder / "pairs.csv").read_bytes() == before


def test_a_link_is_not_replaced(run, folder):
    (folder / "link.csv").symlink_to("faq.txt")
    run("score", "pairs.csv", "-o", "link.csv", fails="name a regular file")
    assert (folder / "link.csv").is_symlink()


def test_a_late_refusal_leaves_the_old_output(run, folder, long_file):
    (folder / "out.csv").write_text("old")
    with open(long_file, "ab") as file:
        file.write(b"caf\xe9,cafe\n")
    run("score", long_file, "-o", "out.csv", fails="long.csv, line 5003: not UTF-8")
    assert [path.read_text() for path in folder.glob("out*")] == ["old"]


def test_workers_change_nothing(run, long_file):
    assert run("score", long_file, "--workers", "3").stdout == run("score", long_file).stdout


def fill_the_disk(*arguments):
    resource = pytest.importorskip("resource", reason="needs a limit on file sizes")
    limited = subprocess.run(
        [*COMMAND, *arguments],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
        capture_output=True,
        text=True,
    )
    assert limited.returncode == 1
    assert limited.stderr.count("\n") == 1 and "--resume" in limited.stderr


def test_resume_after_a_kill(run, folder, long_file):
    journal = folder / "out.csv.gz.journal"
    with subprocess.Popen([*COMMAND, long_file, "-o", "out.csv.gz"]) as process:
        while process.poll() is None and not (journal.exists() and journal.read_bytes().count(b"\n") > 3):
            time.sleep(0.002)
        process.kill()
    assert not (folder / "out.csv.gz").exists()
    resumed = run("score", long_file, "-o", "out.csv.gz", "--resume", "--workers", "2", "--html", "resumed.html")
    whole = run("score", long_file, "--html", "whole.html")
    assert gzip.decompress((folder / "out.csv.gz").read_bytes()) == whole.stdout_bytes
    assert resumed.stderr == whole.stderr
    assert (folder / "resumed.html").read_bytes() == (folder / "whole.html").read_bytes()
    assert [path.name for path in folder.glob("out*")] == ["out.csv.gz"]


def test_resume_after_a_full_disk_and_its_refusals(run, folder, long_file, monkeypatch):
    fill_the_disk(long_file, "-o", "out.csv")
    resume = "score", long_file, "-o", "out.csv", "--resume"
    run(*resume, "--columns", "text2", "text1", fails="the options changed")
    run(*resume, "--lang", "en", fails="the options changed")
    run("train", "pairs.csv", "-o", "model", "--method", "tree-match")
    run(*resume, "--model", "model", fails="the model changed")
    original = (folder / long_file).read_bytes()
    (folder / long_file).write_bytes(original.replace(b"museum", b"musical"))
    run(*resume, fails="the input changed")
    (folder / long_file).write_bytes(original)
    with open("out.csv.partial", "rb+") as partial:  # as a power cut may leave it
        partial.seek(150_000)
        partial.write(bytes(100))
    whole = run("score", long_file).stdout_bytes
    judged, verdicts = [], Judge.verdicts
    monkeypatch.setattr(Judge, "verdicts", lambda judge, pairs: judged.extend(pairs) or verdicts(judge, pairs))
    run(*resume)
    assert (folder / "out.csv").read_bytes() == whole
    assert 0 < len(judged) < 4900


def test_resume_needs_files_and_a_known_journal(run, folder):
    run("score", "pairs.csv", "--resume", fails="-o OUT")
    run("score", "-", "-o", "out.csv", "--resume", input="text1,text2\n", fails="read again")
    assert "first row" in run("score", "pairs.csv", "-o", "out.csv", "--resume").stderr
    (folder / "new.csv.journal").write_text('{"kind": "score journal", "version": 99}\n')
    run("score", "pairs.csv", "-o", "new.csv", "--resume", fails="another release")


@pytest.mark.parametrize("version", [1, 2])
def test_a_journal_is_read_up_to_its_last_sound_block(folder, saved, version):
    (folder / "out.partial").write_bytes(b"ab\ncd\ntorn")
    shutil.copy(saved / f"score-{version}.journal", "out.journal")
    with Journal("out", {"input": "x"}) as journal:
        assert list(journal.resume()) == [[], [[0.25, "different"]]]
        if sys.platform != "win32":
            with pytest.raises(ValueError, match="another run"), Journal("out", {}):
                pass
    assert (folder / "out.partial").read_bytes() == b"ab\ncd\n"


def test_a_changed_result_in_a_journal_is_not_trusted(folder, saved):
    (folder / "out.partial").write_bytes(b"ab\ncd\n")
    (folder / "out.journal").write_text((saved / "score-2.journal").read_text().replace("0.25", "0.75"))
    with Journal("out", {"input": "x"}) as journal:
        assert list(journal.resume()) == [[]]


def test_a_journal_knows_a_users_model_as_the_first_release_did(saved):
    assert fitted.fingerprint(saved / "classifier-combined-1.safetensors") == "76efb52e45baa4ae"


def test_a_report_is_bounded_and_keeps_text_as_text(run, folder, long_file):
    run("score", long_file, "-o", "out.csv", "--html", "long.html")
    assert (folder / "long.html").read_text().count('class="tm-comparison"') == 20
    (folder / "<i>.csv").write_text("text1,text2\n<script>alert(1)</script> now,<img src=x> later\n")
    run("score", "<i>.csv", "--html", "page.html")
    page = (folder / "page.html").read_text()
    assert "&lt;" in page and not any(tag in page for tag in ("<script", "<img", "<i>"))
