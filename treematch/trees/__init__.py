"""Trees, their binarisation, and their file formats."""

from ._outline import Packed
from .files import read_brackets, read_conllu, read_trees
from .tree import Tree

__all__ = ["Packed", "Tree", "read_brackets", "read_conllu", "read_trees"]
