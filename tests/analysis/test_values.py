"""Quantities, dates and times in many spellings: two are the same if and only if their values are."""

import datetime
from decimal import Decimal

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from plain_agreement import CLASH, SAME, agreement
from sentence_pairs import Case
from twinned import kernel_facts

from treematch import compare

words = str.split
ONES = words("""zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""")
TENS = words("_ _ twenty thirty forty fifty sixty seventy eighty ninety")
HEBREW_ONES = words("_ אחד שניים שלושה ארבעה חמישה שישה שבעה שמונה תשעה")
HEBREW_TENS = words("_ _ עשרים שלושים ארבעים חמישים שישים שבעים שמונים תשעים")
HEBREW_HUNDREDS = ["", "מאה", "מאתיים", *(f"{one} מאות" for one in words("שלוש ארבע חמש שש שבע שמונה תשע"))]
HEBREW_MONTHS = words("ינואר פברואר מרץ אפריל מאי יוני יולי אוגוסט ספטמבר אוקטובר נובמבר דצמבר")
# By language and dimension: how many of the smallest unit a unit is, and its spellings.
UNITS = {
    ("en", "mass"): {1: "mg|milligrams", 1000: "g|grams", 10**6: "kg|kilograms|kilos"},
    ("en", "length"): {1: "mm|millimetres|millimeters", 10: "cm|centimetres", 1000: "metres", 10**6: "km|kilometres"},
    ("en", "time"): {1: "seconds|secs", 60: "minutes|mins", 3600: "hours|hrs", 86400: "days", 604800: "weeks"},
    ("en", "power"): {1: "mW|milliwatts", 1000: "W|watts", 10**6: "kW|kilowatts", 10**9: "MW|megawatts"},
    ("he", "mass"): {1: 'מ"ג|מיליגרם', 1000: "גרם", 10**6: 'ק"ג|קילוגרם|קילו'},
    ("he", "time"): {1: "דקות", 60: "שעות", 1440: "ימים", 10080: "שבועות"},
}
SENTENCES = {"en": "The limit is {} for members.", "he": "המגבלה היא {} לפי ההסכם."}


def in_words(number, joint):
    for size, name in (10**6, "million"), (1000, "thousand"), (100, "hundred"):
        if number >= size:
            rest = number % size
            ending = f"{joint if rest < 100 else ' '}{in_words(rest, joint)}" if rest else ""
            return f"{in_words(number // size, joint)} {name}{ending}"
    return ONES[number] if number < 20 else TENS[number // 10] + f"-{ONES[number % 10]}" * bool(number % 10)


def in_hebrew_words(number):
    parts = [HEBREW_HUNDREDS[number // 100], HEBREW_TENS[number // 10 % 10], HEBREW_ONES[number % 10]]
    *most, last = [part for part in parts if part not in ("", "_")]
    return " ".join([*most, "ו" * bool(most) + last])


def spellings(value, lang):
    value = Decimal(value).normalize()
    found = [f"{value:f}", f"{value:,f}"]
    if value % 1:
        return [*found, f"{value:f}0"]
    if lang == "en" and value < 10**9:
        found += [in_words(int(value), " "), in_words(int(value), " and ")]
    if lang == "he" and 20 <= value < 1000 and value // 10 % 10 != 1:
        found.append(in_hebrew_words(int(value)))
    if value >= 10**6 and value % 10**5 == 0:
        found.append(f"{value / 10**6:f} {'million' if lang == 'en' else 'מיליון'}")
    return found


def value_in(wording, lang):
    texts = Case(lang, ()).analyzer.analyze([SENTENCES[lang].format(wording)]).texts
    (value,) = [fact for fact in kernel_facts(texts, 0) if fact.fields and not fact.is_weak]
    return value


def check(lang, one, other, are_equal):
    assert agreement(value_in(one, lang), value_in(other, lang)) == (SAME if are_equal else CLASH), (one, other)
    found = compare(*map(SENTENCES[lang].format, (one, other)))
    assert found.label == ("paraphrase" if are_equal else "different"), found
    assert [difference[:3] for difference in found.differences] == [("number", one, other)] * (not are_equal)


def one_of(data, choices):
    return data.draw(st.sampled_from(list(choices)))


WHOLE_NUMBERS = st.builds(lambda digits, zeros: digits * 10**zeros, st.integers(2, 999), st.integers(0, 6))


@pytest.mark.parametrize(("lang", "dimension"), UNITS)
@given(WHOLE_NUMBERS, st.sampled_from([1, 1, 2, 10]), st.data())
def test_quantities(lang, dimension, number, factor, data):
    units = UNITS[lang, dimension]
    larger, smaller = sorted((one_of(data, units) for _ in range(2)), reverse=True)
    value = Decimal(number) / one_of(data, [1, 1, 10, 4])
    converted = value * factor * larger / smaller
    assume(converted < 10**11 and (converted * 1000) % 1 == 0)
    wordings = [
        f"{one_of(data, spellings(amount, lang))} {one_of(data, units[unit].split('|'))}"
        for amount, unit in [(value, larger), (converted, smaller)]
    ]
    check(lang, *wordings, are_equal=factor == 1)


@given(WHOLE_NUMBERS, st.sampled_from([0, 0, 1]), st.data())
def test_money(number, more, data):
    forms = {"dollars": ["${}", "{} dollars", "USD {}"], "euros": ["€{}", "{} euros", "EUR {}", "{} EUR"]}
    currencies = [one_of(data, forms) for _ in range(2)]
    wordings = [
        one_of(data, forms[currency]).format(one_of(data, [one for one in spellings(value, "en") if one[0].isdigit()]))
        for currency, value in zip(currencies, (number, number + more), strict=True)
    ]
    check("en", *wordings, are_equal=not more and currencies[0] == currencies[1])


def date_spellings(date, lang):
    day, year = date.day, date.year
    found = [date.isoformat(), *[f"{day}/{date.month}/{year}", f"{date:%d.%m.%Y}"] * (day > 12)]
    if lang == "he":
        return [*found, f"{day} ב{HEBREW_MONTHS[date.month - 1]} {year}"]
    ending = "th" if 10 < day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day % 10, "th")
    return [*found, f"{date:%B} {day}, {year}", f"{day} {date:%b} {year}", f"{date:%B} {day}{ending}, {year}"]


@pytest.mark.parametrize("lang", ["en", "he"])
@given(st.dates(datetime.date(1901, 1, 1), datetime.date(2098, 1, 1)), st.sampled_from([0, 0, 1, 31, 365]), st.data())
def test_dates(lang, date, days, data):
    wordings = [one_of(data, date_spellings(one, lang)) for one in (date, date + datetime.timedelta(days))]
    check(lang, *wordings, are_equal=not days)


def time_spellings(minutes):
    hour, minute = divmod(minutes % 1440, 60)
    shown = f"{(hour - 1) % 12 + 1}" + f":{minute:02}" * bool(minute)
    halves = ["am", "AM", "a.m."] if hour < 12 else ["pm", "PM", "p.m."]
    return (
        [f"{shown} {half}" for half in halves]
        + [shown + halves[0]]
        + [f"{hour:02}:{minute:02}"] * (not 10 <= hour <= 12)
    )


@given(st.integers(0, 287), st.sampled_from([0, 0, 5, 60, 720]), st.data())
def test_clock_times(fives, later, data):
    check("en", *(one_of(data, time_spellings(5 * fives + more)) for more in (0, later)), are_equal=not later)
