"""Text to trees: tokeniser, segmenter, tagger, lemmatiser and easy-first parser."""

from .model import Parser
from .texts import parse, parse_many
from .training.trainer import train_parser

__all__ = ["Parser", "parse", "parse_many", "train_parser"]
