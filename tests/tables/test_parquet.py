import datetime
import json
import sys
from decimal import Decimal
from unittest.mock import Mock

import pandas as pd
import pytest

from treematch.jobs.journal import Journal
from treematch.tables import parquet

pa = pytest.importorskip("pyarrow", reason="needs the parquet extra")
pq = pytest.importorskip("pyarrow.parquet")

ADDED = ["probability", "predicted_label", "differences", "error"]


@pytest.fixture
def typed(folder, monkeypatch):
    """The example pairs in `in.parquet`, beside columns of awkward types. Groups, batches and rows do not line up."""
    monkeypatch.setattr(parquet, "_ROWS_READ", 4)
    monkeypatch.setattr(parquet, "_ROWS_WRITTEN", 9)
    table = pa.Table.from_pandas(pd.read_csv("pairs.csv")).replace_schema_metadata()
    others = {
        "small": (3, pa.int8()),
        "huge": (2**64 - 1, pa.uint64()),
        "price": (Decimal("12.50"), pa.decimal128(20, 2)),
        "when": (1_700_000_000_123_456_789, pa.timestamp("ns", "Asia/Jerusalem")),
        "day": (datetime.date(2024, 3, 14), pa.date32()),
        "took": (datetime.timedelta(seconds=90), pa.duration("ms")),
        "raw": (b"\xff\0", pa.binary()),
        "kind": ("=1+1", pa.dictionary(pa.int32(), pa.string())),
        "vector": ([0.5, 0.25], pa.list_(pa.field("element", pa.float32()))),
        "meta": ({"a": 1}, pa.struct([("a", pa.int16())])),
    }
    for name, (value, kind) in others.items():
        table = table.append_column(name, pa.array([value, None] * (len(table) // 2), kind))
    pq.write_table(table, "in.parquet", row_group_size=7)
    return pq.read_table("in.parquet")


def test_score_keeps_every_type(run, printed, typed):
    run("score", "in.parquet", "-o", "out.parquet", "--workers", "2")
    scored = pq.read_table("out.parquet")
    assert scored.column_names == typed.column_names + ADDED
    assert scored.select(typed.column_names).equals(typed)
    assert scored["probability"].to_pylist() == [float(row["probability"]) for row in printed("score", "pairs.csv")]


def test_mine_keeps_every_type(run, typed):
    run("mine", "in.parquet", "--column", "text1", "--clusters", "-o", "groups.parquet")
    groups = pq.read_table("groups.parquet")
    assert groups.select(typed.column_names).equals(typed) and groups["cluster"].type == pa.int64()
    run("mine", "in.parquet", "--column", "text1", "--against", "in.parquet", "--against-column", "text2", "-o", "p.pq")
    pairs = pq.read_table("p.pq")
    assert len(pairs) > 5
    for side in "12":
        rows = typed.take([row - 1 for row in pairs[f"row_{side}"].to_pylist()])
        assert all(pairs[f"{name}_{side}"].equals(rows[name]) for name in typed.column_names)


def test_evaluate_and_train_read_it_as_they_read_csv(run, folder, typed):
    assert run("evaluate", "in.parquet", "--json").stdout == run("evaluate", "pairs.csv", "--json").stdout
    for name in ("in.parquet", "pairs.csv"):
        run("train", name, "-o", f"{name}.model")
    assert (folder / "in.parquet.model").read_bytes() == (folder / "pairs.csv.model").read_bytes()


def test_it_goes_to_text_formats(run, folder, typed):
    run("score", "in.parquet", "-o", "out.jsonl")
    first = json.loads((folder / "out.jsonl").read_text().splitlines()[0], parse_float=Decimal)
    assert (first["huge"], str(first["price"]), first["day"]) == (2**64 - 1, "12.50", "2024-03-14")
    assert (first["vector"], first["meta"], ".123456789" in first["when"]) == ([0.5, 0.25], {"a": 1}, True)
    assert len(run("score", "in.parquet").stdout.splitlines()) == len(typed) + 1


def test_other_formats_get_the_types_of_their_values(run, folder):
    rows = [{"n": 1, "x": 1, "flag": True, "mixed": 1}, {"n": 2**62, "x": 0.5, "flag": None, "mixed": "one"}]
    lines = (json.dumps({"text1": "It rains", "text2": "It pours", **row}) for row in rows)
    run("score", "-", "-o", "out.parquet", input="\n".join(lines))
    scored = pq.read_table("out.parquet", columns=list(rows[0]))
    assert list(map(str, scored.schema.types)) == ["int64", "double", "bool", "string"]
    assert scored.to_pylist() == [rows[0] | {"mixed": "1"}, rows[1]]
    run("score", "-", "-o", "out.parquet", input="zip,text1,text2\n02134,It rains,It pours\n")
    assert pq.read_table("out.parquet")["zip"].to_pylist() == ["02134"]


def test_pandas_gets_its_index_back(run):
    frame = pd.read_csv("pairs.csv", index_col="id").astype({"label": "category"})
    frame.to_parquet("in.parquet")
    run("score", "in.parquet", "-o", "out.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet").drop(columns=ADDED), frame)


def test_missing_texts_and_no_rows(run):
    table = pa.table({"text1": ["It rains", None], "text2": ["It pours", "It pours"]})
    pq.write_table(table, "in.parquet")
    assert "in.parquet, row 2: " in run("score", "in.parquet", "-o", "out.parquet").stderr
    assert pq.read_table("out.parquet")["probability"].null_count == 1
    pq.write_table(table.slice(0, 0), "in.parquet")
    run("score", "in.parquet", "-o", "out.parquet")
    assert pq.read_table("out.parquet").shape == (0, 6)


def test_times_are_read_from_their_own_type(run):
    pd.read_csv("headlines.tsv", sep="\t", parse_dates=["time"]).to_parquet("in.parquet")
    flags = "--source", "site", "--time", "time", "--within", "6h"
    assert run("mine", "in.parquet", *flags).stdout == run("mine", "headlines.tsv", *flags).stdout


def test_a_stopped_run_resumes(run, typed, monkeypatch):
    run("score", "in.parquet", "-o", "whole.parquet")
    with monkeypatch.context() as patch:
        patch.setattr(Journal, "finish", Mock(side_effect=MemoryError))
        run("score", "in.parquet", "-o", "out.parquet", fails="out of memory")
    assert "first row" not in run("score", "in.parquet", "-o", "out.parquet", "--resume").stderr
    assert pq.read_table("out.parquet").equals(pq.read_table("whole.parquet"))


def test_refusals(run, folder, typed, monkeypatch):
    (folder / "cut.parquet").write_bytes((folder / "in.parquet").read_bytes()[:-50])
    run("score", "cut.parquet", fails="cut.parquet is not a Parquet file, or is damaged")
    (folder / "parts.parquet").mkdir()
    run("score", "parts.parquet", fails="is a folder")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    run("score", "in.parquet", fails="treematch[parquet]")
    run("score", "pairs.csv", "-o", "out.parquet", fails="treematch[parquet]")
