"""Builds the automaton that finds a language's facts."""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from ..._base.once import made_once
from ...languages import Language
from ...parsing.labels import UPOS
from ._cascade import Cascade, Test
from ._expressions import Variable
from ._items import Category
from .expressions import FIELDS, Compiler
from .meanings import Meanings, meanings
from .syntax import Element, Group, Literal, Reference, Rule, read_rules, rule_for_words

_NAME = re.compile(r"\w+")
_TAKE_NO_ITEM = {"~": Test.TOUCHING, "_": Test.APART, ">>": Test.BEGIN, "<<": Test.FINISH}
_NAMED_TESTS = {"any": Test.ANY, "capitals": Test.IN_CAPITALS}
_RESULTS = {
    "NEGATION": "not",
    "CARDINAL": "numeral(value={0})",
    "MULTIPLIER": "multiplier(value={0}, round={0})",
    "ORDINAL": "ordinal(value={0})",
}
_GIVEN_VARIABLES = {variable.name.lower(): variable.value for variable in Variable}


class RuleSet:
    """Of two rules that match equally far, the earlier wins."""

    def __init__(self, rules: Sequence[Rule], known: Meanings) -> None:
        self.meanings = known
        self.cascade = Cascade(len(known.stages))
        self.categories = known.numbers | {category.name.lower(): category.value for category in Category}
        self._next_category = max(Category) + 1
        for rule in rules:
            self._add_category(rule.result.partition("(")[0])
        self._variables: dict[str, int] = {}
        self._names_in_rule: set[str] = set()
        self._parsed = cache(lambda source: ast.parse(source, mode="eval").body)  # many recur
        for rule in rules:
            try:
                self._add_rule(rule)
            except (ValueError, SyntaxError) as error:
                raise ValueError(f"{rule.place}: {error}") from None
        self.cascade.finish()

    def _add_category(self, name: str) -> None:
        if name not in self.categories:
            self.categories[name] = self._next_category
            self._next_category += 1

    def _category(self, name: str) -> int:
        """Shared rules may ask for one that a language's own never give."""
        self._add_category(name)
        return self.categories[name]

    def _edge(self, element: Literal | Reference | str) -> tuple[Any, ...]:
        if isinstance(element, str):
            return (_TAKE_NO_ITEM[element],)
        if isinstance(element, Literal):
            return (Test.CASED, element) if element.capitals else (Test.LITERAL, element.text)
        is_read = element.variable in self._names_in_rule
        variable = self._variables.setdefault(element.variable, len(self._variables)) if is_read else -1
        if element.name in _NAMED_TESTS:
            return _NAMED_TESTS[element.name], 0, variable
        if element.name in UPOS:
            return Test.HAS_TAG, UPOS.index(element.name), variable
        return Test.HAS_CATEGORY, self._category(element.name), variable

    def _connect(self, element: Element, sources: list[int], target: int) -> set[int]:
        """Lead from the sources through an element to the target. Return all nodes at which it may have ended."""
        if not isinstance(element, Group):
            edge = self._edge(element)
            for source in sources:
                self.cascade.add_edge(source, target, *edge)
            return {target}
        ends = set(sources) if element.is_optional else set()
        for *most, last in element.alternatives:
            reached = sources
            for part in most:
                reached = sorted(self._connect(part, reached, self.cascade.add_node()))
            ends |= self._connect(last, reached, target)
        return ends

    def _add_rule(self, rule: Rule) -> None:
        if rule.stage not in self.meanings.stages:
            raise ValueError(f"the stage must be one of {', '.join(self.meanings.stages)}; got {rule.stage!r}")
        self._variables = dict(_GIVEN_VARIABLES)
        self._names_in_rule = {"counted", *_NAME.findall(f"{rule.result.partition('(')[2]} {rule.condition}")}
        start = self.meanings.stages.index(rule.stage)
        ends = self._connect(rule.pattern, [start], self.cascade.add_node())
        if start in ends:
            raise ValueError("the whole pattern is optional")
        compiler = Compiler(self.cascade, self._variables, self._category)
        name, bracket, fields = rule.result.partition("(")
        call = self._parsed(f"set({fields}") if bracket else None
        keywords = call.keywords if isinstance(call, ast.Call) else []
        if unknown := {str(keyword.arg) for keyword in keywords} - FIELDS.keys():
            raise ValueError(f"there is no field {min(unknown)}")
        assignments = [(FIELDS[str(keyword.arg)], compiler.compile(keyword.value)) for keyword in keywords]
        condition = compiler.compile(self._parsed(rule.condition)) if rule.condition else -1
        self.cascade.add_rule(ends, self.categories[name], assignments, condition, self._variables.get("counted", -1))


def _rules_from_lists(language: Language) -> Iterator[Rule]:
    """A language with no rules of its own still has its negations and numerals."""
    listed, place = language.closed_classes(), str(language.folder)
    multipliers = dict(entry.split("=") for entry in language.numbers.multipliers)
    for word, value in multipliers.items():
        yield rule_for_words(word, _RESULTS["MULTIPLIER"].format(value), "names", place)
    for word, name in listed.classes.items():
        if name in _RESULTS:
            yield rule_for_words(word, _RESULTS[name].format(listed.values.get(word)), "names", place)


def rules_of(language: Language) -> list[Rule]:
    marks = {"@DECIMAL_MARK": "\\" + language.numbers.decimal_mark, "@GROUP_MARK": "\\" + language.numbers.group_mark}
    own = () if any(language.folder.glob("*.rules")) else _rules_from_lists(language)
    return [*own, *read_rules(language.fact_rules, marks)]


@made_once
def rule_set(language: Language) -> RuleSet:
    return RuleSet(rules_of(language), meanings())
