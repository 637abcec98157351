"""All that differs between languages. Each has a folder here with its rules, as data, and its models."""

from .detection import choose_language, crosses_languages, is_other_script, likeliest_language, main_language
from .foreign import ForeignTexts
from .language import Language, shared_meanings
from .models import fingerprints, word_vectors
from .registry import (
    all_languages,
    as_language,
    default_language,
    language_names,
    language_of,
    register,
    saved_language,
)
from .rules import Conventions, Grammar, Numbers, Spelling

__all__ = [
    "Conventions",
    "ForeignTexts",
    "Grammar",
    "Language",
    "Numbers",
    "Spelling",
    "all_languages",
    "as_language",
    "choose_language",
    "crosses_languages",
    "default_language",
    "fingerprints",
    "is_other_script",
    "language_names",
    "language_of",
    "likeliest_language",
    "main_language",
    "register",
    "saved_language",
    "shared_meanings",
    "word_vectors",
]
