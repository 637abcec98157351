"""Turns a rule's condition and values, which are Python expressions, into the kernel's."""

import ast
import math
from collections.abc import Callable, Mapping
from functools import reduce

from ...parsing.labels import RELATIONS, UPOS
from .._fact_records import Field
from ._cascade import Cascade, literal_field
from ._expressions import Operation, Property

_ARITHMETIC: dict[type, Operation] = {
    ast.Add: Operation.ADD,
    ast.Sub: Operation.SUBTRACT,
    ast.Mult: Operation.MULTIPLY,
    ast.Div: Operation.DIVIDE,
    ast.Mod: Operation.REMAINDER,
    ast.Pow: Operation.POWER,
    ast.And: Operation.AND,
    ast.Or: Operation.OR,
}
FIELDS = {field.name.lower(): field.value for field in Field}
_PROPERTIES = {each.name.lower(): each.value for each in Property}


class Compiler:
    """Adds the expressions of one rule to a cascade, and returns their numbers."""

    def __init__(self, cascade: Cascade, variables: Mapping[str, int], category: Callable[[str], int]) -> None:
        self._add, self._variables, self._category = cascade.add_expression, variables, category

    def _variable(self, node: ast.expr) -> int:
        if not isinstance(node, ast.Name) or node.id not in self._variables:
            raise ValueError(f"the pattern has no item {ast.unparse(node)}")
        return self._variables[node.id]

    def _string(self, text: str, compared_with: ast.expr | None) -> float:
        """A string means what it is compared with: a letter, a tag, a relation, a category, or else a word or name."""
        if isinstance(compared_with, ast.Subscript):
            return ord(text)
        readers: dict[str, Callable[[str], float]] = {
            "tag": UPOS.index,
            "arc": RELATIONS.index,
            "category": self._category,
        }
        return readers.get(getattr(compared_with, "attr", ""), literal_field)(text)

    def _comparison(self, left: ast.expr, operator: ast.cmpop, right: ast.expr) -> int:
        if isinstance(operator, ast.NotEq | ast.NotIn):
            positive = self._comparison(left, ast.Eq() if isinstance(operator, ast.NotEq) else ast.In(), right)
            return self._add(Operation.NOT, positive, positive)
        if isinstance(operator, ast.In) and isinstance(right, ast.Tuple):
            choices = [self._comparison(left, ast.Eq(), choice) for choice in right.elts]
            return reduce(lambda one, other: self._add(Operation.OR, one, other), choices)
        one, other = self.compile(left), self.compile(right, left)
        if isinstance(operator, ast.Gt | ast.GtE):
            one, other = other, one
        if isinstance(operator, ast.Lt | ast.Gt):
            return self._add(Operation.LESS, one, other)
        if isinstance(operator, ast.LtE | ast.GtE):
            return self._add(Operation.AT_MOST, one, other)
        if isinstance(operator, ast.Eq):
            return self._add(Operation.EQUAL, one, other)
        raise ValueError(f"a rule cannot compare with {ast.unparse(right)} in this way")

    def compile(self, node: ast.expr, compared_with: ast.expr | None = None) -> int:
        match node:
            case ast.Constant(None):
                return self._add(Operation.CONSTANT, constant=math.nan)
            case ast.Constant(str(text)):
                return self._add(Operation.CONSTANT, constant=self._string(text, compared_with))
            case ast.Constant(int(number) | float(number)):
                return self._add(Operation.CONSTANT, constant=number)
            case ast.Name():
                return self._add(Operation.FIELD, self._variable(node), FIELDS["value"])
            case ast.Attribute(item, name) if name in FIELDS:
                return self._add(Operation.FIELD, self._variable(item), FIELDS[name])
            case ast.Attribute(item, name) if name in _PROPERTIES:
                return self._add(Operation.PROPERTY, self._variable(item), _PROPERTIES[name])
            case ast.Subscript(ast.Attribute(item, "form" | "lemma" as name), index):
                return self._add(Operation.LETTER, self._variable(item), name == "lemma", ast.literal_eval(index))
            case ast.UnaryOp(ast.USub(), operand):
                return self._add(Operation.SUBTRACT, self._add(Operation.CONSTANT), self.compile(operand))
            case ast.UnaryOp(ast.Not(), operand):
                compiled = self.compile(operand)
                return self._add(Operation.NOT, compiled, compiled)
            case ast.BinOp(left, operator, right) if type(operator) in _ARITHMETIC:
                return self._add(_ARITHMETIC[type(operator)], self.compile(left), self.compile(right))
            case ast.BoolOp(connective, operands):
                operation = _ARITHMETIC[type(connective)]
                return reduce(lambda one, other: self._add(operation, one, other), map(self.compile, operands))
            case ast.Compare(left, operators, rights):
                steps = map(self._comparison, [left, *rights], operators, rights)
                return reduce(lambda one, other: self._add(Operation.AND, one, other), steps)
        raise ValueError(f"a rule cannot work out {ast.unparse(node)}")
