"""Tells whether two English or Hebrew sentences say the same thing, and shows why."""

from .encoding import encode
from .trees import Tree, read_brackets, read_conllu

__all__ = [
    "Tree",
    "encode",
    "read_brackets",
    "read_conllu",
]
