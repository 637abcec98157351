"""The text of HTML, and of Markdown by way of HTML."""

from html.parser import HTMLParser

from .document import Document, TextBuilder, check_size

_BLOCKS = """
address article aside blockquote body caption dd details dialog div dl dt fieldset figcaption figure footer form h1 h2
h3 h4 h5 h6 header hr legend li main nav ol option p pre section summary table tr ul"""
_GAPS = dict.fromkeys(_BLOCKS.split(), "\n\n") | {"br": "\n", "td": " | ", "th": " | ", "button": " ", "img": " "}
_NOT_SHOWN = ("script", "style", "template", "title", "del", "s", "strike")  # what is struck out no longer holds
_RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")


class _HtmlText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.builder, self.line_shift = TextBuilder(), 0
        self._open = dict.fromkeys([*_NOT_SHOWN, "pre", "sup"], 0)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._tag(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        self._tag(tag, -1)

    def _tag(self, tag: str, step: int) -> None:
        if tag in self._open:
            self._open[tag] = max(self._open[tag] + step, 0)
        self.builder.separate(_GAPS.get(tag, ""))

    def handle_data(self, data: str) -> None:
        if any(self._open[tag] for tag in _NOT_SHOWN):
            return
        first_line = self.getpos()[0] + self.line_shift
        for at, line in enumerate((data.translate(_RAISED) if self._open["sup"] else data).split("\n")):
            if at:
                self.builder.separate(" " if not self._open["pre"] else "\n" if line.strip() else "\n\n")
            self.builder.add(line, first_line + at)

    def document(self) -> Document:
        self.close()
        return self.builder.document()


def html_document(source: str) -> Document:
    reader = _HtmlText()
    reader.feed(source)
    return reader.document()


def markdown_document(source: str) -> Document:
    from markdown_it import MarkdownIt

    check_size(source)
    markdown, reader = MarkdownIt("commonmark").enable(["table", "strikethrough"]), _HtmlText()
    for token in markdown.parse(source):
        if token.map:
            reader.line_shift = token.map[0] + 1 + (token.type == "fence") - reader.getpos()[0]
        reader.feed(markdown.renderer.render([token], markdown.options, {}))
    return reader.document()
