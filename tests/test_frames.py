"""The tables and arrays of Arrow and Polars work wherever those of pandas do."""

import datetime

import numpy as np
import pandas as pd
import pytest

import cwembed
import treematch

COLUMNS = {
    "a": ["The bank sued the tenant", "The fine is 40 euros", "It rains", "The pilot opened the box"],
    "b": ["The tenant was sued by the bank", "The fine is 400 euros", "Prices fell", "The box was opened by the pilot"],
}
PAIRS = list(zip(*COLUMNS.values(), strict=True))
TEXTS = COLUMNS["a"] + COLUMNS["b"]


def arrow(module="pyarrow"):
    return pytest.importorskip(module, reason="needs the parquet extra")


def polars():
    return pytest.importorskip("polars", reason="needs Polars")


TABLES = {
    "pandas": lambda columns: pd.DataFrame(columns).rename(index=lambda at: 9 - at),
    "arrow": lambda columns: arrow().table(columns),
    "batch": lambda columns: arrow().record_batch(columns),
    "stream": lambda columns: arrow().table(columns).to_reader(3),
    "dataset": lambda columns: arrow("pyarrow.dataset").dataset(arrow().table(columns)),
    "polars": lambda columns: polars().DataFrame(columns),
    "lazy": lambda columns: polars().LazyFrame(columns),
}
ARRAYS = {
    "pandas": pd.Series,
    "arrow": lambda values: arrow().array(values),
    "chunked": lambda values: arrow().chunked_array([values[:1], values[1:]]),
    "polars": lambda values: polars().Series(values),
} | {f"{name} table": lambda values, make=make: make({"column": values}) for name, make in TABLES.items()}


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_tables_of_pairs(table):
    expected = treematch.score_pairs(PAIRS).tolist()
    assert treematch.score_pairs(table(COLUMNS)).tolist() == expected
    assert [found.probability for found in treematch.compare_pairs(table(COLUMNS))] == pytest.approx(expected)
    assert len(list(treematch.best_matches(table(COLUMNS)))) == len(PAIRS)
    model = treematch.ParaphraseClassifier().fit(table(COLUMNS), table({"y": [1, 0, 0, 1]}))
    assert model.predict(table(COLUMNS)).tolist() == [1, 0, 0, 1]
    with pytest.raises(ValueError, match=r"two columns, got \['a', 'b', 'c'\]"):
        treematch.score_pairs(table(COLUMNS | {"c": COLUMNS["a"]}))
    with pytest.raises(ValueError, match=r"pair 1: .*blank"):
        treematch.score_pairs(table({"a": ["It rains", None], "b": ["It pours"] * 2}))


@pytest.mark.parametrize("column", ARRAYS.values(), ids=ARRAYS)
def test_columns_of_texts(column):
    assert [tree.words for tree in treematch.parse_many(column(TEXTS))] == [treematch.parse(t).words for t in TEXTS]
    sources, times = list("xxxxyyyy"), [datetime.datetime(2024, 3, day) for day in (1, 1, 1, 1, 2, 2, 2, 9)]
    found = treematch.mine(column(TEXTS), sources=column(sources), times=column(times), within="1d")
    assert found[["i", "j"]].tolist() == [(0, 4)]
    assert treematch.cluster(column(TEXTS)).tolist() == treematch.cluster(TEXTS).tolist()
    fitted, expected = (treematch.RecursiveAutoencoder(epochs=1).fit(texts) for texts in (column(TEXTS), TEXTS))
    assert fitted.losses_ == expected.losses_


def test_arrow_scalars_and_lists():
    pa = arrow()
    table = pa.table(COLUMNS)
    assert treematch.compare(table["a"][0], table["b"][0]).texts == PAIRS[0]
    assert treematch.score_pairs(zip(*table.columns, strict=True)).tolist() == treematch.score_pairs(PAIRS).tolist()
    assert treematch.Tree.from_heads(pa.array(["It", "rains"]), pa.array([2, 0])).heads == (2, 0)
    vectors = cwembed.Vectors(pa.array(["sun", "moon"]), pa.array([[1.0, 0.0], [0.0, 1.0]]))
    assert vectors.lookup(pa.array(["moon"])).tolist() == [[0, 1]]


def test_comparisons_become_a_dataframe():
    frame = pd.DataFrame([*PAIRS[:2], (None, "It rains")], index=list("xyz"))
    with pytest.warns(UserWarning, match="skipped 1"):
        found = treematch.to_dataframe(treematch.compare_pairs(frame, errors="skip"), index=frame.index)
    assert list(found) == ["text1", "text2", "lang", "probability", "label", "differences", "kinds"]
    changed = found.loc["y"]
    assert (changed.text2, changed.kinds, changed.differences) == (
        PAIRS[1][1],
        ["number"],
        "number: 40 euros → 400 euros",
    )
    assert found.probability[:2].tolist() == pytest.approx(treematch.score_pairs(PAIRS[:2]))
    assert np.isnan(found.probability["z"]) and len(treematch.to_dataframe([])) == 0
    with pytest.raises(ValueError, match="item 0 must be a Comparison"):
        treematch.to_dataframe(PAIRS)
