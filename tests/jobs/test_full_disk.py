"""A full disk gets one line that names the file, and leaves the old file as it was."""

import os
import subprocess
import sys

import pytest

resource = pytest.importorskip("resource", reason="needs a limit on file sizes")
TWO_ROWS = "text1,text2\nIt rains,It pours\n"


@pytest.mark.parametrize(
    ("arguments", "needs", "settings"),
    [
        (["score", "-", "--html", "out.html"], None, {}),
        (["score", "-", "-o", "out.xlsx"], "openpyxl", {"OPENPYXL_LXML": "False"}),
        (["mine", "faq.txt", "--threshold", "0", "-o", "out.xlsx"], "openpyxl", {}),
        (["score", "-", "-o", "out.parquet"], "pyarrow", {}),
        (["train", "pairs.csv", "-o", "out.model"], None, {}),
        (["mine", "headlines.tsv", "--threshold", "0", "-o", "out.csv"], None, {}),
    ],
)
def test_the_message_names_the_file(folder, arguments, needs, settings):
    if needs:
        pytest.importorskip(needs, reason=f"needs {needs}")
    output = folder / arguments[-1]
    output.write_text("old")
    limited = subprocess.run(
        [sys.executable, "-B", "-m", "treematch", *arguments],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        env=os.environ | settings,
        input=TWO_ROWS,
        capture_output=True,
        text=True,
    )
    assert limited.returncode == 1
    assert limited.stderr.count("\n") == 1 and output.name in limited.stderr, limited.stderr
    assert output.read_text() == "old" and not list(folder.glob(".*out*"))
