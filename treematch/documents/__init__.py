"""A text, Markdown, HTML or docx file as plain text, with its line numbers."""

from .document import MOST_WORDS, Document, check_size
from .reading import Given, read_document

__all__ = ["MOST_WORDS", "Document", "Given", "check_size", "read_document"]
