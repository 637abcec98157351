"""A language, and how it is read from its folder."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from cwembed.keys import normal_form

from .rules import Conventions, Grammar, Numbers, Spelling, TableWords, letters_in, prefix_runs, read_section

RULES_FILE = "language.toml"
_SHARED = Path(__file__).with_name("facts")

_KEYS = ("name", "default", "direction", "also_reads", "script", "tokens", "numbers", "spelling", "grammar", "tables")


@dataclass(frozen=True)
class Script:
    name: str
    letters: str
    narrow_letters: str  # for drawing

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(f"[{re.escape(self.letters)}]")


class ClosedClasses(NamedTuple):
    classes: dict[str, str]  # a word's class, by its name in `analysis.WordClass`
    values: dict[str, float]  # a numeral's
    groups: list[list[str]]  # of words that mean the same


@dataclass(frozen=True, repr=False, eq=False)
class Language:
    """A language's rules, and the paths of its models; each stage loads its own."""

    code: str
    name: str
    folder: Path
    is_default: bool
    direction: str
    scripts: tuple[Script, ...]  # its own, then those of the languages whose words turn up in its texts
    conventions: Conventions
    numbers: Numbers
    spelling: Spelling
    grammar: Grammar
    table_words: TableWords

    @property
    def script(self) -> Script:
        return self.scripts[0]

    @property
    def parser_path(self) -> Path:
        return self.folder / "parser.safetensors"

    @property
    def phrases_path(self) -> Path:
        """The model of phrase structure over its parser's parses. A language need not have one."""
        return self.folder / "phrases.safetensors"

    @property
    def vectors_path(self) -> Path:
        return self.folder / "vectors.safetensors"

    @property
    def model_path(self) -> Path:
        return self.folder / "paraphrase.safetensors"

    @property
    def translation_model_path(self) -> Path:
        """The judge of its texts against the default language's. A language need not have one."""
        return self.folder / "translation.safetensors"

    @cached_property
    def has_translation_model(self) -> bool:
        return self.translation_model_path.exists()

    @property
    def telltales_path(self) -> Path:
        """Only the default language has this: its common words, and those of other languages in its script."""
        return self.folder / "telltales.txt"

    @property
    def fact_rules(self) -> list[Path]:
        """The files of rules by which facts are read. Where two rules match alike, that of the earlier file wins."""
        shared = sorted(_SHARED.glob("*.rules"))
        return [_SHARED / "macros.txt", *sorted(self.folder.glob("*.rules")), *shared]

    def calibration_texts(self) -> list[list[str]]:
        """Return texts, each with its paraphrase and another on its subject, which set the scale of an embedder."""
        lines = (self.folder / "calibration.txt").read_text(encoding="utf-8").splitlines()
        return [line.split(" | ") for line in lines if line.strip() and not line.startswith("#")]

    def closed_classes(self) -> ClosedClasses:
        """Read the negations, numerals, pronouns and other short lists that a model's lexicon starts from."""
        found = ClosedClasses({}, {}, [])
        for line in (self.folder / "closed_classes.txt").read_text(encoding="utf-8").splitlines():
            if line.startswith("#") or not line.strip():
                continue
            name, _, listed = line.partition(": ")
            for group in listed.split("|"):
                entries = [normal_form(item).replace("_", " ").partition("=") for item in group.split()]
                words = [word for word, _, _ in entries]
                values = {word: float(value) for word, _, value in entries if value}
                found.classes.update(dict.fromkeys(words, name))
                found.values.update(values)
                if not values:
                    found.groups.append(words)
        return found

    def __repr__(self) -> str:
        return f"<Language {self.code}: {self.name}>"


def _read_toml(path: Path) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    return tomllib.loads(path.read_text(encoding="utf-8"))


def shared_meanings() -> dict[str, Any]:
    """Return what the facts of every language can mean."""
    return _read_toml(_SHARED / "meanings.toml")


def _rules(folder: Path) -> dict[str, Any]:
    rules = _read_toml(folder / RULES_FILE)
    tokens = rules.setdefault("tokens", {})
    tokens["prefixes"] = prefix_runs(tokens.pop("prefix_slots", []))
    return rules


def _script(table: Mapping[str, str]) -> Script:
    return Script(table["name"], letters_in(table["letters"]), letters_in(table.get("narrow_letters", "")))


def _language(folder: Path, others: Mapping[str, Path]) -> Language:
    own = _rules(folder)
    if unknown := own.keys() - set(_KEYS):
        raise ValueError(f"{min(unknown)} is not a section or a key; those are {', '.join(_KEYS)}")
    if unknown := set(own.get("also_reads", ())) - others.keys():
        raise ValueError(f"also_reads names {min(unknown)!r}, which is no registered language")
    if (direction := own.get("direction", "ltr")) not in ("ltr", "rtl"):
        raise ValueError(f"direction must be 'ltr' or 'rtl', got {direction!r}")
    every = [own, *(_rules(others[code]) for code in own.get("also_reads", ()))]

    def tables(section: str) -> list[dict[str, Any]]:
        return [rules.get(section, {}) for rules in every]

    numbers = read_section(Numbers, tables("numbers"))
    conventions = read_section(Conventions, tables("tokens"))
    if len(numbers.decimal_mark) != 1 or len(numbers.group_mark) != 1 or numbers.decimal_mark == numbers.group_mark:
        raise ValueError("decimal_mark and group_mark must be two different characters")
    if any(len(forms) != 2 for forms in conventions.final_forms):
        raise ValueError("final_forms must be pairs of letters")
    return Language(
        code=folder.name,
        name=own["name"],
        folder=folder,
        is_default=own.get("default", False),
        direction=direction,
        scripts=tuple(_script(rules["script"]) for rules in every),
        conventions=conventions._replace(decimal_mark=numbers.decimal_mark, group_mark=numbers.group_mark),
        numbers=numbers,
        spelling=read_section(Spelling, tables("spelling")),
        grammar=read_section(Grammar, [own.get("grammar", {})]),
        table_words=read_section(TableWords, [own.get("tables", {})]),
    )


def read_language(folder: Path, others: Mapping[str, Path]) -> Language:
    """The folder's name is the language's code. `others` has the folders that `also_reads` may name."""
    try:
        return _language(folder, others)
    except KeyError as error:
        raise ValueError(f"{folder / RULES_FILE}: the key {error} is missing") from None
    except ValueError as error:
        raise ValueError(f"{folder / RULES_FILE}: {error}") from None
