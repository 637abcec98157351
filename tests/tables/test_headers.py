"""No row is taken for a title or a header without a word."""

import csv
import io
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from treematch.tables.columns import Wanted
from treematch.tables.opening import Source, open_table

HEADER_WORDS = ["text", "text1", "text2", "question", "Question?", "Q1", "Q2", "sentence", "title", "id", "label", "A"]
CELLS = st.sampled_from([*HEADER_WORDS, "sentence 1", "sentence 2", "7", "The gate is locked.", "It rains"])


def saved(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


@st.composite
def tables(draw):
    width = draw(st.integers(1, 4))
    names = st.sampled_from([*HEADER_WORDS, "type", "message", "old", "new"])
    header = draw(st.lists(names, min_size=width, max_size=width, unique=True))
    return header, draw(st.lists(st.lists(CELLS, min_size=width, max_size=width), min_size=1, max_size=8))


@settings(max_examples=1500)
@given(tables(), st.integers(1, 2), st.sampled_from(",;\t"), st.integers(0, 2), st.booleans())
def test_rows_in_equal_rows_out(tmp_path_factory, table, texts, separator, titles, by_name):
    header, rows = table
    titles = [["Export of March"], ["question"]][: titles if len(header) > 1 else 0]
    path = tmp_path_factory.getbasetemp() / "drawn.csv"
    path.write_text(saved([*titles, header, *rows], separator))
    names = header[:texts] if by_name and len(header) >= texts else None
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*was taken for a header")
        try:
            with open_table(Source(str(path), Wanted(texts, names))) as opened:
                assert (opened.header, [row.cells for row in opened.rows]) == (header, rows)
                assert opened.passed_over == len(titles)
        except ValueError as refusal:
            assert names is None and "--column" in str(refusal)


@pytest.mark.parametrize("word", ["question", "text", "Questions?", "Headline"])
def test_a_cell_that_is_a_header_word_stays_data(read, word):
    texts = ["The lift is stuck.", "Where do I park?", "My key is lost.", "The tap drips all night."]
    kinds = ["fault", word, "fault", word]
    rows = [("no", "kind", "body"), *zip("1234", kinds, texts, strict=True)]
    assert read(saved(rows), count=1) == [(text,) for text in texts]
    texts.insert(2, word)
    assert read(saved([("", "text"), *enumerate(texts)]), count=1) == [(text,) for text in texts]


def test_quarters_are_not_questions(read):
    pairs = [("Rents went up.", "Rents rose."), ("The mill is shut.", "The mill has closed.")]
    assert read(saved([("start", "end", "before", "after"), *(("Q1", "Q2", *pair) for pair in pairs)])) == pairs
    assert read(saved([("Q1", "Q2", "old", "new"), *((3, 4, *pair) for pair in pairs)])) == pairs


@pytest.mark.parametrize("first", [("Fine tea", "Good tea"), ("Thanks!", "Cheers!"), ("The tea is good", "Tea")])
def test_a_short_first_row_is_not_lost(read, first):
    pairs = [first, ("The tea here is very good indeed", "They serve very good tea here")]
    with pytest.raises(ValueError, match=r"looks like data.*--no-header"):
        read(saved(pairs))
    assert read(saved(pairs), header=False) == pairs


def test_a_header_that_may_be_data_is_mentioned(read):
    with pytest.warns(UserWarning, match="'Ja', 'Jawohl', was taken for a header; pass --no-header"):
        read("Ja,Jawohl\nThe tea is good,The tea is fine\n")


def test_two_possible_headers_are_named(read):
    text = "Report,March\ntext1,text2\nThe tea is good,The tea is fine\n"
    with pytest.raises(ValueError, match=r"header is line 1 .* or line 2 .*--columns"):
        read(text)
    assert read(text, names=["text1", "text2"]) == [("The tea is good", "The tea is fine")]


@pytest.mark.parametrize("command", [["score"], ["evaluate"], ["train", "-o", "model"], ["mine", "--column", "text1"]])
def test_the_closing_line_counts_titles(run, folder, command):
    (folder / "titled.csv").write_text("Our pairs\nAs of March\n\n" + (folder / "pairs.csv").read_text())
    assert "2 lines above the header of titled.csv" in run(*command, "titled.csv").stderr.splitlines()[-1]
    assert "above the header" not in run(*command, "pairs.csv").stderr


def test_stray_quotes_that_pair_up_hide_no_rows(run, printed):
    text = 'id,text1,text2\n1,"So it goes,It goes so\n2,It rains,It pours\n3,A pipe of 2",A two-inch pipe\n'
    run("score", "-", input=text, fails="--no-multiline-cells")
    assert [row["id"] for row in printed("score", "-", "--no-multiline-cells", input=text)] == ["1", "2", "3"]
    assert len(printed("score", "-", "--multiline-cells", input=text)) == 1


def test_a_cell_of_several_lines_of_prose_raises_no_doubt(read):
    pairs = [("Dear Jo,\nsadly, the gate, too, is locked.\nYours, Al", "The gate is locked"), ("It is 1,200", "So")]
    assert read(saved([("text1", "text2"), *pairs])) == pairs
