import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from treematch.languages import language_of
from treematch.passages import split_sentences

PROSE = [
    "The landlord shall repair the roof of the house in Mill Street within 30 days, as is set out in section 4.",
    "Dr. Smith of Example Ltd. measured 1.5 mg in the two samples (1) and (2) on 3 May - a Monday - for the Tenant.",
    "Kim et al. (2019) measured the depth of the River Thames near London Bridge.",
]
HEBREW = [
    "השוכר ישלם את דמי השכירות בתחילת כל חודש לחשבון הבנק שעליו יודיע לו המשכיר מראש ובכתב.",
    "המשכיר יתקן את הגג.",
]
PIECES = "1.|12.|1.1|1.2|a)|-|A.|word|Word|.|?|שלום|Dr.|(b)| | |\n|\r\n".split("|")  # noqa: SIM905


def keys(text, lang="en"):
    return split_sentences(text, language_of(lang)).keys


@pytest.mark.parametrize(("lang", "sentences"), [("en", PROSE), ("he", HEBREW * 2)])
def test_wrapping_at_any_width_changes_nothing(lang, sentences):
    for width in range(40, 110):
        assert keys("Repairs\n" + textwrap.fill(" ".join(sentences * 2), width), lang) == ["Repairs", *sentences * 2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rent\n====\nIt is due.\n\nRepairs\nWe do them.", ["Rent", "It is due.", "Repairs", "We do them."]),
        ("Bring:\n- a towel\n- two\n  pens\n• soap", ["Bring:", "a towel", "two pens", "soap"]),
        ("1. Pay. Then go.\n1.1 Sign it.\n(a) here;\n(iv) there", ["Pay.", "Then go.", "Sign it.", "here;", "there"]),
        ("Section 12. Rent\n\nArticle 3 - Term", ["Rent", "Term"]),
        ("Pay now. 12. Sign it.", ["Pay now.", "12. Sign it."]),
        ("1.5 GB is needed.\n\nA. Smith signed.", ["1.5 GB is needed.", "A. Smith signed."]),
        ("1.5 mg at night\n\n1.6 mg by day", ["1.5 mg at night", "1.6 mg by day"]),
        ("> 5 mg is toxic\n\n-5 is cold", ["> 5 mg is toxic", "-5 is cold"]),
        (" \n\u200b\n", []),
    ],
)
def test_headings_lists_and_clauses(text, expected):
    assert keys(text) == expected


def test_hebrew_clauses():
    assert keys("סעיף 3: תשלום\nא. השוכר ישלם.\nב. המשכיר יתקן.", "he") == ["תשלום", "השוכר ישלם.", "המשכיר יתקן."]


def test_lines_without_stops_stay_apart():
    lines = [f"worker {at} took job {at * 7} from the queue" for at in range(100)]
    assert keys("\n".join(lines)) == lines


@given(st.lists(st.sampled_from(PIECES)))
def test_sentences_cover_every_word_once(pieces):
    text = "".join(pieces)
    found = split_sentences(text, language_of("en"))
    assert len(found.unmarked) == len(text)
    covered = "".join(text[start:end] for start, end in found.spans)
    assert list(filter(str.isalnum, covered)) == list(filter(str.isalnum, text))
