import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from treematch.tables.columns import Wanted
from treematch.tables.delimited import Splitter
from treematch.tables.labels import label_column, label_of
from treematch.tables.opening import Source, open_table

PAIRS = [
    ("The gate, sadly, is locked", 'He said "go home"; we went'),
    ('"Fine" was the answer', "הממשלה אישרה את התקציב"),
    ("Prices rose in May", "Prices fell in May"),
]
ROWS = [["id", "text1", "text2", "label"], *([str(at), *pair, str(at % 2)] for at, pair in enumerate(PAIRS))]


def saved(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def renamed(*header):
    return saved([header, *ROWS[1:]])


FORMS = {
    "clean.csv": saved(),
    "UPPER.CSV": saved(),
    "bom.csv": "\ufeff" + saved(),
    "crlf.csv": saved(lineterminator="\r\n"),
    "cr.csv": saved(lineterminator="\r"),
    "unended.csv": saved().rstrip(),
    "blank-rows.csv": "\n" + saved().replace("\n", "\n\n,,,\n  \n"),
    "all-quoted.csv": saved(quoting=csv.QUOTE_ALL),
    "spaced.csv": saved(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "semicolons.csv": saved(delimiter=";"),
    "tabs.csv": saved(delimiter="\t"),
    "declared.csv": "sep=|\n" + saved(delimiter="|"),
    "titled.csv": "Pairs, as of March\n# Source: here\nReport,,,\n\n" + saved(),
    "trailing.csv": saved([[*row, ""] for row in ROWS]),
    "reordered.csv": saved([row[::-1] for row in ROWS]),
    "padded.csv": renamed(" ID ", " TEXT 1", "Text_2 ", "Label"),
    "letters.csv": renamed("id", "sentence_A", "sentence_B", "label"),
    "quora.csv": renamed("id", "question1", "question2", "is_duplicate"),
    "unusual.csv": "Export,,,\n" + renamed("id", "original", "our rewrite", "ok"),
    "indexed.csv": renamed("", "original", "rewrite", "ok"),
    "remarks.csv": saved([[*row, "seen by the editor" if at else "remarks"] for at, row in enumerate(ROWS)]),
    "bare.tsv": "".join("\t".join(row) + "\n" for row in ROWS),
    "quoted.tsv": saved(delimiter="\t"),
    "all-quoted.tsv": saved(delimiter="\t", quoting=csv.QUOTE_ALL),
    "commas.txt": saved(),
    "packed.csv.gz": gzip.compress(saved().encode()),
    "objects.jsonl": "".join(json.dumps(dict(zip(ROWS[0], row, strict=True))) + "\n\n" for row in ROWS[1:]),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_pairs(read, name):
    assert read(FORMS[name], name) == PAIRS


@pytest.mark.parametrize("encoding", ["cp1255", "utf-16", "utf-16-le"])
def test_other_encodings_are_named_and_never_guessed(read, encoding):
    assert read(saved().encode(encoding), encoding=encoding) == PAIRS
    line = 3 if encoding == "cp1255" else 1
    with pytest.raises(ValueError, match=rf"pairs.csv, line {line}: .*not UTF-8.*--encoding"):
        read(saved().encode(encoding))


def test_columns_by_name_or_number(read):
    swapped = [pair[::-1] for pair in PAIRS]
    assert read(saved(), names=["TEXT2", "text1"]) == read(saved(), names=["3", "2"]) == swapped
    assert read(saved(ROWS[1:]), header=False) == PAIRS


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("a,b,c\nit is red,it is blue,it is green\n", {}, "among 'a', 'b', 'c'.*--columns"),
        ("id,text1,label\n1,it is red,paraphrase\n", {}, "--columns"),
        ("text1,text1,text2\nit is red,it is blue,it is green\n", {}, "--columns"),
        (saved(ROWS[1:]), {}, "looks like data.*--no-header"),
        (saved(), {"names": ["text1", "other"]}, "no column 'other'; the columns are 'id'"),
        (saved(), {"encoding": "klingon"}, "--encoding klingon"),
        ("\n\n", {}, "no rows"),
        ('[\n{"text1": "a", "text2": "b"},\n{"text1": "a", "text2": "b"}\n]', {"name": "a.json"}, "one object"),
        (gzip.compress(saved().encode())[:-9], {"name": "a.csv.gz"}, "truncated"),
        (b"\xd0\xcf", {"name": "a.xls"}, "save it as"),
    ],
)
def test_refusals_name_the_cause(read, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


def test_a_stray_quote_swallows_no_rows(read):
    rows = [('"It opens', "it is open"), ("it closes", 'it is closed"'), ('"whole"', "last one")]
    assert read("text1\ttext2\n" + "".join(f"{a}\t{b}\n" for a, b in rows), "a.tsv") == rows
    assert read('text1,text2\n"It opens,so\n"a, b",c\n') == [('"It opens', "so"), ("a, b", "c")]


def test_a_line_break_in_a_tsv_cell_is_an_error(read):
    halves = read(saved([("text1", "text2"), ("it is\nred", "it is blue")], delimiter="\t"), "a.tsv")
    assert "line break" in halves[0]


def test_quoting_that_first_shows_far_down_a_tsv(read):
    top = "text1\ttext2\n" + "a b\tc d\n" * 1500
    assert read(top + '"say ""hi"""\tx\n', "a.tsv")[-1] == ('say "hi"', "x")
    assert read(top + '"say hi"\tsay "hi"\n', "a.tsv")[-1] == ('"say hi"', 'say "hi"')


def test_a_bad_row_does_not_stop_the_rest(read):
    first, surplus, short, last = read("text1,text2\na b,c d\nwell, then,e f\nalone\ng h,i j\n")
    assert (first, short, last) == (("a b", "c d"), ("alone", ""), ("g h", "i j"))
    assert surplus.startswith("3 cells in a table of 2 columns")
    first, broken, last = read('{"text1": "a", "text2": 7}\n{"text1": \n{"text2": "b"}\n', "a.jsonl")
    assert (first, broken[:14], last) == (("a", "7"), "not valid JSON", ("", "b"))


def test_one_column_of_texts(read):
    lines = ["Well, it is red", '"So", he said', "Yes, it is"]
    expected = [(line,) for line in lines]
    assert read("\n".join(lines), "a.txt", count=1) == expected
    with pytest.warns(UserWarning, match="'Frage', was taken for a header"):
        assert read(saved([["Frage"], *expected]), count=1) == expected
    assert read("text\nWell, it is red\nYes, it is\n", count=1) == expected[::2]
    assert read("Headlines\n" + saved([["site", "headline"], *(["x", line] for line in lines)]), count=1) == expected


@given(
    st.lists(st.lists(st.text('ab ,;"\n\r'), min_size=1, max_size=4), max_size=5),
    st.sampled_from(",;"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_the_csv_module_writes_is_read_back(rows, separator, quoting):
    lines = io.StringIO(saved(rows, delimiter=separator, quoting=quoting, lineterminator="\r\n"), newline="")
    assert [row.cells for row in Splitter(enumerate(lines), separator)] == [row for row in rows if "".join(row).strip()]


@pytest.mark.parametrize("spellings", ["1 0", "1.0 0,0", "1E+00 0e0", "TRUE false", "Yes no", "Paraphrase different"])
def test_label_spellings(tmp_path, spellings):
    path = tmp_path / "a.csv"
    path.write_text(saved([["text1", "text2", "verdict"], *(["a b", "c d", label] for label in spellings.split())]))
    with open_table(Source(str(path), Wanted(2))) as table:
        assert [label_of(row, label_column(table, None)) for row in table.rows] == ["paraphrase", "different"]


def test_workbooks(read, tmp_path):
    openpyxl = pytest.importorskip("openpyxl", reason="needs the xlsx extra")

    def workbook(**sheets):
        book, data = openpyxl.Workbook(), io.BytesIO()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(data)
        return data.getvalue()

    offset = [["A title"], [], *([None, *row] for row in ROWS)]
    assert read(workbook(notes=[["Read me first"]], data=offset), "a.xlsx") == PAIRS
    assert read(workbook(one=ROWS, two=ROWS[:2]), "a.xlsx", sheet="Two") == PAIRS[:1]
    with pytest.raises(ValueError, match=r"'one', 'two' with --sheet"):
        read(workbook(one=ROWS, two=ROWS), "a.xlsx")
    with pytest.raises(ValueError, match=r"a.xlsx is not an .xlsx workbook"):
        read(saved(), "a.xlsx")


@pytest.mark.parametrize(
    ("name", "count", "header", "columns", "rows"),
    [
        ("en/msrp/msr_paraphrase_train.txt", 2, True, (3, 4), 4076),
        ("en/msrp/msr_paraphrase_test.txt", 2, True, (3, 4), 1725),
        ("en/paws/dev.tsv", 2, True, (1, 2), 8000),
        ("en/stsb/sts-train.csv.gz", 2, False, (5, 6), 5749),
        ("he/headlines/headlines.tsv", 1, True, (2,), 17_758),
    ],
)
def test_public_files_as_distributed(data, name, count, header, columns, rows):
    with (gzip.open if name.endswith(".gz") else open)(data / name, "rt", encoding="utf-8") as file:
        expected = [tuple(line.rstrip("\n").split("\t")[at] for at in columns) for line in file][header:]
    with open_table(Source(str(data / name), Wanted(count), header)) as table:
        assert [table.texts(row) for row in table.rows] == expected
    assert len(expected) == rows
