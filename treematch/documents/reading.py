"""Chooses a reader by a file's name."""

import os
import warnings

from cwembed.files import format_suffix, open_input

from .._base.files import decoded_lines, display_name, naming
from .document import MOST_CHARACTERS, Document, check_characters, plain_document

Given = str | os.PathLike[str]

_MARKDOWN, _HTML = (".md", ".markdown", ".mdown", ".mkd"), (".html", ".htm", ".xhtml")
_OTHER_FORMATS = (".pdf", ".rtf", ".doc", ".odt", ".pages", ".epub", ".xls", ".xlsx", ".ppt", ".pptx", ".ps")
# Formats that may be valid UTF-8, under whatever name.
_SIGNATURES = {"%PDF-": "PDF", "{\\rtf": "RTF", "%!PS": "PostScript"}
_ADVICE = "save it as UTF-8 text, Markdown, HTML or docx"


def _source(path: str) -> str:
    lines, length = [], 0
    for number, line in decoded_lines(path, "utf-8", _ADVICE, MOST_CHARACTERS):
        for signature, name in _SIGNATURES.items() if number == 1 else ():
            if line.startswith(signature):
                raise ValueError(f"{name} is not supported; {_ADVICE}")
        lines.append(line.rstrip("\r\n") + "\n" * line.endswith(("\r", "\n")))
        length += len(line)
        check_characters(length)
    return "".join(lines).removeprefix("\ufeff")


def _read_file(path: str) -> Document:
    from .markup import html_document, markdown_document  # only now, since they would delay every first `compare`
    from .word import word_document

    if (suffix := format_suffix(path)) in _OTHER_FORMATS:
        raise ValueError(f"{suffix[1:].upper()} is not supported; {_ADVICE}")
    if suffix == ".docx":
        with open_input(path) as file:
            return word_document(file.read())
    read = markdown_document if suffix in _MARKDOWN else html_document if suffix in _HTML else plain_document
    return read(_source(path))


def read_document(given: Given) -> Document:
    """A string is the text itself, and a path names a file."""
    if isinstance(given, os.PathLike):
        name = display_name(path := os.fsdecode(given))
        with naming(name):
            return _read_file(path)._replace(name=name)
    if not isinstance(given, str):
        raise ValueError(f"a document must be a text or a pathlib.Path, got {type(given).__name__}")
    if os.path.isfile(given[:5000]):
        advice = f"to read the file, pass pathlib.Path({given!r})"
        warnings.warn(f"{given!r} names a file, but a string is taken as the text itself; {advice}", stacklevel=3)
    return plain_document(given)
