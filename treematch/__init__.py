"""Tells whether two English or Hebrew sentences say the same thing, and shows why."""

from . import reductions
from .api import best_match, best_matches
from .encoding import RecursiveAutoencoder, encode
from .matching import Match, find_match, match_score
from .parsing import Parser, parse, parse_many, train_parser
from .trees import Tree, read_brackets, read_conllu

__version__ = "0.1.0"

__all__ = [
    "Match",
    "Parser",
    "RecursiveAutoencoder",
    "Tree",
    "best_match",
    "best_matches",
    "encode",
    "find_match",
    "match_score",
    "parse",
    "parse_many",
    "read_brackets",
    "read_conllu",
    "reductions",
    "train_parser",
]
