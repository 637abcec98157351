"""Cells come out as they went in."""

import datetime
import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from treematch.tables.json_values import from_json, to_json

TEXTS = '"text1": "It rains", "text2": "It pours"'


def strict_json(text):
    return json.loads(text, parse_float=Decimal, parse_constant=pytest.fail)


@pytest.fixture
def openpyxl():
    return pytest.importorskip("openpyxl", reason="needs the xlsx extra")


@pytest.fixture
def workbook(folder):
    """Write `in.xlsx` as Excel does, with shared strings and escapes. A cell may be a function that writes itself."""
    xlsxwriter = pytest.importorskip("xlsxwriter", reason="needs XlsxWriter")
    pytest.importorskip("openpyxl", reason="needs the xlsx extra")

    def write(*rows):
        with xlsxwriter.Workbook("in.xlsx") as book:
            sheet = book.add_worksheet()
            for row, cells in enumerate([("text1", "text2"), *rows]):
                for column, cell in enumerate(cells):
                    cell(sheet, row, column) if callable(cell) else sheet.write_string(row, column, cell)
        return "in.xlsx"

    return write


@pytest.mark.parametrize("number", ["98765432109876543210.0123456789", "1e400", "1.50", "-0", "1E-7", "9" * 5000])
def test_json_numbers_keep_their_digits(run, number):
    line = run("score", "-", input=f'{{"n": {number}, "deep": [{{"n": {number}}}], {TEXTS}}}').stdout
    assert line.startswith(f'{{"n": {number}, "deep": [{{"n": {number}}}], ')


def test_what_python_writes_for_nan_becomes_json(run):
    record = strict_json(run("score", "-", input=f'{{"a": NaN, "b": -Infinity, {TEXTS}}}').stdout)
    assert (record["a"], float(record["b"])) == (None, float("-inf"))


@given(st.from_regex(r"-?(0|[1-9][0-9]{0,30})(\.[0-9]{1,30})?([eE][+-]?[0-9]{1,4})?", fullmatch=True))
def test_any_json_number_is_written_as_it_was_read(number):
    assert to_json(from_json(f"[{number}]"), str) == f"[{number}]"


@pytest.mark.parametrize("before", ["\t", " ", "\r", "\n", "\xa0"])
def test_a_formula_after_white_space_stays_text(printed, before):
    (row,) = printed("score", "-", input=f'text1,text2\n"{before}=1+1",two\n'.encode())
    assert row["text1"].startswith("'") and row["text1"].endswith("=1+1")


def test_escapes_in_a_workbook(run, folder, workbook, openpyxl):
    texts = ["one\r\ntwo", "a _x0041_ b"]
    run("score", workbook(texts), "-o", "out.xlsx")
    for name in ("in.xlsx", "out.xlsx"):
        run("score", name, "-o", "out.jsonl")
        record = json.loads((folder / "out.jsonl").read_text())
        assert [record["text1"], record["text2"]] == texts


def test_formulas_and_error_values(run, folder, workbook):
    def formula(*value):
        return lambda sheet, row, column: sheet.write_formula(row, column, "=UPPER(C1)", None, *value)

    cells = formula("It rains"), formula(), formula("#N/A"), "#DIV/0!"
    run("score", workbook(*(("It rains", cell) for cell in cells)), "-o", "out.jsonl")
    stored, unstored, missing, pasted = map(json.loads, (folder / "out.jsonl").read_text().splitlines())
    assert (stored["text2"], stored["label"]) == ("It rains", "paraphrase")
    assert "no stored value" in unstored["error"] and "#N/A" in missing["error"] and "#DIV/0!" in pasted["error"]
    assert unstored["probability"] is missing["probability"] is None


def test_a_duration_stays_one_and_a_bare_formula_is_an_error(run, folder, openpyxl):
    book, took = openpyxl.Workbook(), datetime.timedelta(hours=26, minutes=5)
    for row in ("text1", "text2", "took"), ("It rains", "It pours", took), ("It rains", "=B2", took):
        book.active.append(row)
    book.save("in.xlsx")
    run("score", "in.xlsx", "-o", "out.xlsx")
    _, good, bad = openpyxl.load_workbook("out.xlsx").active.values
    assert (good[2], bad[1]) == (took, "=B2") and "no stored value" in bad[-1]
    assert "\t26:05:00\t" in run("score", "in.xlsx").stdout
