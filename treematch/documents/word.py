"""The text of a docx file, with its tracked changes accepted. Its paragraphs count as its lines."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

from .._base.extras import import_extra
from .document import Document, TextBuilder

_MOST_BYTES = 1_000_000_000  # unpacked
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_BESIDE_THE_BODY = ("footnotes", "endnotes", "header", "footer")
_NOT_SHOWN = ("del", "moveFrom", "Fallback", "pPr")  # a Fallback repeats a text box
_GAPS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "tr": "\n\n", "tc": " | "}


def _parts(data: bytes) -> Iterator[Any]:
    docx = import_extra("docx", "docx", "reading .docx")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
            raise ValueError(f"it unpacks to over the limit of {_MOST_BYTES:,} bytes")
    document = docx.Document(io.BytesIO(data))
    yield document.element.body
    for kind in _BESIDE_THE_BODY:
        links = [link for link in document.part.rels.values() if link.reltype.endswith(f"/{kind}")]
        for part in sorted((link.target_part for link in links), key=lambda part: part.partname):
            yield docx.oxml.parse_xml(part.blob)


def _is_struck_out(element: Any) -> bool:
    mark = element.find(f"{_WORD}rPr/{_WORD}strike")
    return mark is not None and mark.get(f"{_WORD}val") not in ("0", "false", "off")


def _shown(root: Any) -> Iterator[tuple[str, Any]]:
    """Yield the elements in the order of the file, each with its name."""
    waiting = [root]
    while waiting:
        element = waiting.pop()
        name = str(element.tag).rpartition("}")[2]
        if name not in _NOT_SHOWN and not (name == "r" and _is_struck_out(element)):
            yield name, element
            waiting += reversed(element)


def word_document(data: bytes) -> Document:
    try:
        parts = list(_parts(data))
    except (zipfile.BadZipFile, KeyError, SyntaxError, AttributeError) as error:
        raise ValueError(f"not a docx file, or a damaged or encrypted one ({error})") from error
    builder, paragraph = TextBuilder(), 0
    for name, element in (found for part in parts for found in _shown(part)):
        if name == "p":
            paragraph += 1
            opens_cell = element.getparent().tag == f"{_WORD}tc" and element.getparent().find(element.tag) is element
            builder.separate("" if opens_cell else "\n\n")
        elif name in ("t", "noBreakHyphen"):
            builder.add("-" if name == "noBreakHyphen" else element.text or "", paragraph)
        else:
            builder.separate(_GAPS.get(name, ""))
    return builder.document()
