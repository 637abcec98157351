"""Trees, their binarisation, and their file formats."""

from .files import read_brackets, read_conllu, read_trees
from .tree import Tree

__all__ = ["Tree", "read_brackets", "read_conllu", "read_trees"]
