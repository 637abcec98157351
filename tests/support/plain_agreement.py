"""The twin of analysis/_fact_records.pyx: whether two facts are the same. A field that is not set is absent."""

import math

from treematch.analysis._fact_records import Agreement, Form
from treematch.analysis.facts.meanings import meanings

SEPARATE, CLASH, DIFFER, ALIKE, SAME = Agreement
DATE_FIELDS = ("year", "quarter", "month", "day", "weekday", "shift")
CLOCK_FIELDS = ("hour", "minute", "half", "zone")


def meaning_of(fact):
    return meanings().all[meanings().numbers[fact.meaning]]


def listed_agreement(one, other):
    return meanings().agreements[meanings().numbers[one], meanings().numbers[other]]


def are_complements(one, other):
    return meanings().complements[meanings().numbers[one], meanings().numbers[other]]


def are_equal(one, other):
    return one == other or (None not in (one, other) and math.isclose(one, other, rel_tol=1e-14))


def conflict(one, other, name):
    return name in one and name in other and one[name] != other[name]


def only_one_has(one, other, name):
    return (name in one) != (name in other)


def size(fields, end, per):
    return (fields[end] * fields.get("scale", 1) + fields.get("offset", 0)) / per if end in fields else None


def compare_amounts(one, other):
    pers = [fields["per_scale"] if "per" in one and "per" in other else 1 for fields in (one, other)]
    as_written = are_equal(*pers) and all(are_equal(one.get(end), other.get(end)) for end in ("value", "up_to"))
    may_be_one_unit = "kin" in one and one["kin"] == other.get("kin") and "vague" in one | other and as_written
    if conflict(one, other, "per") or (conflict(one, other, "dimension") and not may_be_one_unit):
        return CLASH
    if only_one_has(one, other, "dimension") and as_written:
        return ALIKE
    if may_be_one_unit or all(
        are_equal(size(one, end, pers[0]), size(other, end, pers[1])) for end in ("value", "up_to")
    ):
        return ALIKE if only_one_has(one, other, "per") else SAME
    return CLASH


def compare_rates(rate, other):
    if "per" not in other:
        return SEPARATE
    if conflict(rate, other, "per"):
        return CLASH
    if are_equal(rate["per_scale"], other["per_scale"]):
        if "kin" in rate and rate["kin"] == other.get("dimension") and other.get("value") != 1:
            return CLASH
        return ALIKE if "value" in other else SAME
    return ALIKE if other.get("value") and are_equal(rate["per_scale"], other["per_scale"] / other["value"]) else CLASH


def compare_fields(one, other, names):
    if any(conflict(one, other, name) for name in names):
        return CLASH
    if not any(name in one and name in other for name in names):
        return SEPARATE
    return ALIKE if any(only_one_has(one, other, name) for name in names) else SAME


def compare_dates(one, other):
    if "spelling" in one | other:
        if one.get("spelling") == other.get("spelling"):
            return SAME
        if all("spelling" in fields or "day" in fields for fields in (one, other)):
            return CLASH
    if "shift" in one and "shift" in other and conflict(one, other, "dimension"):
        return CLASH
    return compare_fields(one, other, DATE_FIELDS)


def compare_clocks(one, other):
    found = CLASH if conflict(one, other, "spelling") else compare_fields(one, other, CLOCK_FIELDS)
    return SAME if found == ALIKE and not only_one_has(one, other, "zone") else found


def compare_with_time(number, time):
    value = number.get("value", math.nan)
    if "dimension" in number or value % 1 != 0:
        return SEPARATE
    if value in (time.get("year"), time.get("year", math.nan) % 100, time.get("day"), time.get("quarter")):
        return ALIKE
    if "hour" in time:
        return SEPARATE if value > 24 else ALIKE if value % 12 == time["hour"] else DIFFER
    return DIFFER if ("day" if value <= 31 else "year") in time else SEPARATE


def agreement(*facts):
    first, second = sorted(facts, key=lambda fact: meaning_of(fact).form)
    one, other = first.fields, second.fields
    match meaning_of(first).form, meaning_of(second).form:
        case Form.MARKER, _:
            return listed_agreement(first.meaning, second.meaning)
        case Form.CODE, Form.CODE if first.meaning != second.meaning:
            return listed_agreement(first.meaning, second.meaning)
        case Form.CODE, Form.CODE:
            return SAME if one["spelling"] == other["spelling"] else CLASH
        case Form.CLOCK, Form.CLOCK:
            return compare_clocks(one, other)
        case Form.CALENDAR, Form.CALENDAR:
            return compare_dates(one, other)
        case form, Form.CALENDAR | Form.CLOCK:
            return compare_with_time(one, other) if form < Form.CODE else SEPARATE
        case _, Form.RATE:
            return compare_rates(other, one)
        case form, Form.CODE:
            is_equal = "value" in one and one["value"] == other.get("value")
            return ALIKE if is_equal else DIFFER if form == Form.LABEL else SEPARATE
        case _, Form.LABEL if "dimension" not in one and not are_equal(one.get("spelling"), other.get("spelling")):
            return CLASH
        case Form.AMOUNT, Form.RANK if compare_amounts(one, other) == SAME:
            return DIFFER
    return compare_amounts(one, other)


def is_end_of(single, whole):
    ends = whole.fields.get("value"), whole.fields.get("up_to")
    return "up_to" in whole.fields and "up_to" not in single.fields and single.fields.get("value", math.nan) in ends
