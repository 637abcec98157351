"""Penn-style brackets, to and from plain lists."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

NO_TAG = "_"
_NO_LABEL = "X"
_TRACE = "-NONE-"
WRAPPERS = {"", "ROOT", "TOP"}
_TOKEN = re.compile(r"[()]|[^\s()]+")
_ESCAPED = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "\\/": "/", "\\*": "*"}
_ESCAPE = re.compile(r"-[LR][RSC]B-|-U\+[0-3][0-9A-F]{3}-|\\[/*]")
# Brackets, spaces, and the first character of whatever would be read back as an escape.
_UNWRITABLE = re.compile(r"[()\s]|-(?=[LR][RSC]B|U\+[0-3][0-9A-F]{3})|\\(?=[/*])")


class Phrases(NamedTuple):
    """A tree with the words numbered first, and each other node after its children."""

    parents: list[int]
    words: list[str]
    labels: list[str]  # per node; a word's is its tag


def unescape(token: str) -> str:
    return _ESCAPE.sub(lambda found: _ESCAPED.get(found[0]) or chr(int(found[0][3:7], 16)), token)


def _escape(word: str) -> str:
    names = {"(": "-LRB-", ")": "-RRB-"}
    return _UNWRITABLE.sub(lambda found: names.get(found[0]) or f"-U+{ord(found[0]):04X}-", word) or NO_TAG


class Builder:
    """Collects one tree from the events of a left-to-right walk."""

    def __init__(self) -> None:
        self._words: list[str] = []
        self._tags: list[str] = []
        # Children are word positions, or ~k for the k-th finished phrase.
        self._phrases: list[tuple[str, list[int]]] = []
        self._open: list[tuple[str, list[int]]] = []
        self._bare_word_last = False

    @property
    def depth(self) -> int:
        return len(self._open)

    def open(self, label: str) -> None:
        self._open.append((label, []))
        self._bare_word_last = False

    def word(self, word: str, tag: str | None = None) -> None:
        self._open[-1][1].append(len(self._words))
        self._words.append(word)
        self._tags.append(tag or NO_TAG)
        self._bare_word_last = tag is None

    def close(self) -> None:
        label, children = self._open.pop()
        if len(children) == 1 and self._bare_word_last:
            self._tags[-1] = label or NO_TAG
            if label == _TRACE:
                del self._words[-1], self._tags[-1], children[0]
        elif children and not (len(children) == 1 and label in WRAPPERS and self.depth <= 1):
            self._phrases.append((label, children))
            children = [~(len(self._phrases) - 1)]
        if self._open:
            self._open[-1][1].extend(children)
        self._bare_word_last = False

    def finish(self) -> Phrases:
        words = len(self._words)
        if not words:
            raise ValueError("the tree has no words")
        parents = [-1] * (words + len(self._phrases))
        for node, (_, children) in enumerate(self._phrases, words):
            for child in children:
                parents[child if child >= 0 else words + ~child] = node
        return Phrases(parents, self._words, self._tags + [label for label, _ in self._phrases])


def parse(lines: Iterable[tuple[int, str]], source: str = "") -> Iterator[Phrases]:
    """Yield each tree in numbered lines. `source` starts every error message."""
    builder = Builder()
    awaiting_label = False
    start = 0
    for number, line in lines:
        for token in _TOKEN.findall(line):
            if awaiting_label:
                awaiting_label = False
                builder.open("" if token in "()" else unescape(token))
                if token not in "()":
                    continue
            if token == "(":
                awaiting_label = True
                start = start if builder.depth else number
            elif not builder.depth:
                cause = "unbalanced brackets: a ')' closes nothing" if token == ")" else None
                raise ValueError(f"{source}line {number}: {cause or f'{token!r} is outside any brackets'}")
            elif token != ")":
                builder.word(unescape(token))
            else:
                builder.close()
                if not builder.depth:
                    try:
                        phrases = builder.finish()
                    except ValueError as error:
                        raise ValueError(f"{source}line {start}: {error}") from None
                    yield phrases
                    builder = Builder()
    if builder.depth or awaiting_label:
        raise ValueError(f"{source}line {start}: unbalanced brackets: the tree that starts here never closes")


def write(children: Sequence[Sequence[int]], root: int, words: dict[int, str], labels: Sequence[str | None]) -> str:
    """Write one line. `words` is keyed by leaf node, and a leaf's label is its tag."""
    pieces = []
    # Alone in its brackets, a bare word would turn its parent into a tag.
    pending = [(root, True)]
    while pending:
        node, alone = pending.pop()
        if node < 0:
            pieces.append(")")
        elif children[node]:
            pieces.append(f" ({_escape(labels[node] or _NO_LABEL)}")
            pending.append((-1, False))
            pending.extend((child, len(children[node]) == 1) for child in reversed(children[node]))
        elif labels[node] or alone:
            pieces.append(f" ({_escape(labels[node] or NO_TAG)} {_escape(words[node])})")
        else:
            pieces.append(f" {_escape(words[node])}")
    return "".join(pieces)[1:]
