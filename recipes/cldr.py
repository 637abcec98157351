"""Writes the rules that name units, currencies, numerals, months and days, from Unicode's CLDR.

Babel has all of these but the numerals, which unicode-rbnf has. The sizes of the units are in units.tsv.
"""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from babel import Locale
from babel.core import get_cldr_version
from babel.numbers import get_territory_currencies
from unicode_rbnf import RbnfEngine

from cwembed.keys import normal_form

from .common.command import output_folder

LOCALES = {"en": ("en", "en_GB"), "he": ("he",)}
# Those of the larger economies. The codes of many others are words: ALL, TOP, CUP.
_TERRITORIES = "US DE GB IL JP CN IN CA AU NZ CH SE NO DK PL CZ HU RU UA BR MX AR ZA KR SG HK TW TH ID SA AE EG JO NG"
_KIN = {"dollar": "$", "pound": "£", "yen": "¥"}
_SI_PREFIXES = {"G": 1e9, "M": 1e6, "k": 1e3, "m": 1e-3, "μ": 1e-6, "n": 1e-9}
_SI_SYMBOLS = {
    "W": ("power", 1),
    "Wh": ("energy", 3600),
    "J": ("energy", 1),
    "V": ("voltage", 1),
    "Ah": ("charge", 1),
    "Ω": ("resistance", 1),
    "Hz": ("frequency", 1),
    "Pa": ("pressure", 1),
    "Sv": ("dose", 1),
    "mol": ("substance", 1),
}
_WORDS = {"rub", "cad", "ars", "sar", "nok", "mah", "nah", "gah", "pa", "ma", "mp", "a$", "r$"}
_SYNTAX = {"(", ")", "[", "]", "|", "~", "_"}
_SMALL_NUMBERS = (*range(20), *range(20, 100, 10))
_POWERS = (100, 1000, 10**6, 10**9, 10**12)


def _rule(names: Iterable[str], result: str) -> Iterator[str]:
    patterns = {" ".join(normal_form(name, lowercase=False).split()) for name in names}
    if usable := sorted(pattern for pattern in patterns if pattern and not _SYNTAX & set(pattern.split())):
        yield f"{' | '.join(usable)} -> {result}"


