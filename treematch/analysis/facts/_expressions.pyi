from enum import IntEnum

class Operation(IntEnum):
    CONSTANT = 0
    FIELD = 1
    PROPERTY = 2
    LETTER = 3
    NOT = 4
    AND = 5
    OR = 6
    ADD = 7
    SUBTRACT = 8
    MULTIPLY = 9
    DIVIDE = 10
    REMAINDER = 11
    POWER = 12
    LESS = 13
    AT_MOST = 14
    EQUAL = 15

class Property(IntEnum):
    CATEGORY = 0

class Variable(IntEnum):
    FIRST = 0
