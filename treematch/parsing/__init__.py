"""Text to trees: tokeniser, segmenter, tagger, lemmatiser, easy-first parser and phrase parser."""

from .model import Parser
from .texts import parse, parse_many
from .training.parsers import train_parser

__all__ = ["Parser", "parse", "parse_many", "train_parser"]
