"""The twin of analysis/facts/_cascade.pyx and _reader.pyx. It tries each rule as written, by backtracking."""

import ast
import math
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from plain_analysis import SUBJECTS
from plain_expressions import Scope, is_true
from plain_items import split

from treematch.analysis.facts.meanings import meanings
from treematch.analysis.facts.rules import rules_of
from treematch.analysis.facts.syntax import Group, Literal, Reference

MOST_PIECES = 5
MODIFIERS = {
    "advmod",
    "amod",
    "aux",
    "aux:pass",
    "case",
    "cc",
    "compound",
    "compound:prt",
    "cop",
    "det",
    "mark",
    "nummod",
}


@dataclass(eq=False)
class Fact:
    meaning: str
    first: int
    last: int
    counted: int
    target: int
    is_weak: bool
    is_whole: bool
    fields: dict  # those that are set


class Progress(NamedTuple):
    at: int  # the next item
    first: int  # the items to replace
    last: int | None = None
    has_finished: bool = False
    variables: tuple = ()
    ways: tuple = ()  # how each item was taken. Of two readings of one rule, the lower wins


def written_word(items, at):
    """Return the letters from an item to the end of its written word, if they are still a literal, and that end."""
    last = at
    while items[last + 1 :] and items[last + 1].continues:
        last += 1
    literals = [item.literal for item in items[at : last + 1]]
    return "".join(literals) if all(literals) and len(literals) <= MOST_PIECES else None, last


def classes_of(item):
    is_in_capitals = item.category == "word" and item.capitals.bit_count() == len(item.letters) < 32
    return item.category, item.tag, "capitals" if is_in_capitals else None, "any"


def taking(progress, last, way, variable=None):
    return progress._replace(
        at=last + 1,
        last=progress.last if progress.has_finished else last,
        variables=(*progress.variables, (variable, progress.at)),
        ways=(*progress.ways, way),
    )


def steps(element, items, progress):
    """Yield each way to get past one element of a pattern."""
    if isinstance(element, Group):
        if element.is_optional:
            yield progress
        for alternative in element.alternatives:
            reached = [progress]
            for part in alternative:
                reached = [after for before in reached for after in steps(part, items, before)]
            yield from reached
        return
    if progress.at == len(items):
        return
    item, passed = items[progress.at], progress._replace(ways=(*progress.ways, 7))
    match element:
        case Literal(text, capitals):
            if item.literal == text and capitals in (0, item.capitals):
                yield taking(progress, progress.at, 1 if capitals else 0)
            elif not capitals and (whole := written_word(items, progress.at))[0] == text:
                yield taking(progress, whole[1], 2)
        case Reference(name, variable) if name in (names := classes_of(item)):
            yield taking(progress, progress.at, 3 + names.index(name), variable)
        case "~" | "_" if (element == "~") == (item.touches or item.continues):
            yield passed
        case ">>":
            yield passed._replace(first=progress.at, last=None)
        case "<<":
            yield passed._replace(has_finished=True)


def openings(elements):
    """Yield the words, categories and tags that a pattern can start with."""
    for element in elements:
        if not isinstance(element, Group):
            yield element[0]
            return
        for alternative in element.alternatives:
            yield from openings(alternative)
        if not element.is_optional:
            return


@cache
def indexed_rules(language):
    """Return the rules, and their numbers by stage and opening."""
    rules, found = rules_of(language), defaultdict(set)
    for number, rule in enumerate(rules):
        for opening in openings([rule.pattern]):
            found[rule.stage, opening].add(number)
    return rules, found


@cache
def parsed(expression):
    return ast.parse(expression, mode="eval").body


class Cascade:
    def __init__(self, language, pieces, text):
        self.pieces, self.text, self.items = pieces, text, list(pieces)
        self.rules, self.index = indexed_rules(language)
        for stage in meanings().stages:
            at = 0
            while at < len(self.items):
                if matches := list(self._matches(stage, at)):
                    _, number, _, progress = min(matches, key=lambda match: match[:3])
                    self._replace(self.rules[number], progress)
                else:
                    at += 1

    def _scope(self, progress):
        places = dict(progress.variables) | {"first": progress.first, "whole": progress.first, "last": progress.last}
        places |= {"before": progress.first - 1, "after": progress.last + 1}
        return Scope({name: self.items[at] for name, at in places.items()}, self.pieces, self.text)

    def _matches(self, stage, at):
        item = self.items[at]
        starts = item.literal, written_word(self.items, at)[0], *classes_of(item)
        for number in set().union(*(self.index.get((stage, start), ()) for start in starts)):
            rule = self.rules[number]
            for progress in steps(rule.pattern, self.items, Progress(at, at)):
                if progress.last is None or progress.first == 0 or progress.last == len(self.items) - 1:
                    continue
                if progress.first == progress.last and self.items[progress.first].made_in == stage:
                    continue
                if not rule.condition or is_true(self._scope(progress).value(parsed(rule.condition))):
                    yield -progress.at, number, progress.ways, progress

    def _replace(self, rule, progress):
        matched, scope = self.items[progress.first : progress.last + 1], self._scope(progress)
        category, _, fields = rule.result.partition("(")
        values = {name: value for item in reversed(matched) for name, value in item.values.items() if name != "weak"}
        values |= {
            keyword.arg: float(scope.value(keyword.value)) for keyword in parsed(f"set({fields or ')'}").keywords
        }
        made = replace(matched[0], category=category, last=matched[-1].last, made_in=rule.stage)
        made.values = {name: value for name, value in values.items() if not math.isnan(value)}
        counted = scope.variables.get("counted")
        made.counted = counted.word.at if counted else max(item.counted for item in matched)
        if len(matched) > 1:
            literal, last = written_word(self.items, progress.first)
            made.literal, made.tag = literal if last == progress.last else None, None
        self.items[progress.first : progress.last + 1] = [made]


def top_word(words):
    """The word whose head is outside them; of several, that with the earliest head."""
    tops = [word for word in words if word.head not in words and word.tag != "PUNCT"]
    return min(tops, key=lambda word: word.head.at if word.head else -1, default=words[0])


def target_of(fact, text):
    words = text[fact.first : fact.last + 1]
    if fact.counted >= 0:
        return text[fact.counted]
    if not fact.is_whole or (fact.is_weak and [word.tag for word in words] == ["VERB"]):
        return words[0]
    top = top_word(words)
    if top.head and top.relation in MODIFIERS:
        return top.head
    below = [word for word in text if word.head in words and word not in words]
    later = [word for word in below if word.at > fact.last]
    clauses = [
        word
        for word in below
        if word.relation in ("xcomp", "ccomp", "csubj", "csubj:pass")
        or (word.relation in ("acl", "advcl") and word in later)
    ]
    complements = [word for word in later if word.relation in ("obj", "nmod", "compound")]
    subjects = [word for word in below if word.relation in SUBJECTS]
    return [*clauses, *complements, *subjects, top.head or top][0]


def read_facts(text, original, language):
    pieces, facts = split(text, original, language), []

    def is_outside(piece, word):
        return piece.word.at != word or piece.letters in ("", ".")

    for item in Cascade(language, pieces, text).items:
        if item.category in meanings().numbers:
            first, last = item.word.at, pieces[item.last].word.at
            is_whole = is_outside(pieces[item.first - 1], first) and is_outside(pieces[item.last + 1], last)
            values = {name: value for name, value in item.values.items() if not math.isnan(value)}
            fact = Fact(item.category, first, last, item.counted, -1, is_true(values.get("weak", 0)), is_whole, values)
            fact.target = target_of(fact, text).at
            facts.append(fact)
    return facts
