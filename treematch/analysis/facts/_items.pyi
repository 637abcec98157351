from enum import IntEnum

class Category(IntEnum):
    WORD = 256
