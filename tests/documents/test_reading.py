"""Each format gives the text that a reader sees, and the line that it came from."""

import gzip
import io
import zipfile
from pathlib import Path

import pytest

from treematch.documents import MOST_WORDS, read_document


def read(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_document(folder / name)


def lines_of(document, *words):
    return [document.line(document.text.index(word)) for word in words]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", ["a.txt", "COPYING", "a.txt.gz"])
def test_text(name, end, tmp_path):
    content = f"\ufeffOne <b>two</b>.{end}{end}Three.{end}".encode()
    document = read(tmp_path, name, gzip.compress(content) if name.endswith("gz") else content)
    assert document.text == "One <b>two</b>.\n\nThree.\n"
    assert lines_of(document, "One", "Three") == [1, 3]
    assert read_document(f"One.{end}{end}Three.").line(8) == 3


def test_html(tmp_path):
    source = """<html><head><title>Tab</title><style>p { color: red }</style></head>
    <h1>Shop</h1><p>It is <em>clo</em>sed and
    doesn&#39;t open.<!-- hidden --> It is <del>not</del> 10<sup>6</sup>&nbsp;m<br>wide.
    <script>let a = "<p>no</p>"</script>
    <ul><li>Milk<li>Tea</ul><table><tr><th>Fee<td>40 euros<tr><td>Tax<td>5</table><pre>x\ny</pre>"""
    document = read(tmp_path, "a.HTM", source)
    blocks = "Shop", "It is closed and doesn't open. It is 10⁶ m\nwide.", "Milk", "Tea", "Fee | 40 euros", "Tax | 5"
    assert document.text == "\n\n".join([*blocks, "x\ny"])
    assert lines_of(document, "Shop", "doesn't", "Milk", "y") == [2, 3, 5, 6]


def test_markdown(tmp_path):
    source = (
        "Shop\n====\n\nIt is *closed* and\n[doesn&#39;t](https://example.org) <b>open</b> ~~late~~.\n\n"
        "1. Milk\n2. `Tea`\n   > Quoted\n\n"
        "| Fee | Tax |\n|---|---|\n| 40 | 5 |\n\n```\na < b\n```\n\n<p>Raw\nblock</p>\n"
    )
    document = read(tmp_path, "a.md", source)
    blocks = "Shop", "It is closed and doesn't open .", "Milk", "Tea", "Quoted", "Fee | Tax", "40 | 5", "a < b"
    assert document.text == "\n\n".join([*blocks, "Raw block"])
    assert lines_of(document, "Shop", "doesn't", "Tea", "Quoted", "40", "a <", "block") == [1, 5, 8, 9, 13, 16, 20]


def test_docx_with_tracked_changes_a_table_and_a_footer(tmp_path):
    docx = pytest.importorskip("docx", reason="needs the docx extra")
    made = docx.Document()
    made.add_heading("Lease")
    paragraph = made.add_paragraph("The rent is ")
    paragraph.add_run("now ").font.strike = True
    names = docx.oxml.ns.nsdecls("w")
    paragraph._p.append(docx.oxml.parse_xml(f"<w:del {names}><w:r><w:delText>40</w:delText></w:r></w:del>"))
    paragraph._p.append(docx.oxml.parse_xml(f"<w:ins {names}><w:r><w:t>400</w:t></w:r></w:ins>"))
    paragraph.add_run("\teuros.").bold = True
    for row, texts in zip(made.add_table(2, 2).rows, [("Fee", "5"), ("Tax", "6")], strict=True):
        row.cells[0].text, row.cells[1].text = texts
    made.sections[0].footer.paragraphs[0].text = "Draft"
    made.save(tmp_path / "a.docx")
    document = read_document(tmp_path / "a.docx")
    assert document.text == "Lease\n\nThe rent is 400 euros.\n\nFee | 5\n\nTax | 6\n\nDraft"
    assert lines_of(document, "Lease", "400", "Fee") == [1, 2, 3]


def _zip():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("notes.txt", "no document")
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"anything", "PDF is not supported"),
        ("a.txt", b"%PDF-1.4\n1 0 obj", "PDF is not supported"),
        ("a.txt", rb"{\rtf1 Hello}", "RTF is not supported"),
        ("a.doc", b"\xd0\xcf", "DOC is not supported"),
        ("a.png", b"\x89PNG\r\n", "not UTF-8"),
        ("a.md", "שלום".encode("cp1255"), "line 1: not UTF-8"),
        ("a.docx", b"plain words", "not a docx"),
        ("a.docx", _zip(), "not a docx"),
    ],
)
def test_other_formats_are_named(name, content, cause, tmp_path):
    if name.endswith("docx"):
        pytest.importorskip("docx", reason="needs the docx extra")
    with pytest.raises(ValueError, match=f"{name}.*{cause}"):
        read(tmp_path, name, content)


def test_the_limit_on_words(tmp_path):
    assert read_document("word " * MOST_WORDS).text
    for name in ("a.txt", "a.md", "a.html"):
        with pytest.raises(ValueError, match=f"{name}: .* 1,000,000 words"):
            read(tmp_path, name, "word " * (MOST_WORDS + 1))


def test_a_string_is_the_text_even_if_it_names_a_file(folder):
    with pytest.warns(UserWarning, match="names a file"):
        assert read_document("faq.txt").text == "faq.txt"
    assert read_document(Path("faq.txt")).name == "faq.txt"
    assert read_document("a\0b" * 5000).name == ""
    with pytest.raises(ValueError, match=r"a text or a pathlib\.Path, got bytes"):
        read_document(b"text")
