from enum import IntEnum

class Tag(IntEnum):
    ADJ = 0

class Arc(IntEnum):
    ACL = 0