def _units() -> Iterator[tuple[str, str]]:
    """Yield each unit's name in CLDR, and its fields in a rule. A kin with a question mark is vague."""
    with Path(__file__).with_name("units.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            fields = f'dimension="{row["dimension"]}", scale={row["scale"]}'
            if row["offset"]:
                fields += f", offset={row['offset']}"
            if row["kin"]:
                fields += f', kin="{row["kin"].rstrip("?")}"' + (", vague=1" if row["kin"].endswith("?") else "")
            if row["per"]:
                fields += f', per="time", per_scale={row["per"]}'
            yield row["unit"], fields


def _patterns(locale: Locale, unit: str, width: str) -> dict[str, str]:
    found = locale._data["unit_patterns"].get(unit, {}).get(width, {})
    return {count: pattern for count, pattern in found.items() if count != "per"}


def _names(patterns: dict[str, str]) -> set[str]:
    return {pattern.replace("{0}", "").strip() for pattern in patterns.values() if "{0}" in pattern}


def _has_own_letters(name: str, locale: Locale) -> bool:
    return any(map(str.isalpha, name)) and (locale.language == "en" or not any("a" <= c <= "z" for c in name.lower()))


def unit_names(locales: list[Locale]) -> Iterator[str]:
    for unit, fields in _units():
        names, duals = set(), set()
        for locale in locales:
            long = _patterns(locale, unit, "long")
            names |= {name.lower() for name in _names(long) if _has_own_letters(name, locale)}
            if locale.language != "en":  # the short names of English are everybody's symbols
                short = _names(_patterns(locale, unit, "short"))
                names |= {name for name in short if _has_own_letters(name, locale) and len(name) > 2}
            duals |= {name for count, name in long.items() if count == "two" and " " not in name and "{" not in name}
        yield from _rule(names, f"unit({fields})")
        yield from _rule(duals, f"number(value=2, {fields})")


def _currencies() -> list[str]:
    return sorted({code for territory in _TERRITORIES.split() for code in get_territory_currencies(territory)})


def _currency(code: str) -> str:
    kin = next((kin for kin in _KIN if kin in Locale("en").currencies[code].lower()), None)
    return f'currency(dimension="{code}", scale=1' + (f', kin="{kin}")' if kin else ")")


def currency_names(locale: Locale) -> Iterator[str]:
    for code in _currencies():
        names = {locale.currencies[code], *locale._data["currency_names_plural"].get(code, {}).values()}
        yield from _rule({name.lower() for name in names}, _currency(code))


def symbols() -> Iterator[str]:
    """Those with a capital come first, so that the others may then match in any case."""
    english = Locale("en")
    found = {}
    for symbol, (dimension, scale) in _SI_SYMBOLS.items():
        for prefix, factor in _SI_PREFIXES.items():
            found[prefix + symbol] = f'unit(dimension="{dimension}", scale={scale * factor:g})'
    for unit, fields in _units():
        found |= dict.fromkeys(_names(_patterns(english, unit, "short")), f"unit({fields})")
    for code in _currencies():
        found[code] = _currency(code)
        sign = english.currency_symbols.get(code, code)
        found[sign] = _currency(code).replace(")", ", vague=1)") if sign in ("$", "¥") else _currency(code)
    folded = Counter(symbol.lower() for symbol in found)
    for symbol in list(found):  # people type ml and kwh, but mw may be either of two
        if folded[symbol.lower()] == 1 and len(symbol) > 1 and symbol.lower() not in _WORDS:
            found[symbol.lower()] = found.pop(symbol)
    found |= {symbol.lower(): found[symbol] for symbol in ("kB", "MB", "GB", "TB", "MHz")}
    for symbol in sorted(found, key=lambda symbol: (symbol == symbol.lower(), symbol)):
        # One letter is a unit only after a number; the rules for that are written by hand.
        if len(symbol) > 1 or not symbol.isalpha():
            yield from _rule([symbol], found[symbol])


def _spelled(engine: RbnfEngine, number: int, purposes: tuple[str, ...]) -> set[str]:
    sets = [name for name in engine.rulesets if name.startswith(purposes) and not name.endswith("verbose")]
    return set(engine.format_number(number, ruleset_names=sets).text_by_ruleset.values())


def numerals(code: str) -> Iterator[str]:
    engine, cardinal = RbnfEngine.for_language(code), ("spellout-cardinal", "spellout-construct")
    cardinals = {number: _spelled(engine, number, cardinal) for number in (*_SMALL_NUMBERS, 200, 2000, *_POWERS)}
    for number, names in cardinals.items():
        if number in _POWERS:
            yield from _rule({name.split()[-1] for name in names}, f"multiplier(value={number:g}, round={number:g})")
        elif number < 100:
            yield from _rule(names, f"numeral(value={number})")
        else:  # a dual, if there is one
            yield from _rule(
                {name for name in names if " " not in name}, f"numeral(value={number}, round={number // 2})"
            )
    for number in (*_SMALL_NUMBERS[1:], *_POWERS[:3]):
        names = {name.split()[-1] for name in _spelled(engine, number, ("spellout-ordinal",))}
        yield from _rule(names - set().union(*cardinals.values()) - {"עשר", "עשרה"}, f"ordinal(value={number})")


def calendar(locales: list[Locale]) -> Iterator[str]:
    def names(table: str, key: int, width: str) -> set[str]:
        return {getattr(locale, table)["format"][width][key].lower() for locale in locales}

    for month in range(1, 13):
        yield from _rule(names("months", month, "wide"), f"month(month={month})")
        yield from _rule(
            names("months", month, "abbreviated") - names("months", month, "wide"), f"short_month(month={month})"
        )
    for day in range(7):
        yield from _rule(names("days", day, "wide"), f"weekday(weekday={day})")
        yield from _rule(
            names("days", day, "abbreviated") - names("days", day, "wide"), f"short_weekday(weekday={day})"
        )
    for shift, name in sorted(locales[0]._data["date_fields"]["day"]["relative"].items()):
        yield from _rule([name], f'date(shift={shift}, dimension="day")')


def _write(path: Path, rules: Iterable[str]) -> None:
    credit = (
        f"# Written by recipes/cldr.py from CLDR {get_cldr_version()}. Copyright Unicode, Inc.; Unicode License v3."
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([credit, "stage names", *rules, ""]), encoding="utf-8")


def rebuild(output: Path) -> None:
    _write(output / "facts" / "unicode.rules", symbols())
    for code, names in LOCALES.items():
        locales = list(map(Locale.parse, names))
        rules = [*numerals(code), *calendar(locales), *unit_names(locales), *currency_names(locales[0])]
        _write(output / code / "unicode.rules", rules)


if __name__ == "__main__":
    rebuild(output_folder(__doc__))
