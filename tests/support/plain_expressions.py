"""The twin of analysis/facts/_expressions.pyx and of its compiler: it walks Python's syntax tree."""

import ast
import math
import operator

import numpy as np
from plain_analysis import SUBJECTS
from plain_hashes import hash_of

from treematch.analysis.facts.expressions import FIELDS

ARITHMETIC = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Mod: np.fmod,
    ast.Pow: np.float_power,
}
ORDERS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
PASSING_MARKS = "-'\"()"


def is_true(value):
    return value != 0 and value == value


def as_field(letters):
    return float(hash_of(letters) >> 12 | 1)


class Scope:
    """`variables` has the item of each name that the pattern has given one."""

    def __init__(self, variables, pieces, text):
        self.variables, self.pieces, self.text = variables, pieces, text

    def _property(self, variable, name):
        item = self.variables[variable]
        if name == "letters":
            last = self.variables["last"] if variable == "whole" else item
            letters = "".join(piece.letters for piece in self.pieces[item.first : last.last + 1])
            return as_field(letter for letter in letters if letter not in PASSING_MARKS)
        properties = {
            "category": item.category,
            "length": len(item.letters),
            "capitals": item.capitals.bit_count(),
            "touches": item.touches,
            "is_asked": item.is_asked,
        }
        if item.tag:
            below = {word.relation for word in self.text if word.head is item.word}
            properties |= {
                "tag": item.tag,
                "arc": item.word.relation,
                "form": as_field(item.literal),
                "lemma": as_field(item.word.lemma),
                "has_subject": bool(below & SUBJECTS),
                "has_auxiliary": bool(below & {"aux", "aux:pass", "cop"}),
            }
        return properties.get(name, math.nan)

    def _read(self, variable, name):
        if variable not in self.variables:
            return math.nan
        return self.variables[variable].values.get(name, math.nan) if name in FIELDS else self._property(variable, name)

    def _letter(self, variable, name, at):
        item = self.variables.get(variable)
        letters = "" if not item else item.word.lemma if name == "lemma" else item.letters
        return ord(letters[at]) if -len(letters) <= at < len(letters) else math.nan

    def _holds(self, left, test, right):
        if isinstance(test, ast.In | ast.NotIn):
            return any(self._holds(left, ast.Eq(), choice) for choice in right.elts) == isinstance(test, ast.In)
        one, other = self.value(left), self.value(right)
        if isinstance(right, ast.Constant) and isinstance(right.value, str):
            if isinstance(left, ast.Subscript):
                other = ord(right.value)
            elif isinstance(one, str):
                other = right.value
        if isinstance(test, ast.Eq | ast.NotEq):
            return (one == other) == isinstance(test, ast.Eq)
        return ORDERS[type(test)](one, other)

    def value(self, node):
        match node:
            case ast.Constant(constant):
                return math.nan if constant is None else as_field(constant) if isinstance(constant, str) else constant
            case ast.Name(variable):
                return self._read(variable, "value")
            case ast.Attribute(ast.Name(variable), name):
                return self._read(variable, name)
            case ast.Subscript(ast.Attribute(ast.Name(variable), name), index):
                return self._letter(variable, name, ast.literal_eval(index))
            case ast.UnaryOp(ast.USub(), operand):
                return 0 - self.value(operand)
            case ast.UnaryOp(ast.Not(), operand):
                return not is_true(self.value(operand))
            case ast.BinOp(left, operation, right):
                with np.errstate(all="ignore"):
                    return float(ARITHMETIC[type(operation)](float(self.value(left)), float(self.value(right))))
            case ast.BoolOp(connective, operands):
                values = list(map(self.value, operands))
                return next((one for one in values if is_true(one) == isinstance(connective, ast.Or)), values[-1])
            case ast.Compare(left, tests, rights):
                return all(map(self._holds, [left, *rights], tests, rights))
