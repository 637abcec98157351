"""Texts to letters, tokens and sentences, by a language's conventions."""

from ._hash_table import HashTable
from ._tokenizer import Tokenizer
from ._words import MAX_SENTENCE_WORDS, Role, Stage, Words

__all__ = ["MAX_SENTENCE_WORDS", "HashTable", "Role", "Stage", "Tokenizer", "Words"]
