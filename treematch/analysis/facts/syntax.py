"""Reads files of rules. docs/facts.md describes the notation."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cwembed.keys import normal_form

_BRACES = re.compile(r"\{([^{}]*)\}")
_MACRO = re.compile(r"@[A-Z][A-Z_]*")
_RUN = re.compile(r"[^\W\d_]+|\d+|.")
_CLOSING = {"(": ")", "[": "]"}


class Literal(NamedTuple):
    """A run of letters, a run of digits or a symbol, in its normal form."""

    text: str
    capitals: int  # a bit for each letter that must be one


class Reference(NamedTuple):
    """Any item of a category or with a tag, and the variable that takes it."""

    name: str
    variable: str


class Group(NamedTuple):
    alternatives: list[list["Element"]]
    is_optional: bool = False


Element = Literal | Reference | Group | str  # the strings are ~, _, >> and <<


class Rule(NamedTuple):
    stage: str
    pattern: Group
    result: str  # a category, with any fields in brackets
    condition: str
    place: str  # file and line, for messages


def _spellings(word: str) -> list[str]:
    """Expand plan{,s} to plan and plans."""
    found = _BRACES.search(word)
    if not found:
        return [word]
    endings = _spellings(word[found.end() :])
    return [word[: found.start()] + choice + ending for choice in found[1].split(",") for ending in endings]


def _capitals(run: str) -> int:
    return sum(letter.isupper() << at for at, letter in enumerate(run))


def _literals(word: str) -> list[Element]:
    runs = [word] if word.isalpha() and word.isascii() else _RUN.findall(normal_form(word, lowercase=False))
    return [Literal(lower := run.lower(), 0 if lower == run else _capitals(run)) for run in runs]


def _elements(token: str) -> list[Element]:
    if token in ("~", "_", ">>", "<<"):
        return [token]
    if token[0] == "\\":
        return _literals(token[1:])
    if token[0] == "<" and token[-1] == ">" and len(token) > 2:
        variable, _, names = token[1:-1].rpartition(":")
        return [Group([[Reference(name, variable or name)] for name in names.split(",")])]
    return [Group(list(map(_literals, _spellings(token))))] if "{" in token else _literals(token)


def _alternatives(
    tokens: Iterator[str], closing: str | None, elements: Callable[[str], list[Element]]
) -> list[list[Element]]:
    alternatives: list[list[Element]] = [[]]
    for token in tokens:
        if token == closing:
            break
        if token in _CLOSING:
            alternatives[-1].append(Group(_alternatives(tokens, _CLOSING[token], elements), is_optional=token == "["))
        elif token in _CLOSING.values():
            raise ValueError(f"{token} closes nothing")
        elif token == "|":
            alternatives.append([])
        else:
            alternatives[-1] += elements(token)
    else:
        if closing:
            raise ValueError(f"{closing} is missing")
    if not all(alternatives):
        raise ValueError("a pattern is empty")
    return alternatives


def rule_for_words(words: str, result: str, stage: str, place: str) -> Rule:
    """Make a rule for one fixed wording."""
    return Rule(stage, Group([[literal for word in words.split() for literal in _literals(word)]]), result, "", place)


def _statements(path: Path) -> Iterator[tuple[str, str]]:
    """Yield each with its place. A line that starts with a space goes on from the one before."""
    statements: list[tuple[str, list[str]]] = []
    for number, line in enumerate(unicodedata.normalize("NFC", path.read_text(encoding="utf-8")).splitlines(), 1):
        if line.startswith(" ") and statements:
            statements[-1][1].append(line.strip())
        elif line.strip() and not line.startswith("#"):
            statements.append((f"{path}, line {number}", [line.strip()]))
    return ((place, " ".join(lines)) for place, lines in statements)


def read_rules(paths: Sequence[Path], given_macros: Mapping[str, str]) -> list[Rule]:
    """A macro holds from its definition on, in later files too."""
    macros, rules = dict(given_macros), []
    elements = cache(_elements)  # most tokens recur

    def expanded(text: str) -> str:
        return _MACRO.sub(lambda name: f"( {macros[name[0]]} )", text)

    for path in paths:
        stage = ""
        for place, statement in _statements(path):
            try:
                if statement.startswith("stage ") and " -> " not in statement:
                    stage = statement.removeprefix("stage ")
                elif " -> " in statement:
                    pattern, _, action = statement.partition(" -> ")
                    result, _, condition = action.partition(" if ")
                    group = Group(_alternatives(iter(expanded(pattern).split()), None, elements))
                    rules.append(Rule(stage, group, result, condition, place))
                elif _MACRO.fullmatch((definition := statement.partition(" = "))[0]):
                    macros[definition[0]] = expanded(definition[2])
                else:
                    raise ValueError("this is no stage, macro or rule")
            except KeyError as error:
                raise ValueError(f"{place}: the macro {error.args[0]} is not defined") from None
            except ValueError as error:
                raise ValueError(f"{place}: {error}") from None
    return rules
