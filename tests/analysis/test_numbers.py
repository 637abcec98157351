"""The values that the analysis gives to numbers."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from treematch.judging import bundled_model
from treematch.languages import language_of

NUMBER, CONTINUES = 2, 128  # flags of analysis/_words.pxd
SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
SMALL = f"{SMALL} seventeen eighteen nineteen".split()
TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


def spelled(number):
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            rest = number % size
            return f"{spelled(number // size)} {name}" + (f"{' and' * (rest < 100)} {spelled(rest)}" if rest else "")
    return SMALL[number] if number < 20 else TENS[number // 10] + (f"-{SMALL[number % 10]}" if number % 10 else "")


def numbers(text, lang="en"):
    words = bundled_model(language_of(lang)).extractor.analyzer.analyze([text]).texts.words(0)
    return [word.value for word in words if word.flags & NUMBER and not word.flags & CONTINUES]


@given(st.integers(2, 999) | st.integers(2, 999_999_999))
def test_numbers_in_words_and_digits(number):
    assert numbers(f"We sold {spelled(number)} cars") == numbers(f"We sold {number:,} cars") == [number]


@pytest.mark.parametrize(
    ("text", "lang", "values"),
    [
        ("It cost 1.1 million, or $1.1m", "en", [1_100_000] * 2),
        ("between five and six hours, not two and a half", "en", [5, 6, 2.5]),
        ("נפצעו עשרים וחמישה אנשים", "he", [25]),
        ("הגיעו שלושת אלפים אנשים ושישה עשר כלבים", "he", [3000, 16]),
    ],
)
def test_other_numbers(text, lang, values):
    assert numbers(text, lang) == values
