"""A text's sentences."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .._base.texts import MAX_CHARACTERS, text_chunks
from ..languages import Language
from ..parsing.batch import sentence_spans
from .blocks import Block, blocks

Span = tuple[int, int]

_BREAKS = r"\n\r\v\f\x1c-\x1e\x85\u2028\u2029"
_LINE_BREAK = re.compile(f"[{_BREAKS}]")
# A pattern that starts with one set of characters is far quicker to search for.
_INNER_END = re.compile(rf"[.!?{_BREAKS}](?:(?<![.!?])|[^\w\s.!?]*\s+\S)")
_ONLY_A_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,3})*\.")
_LONGEST = MAX_CHARACTERS // 4  # the tokeniser limits a sentence's words, but not their length
BETWEEN_TEXTS = "\n\n"


class Sentences(NamedTuple):
    text: str
    unmarked: str  # the text with spaces in place of its bullets and clause numbers
    spans: list[Span]  # with those marks
    keys: list[str]  # without them, and with single spaces

    def span(self, run: range) -> Span:
        return self.spans[run[0]][0], self.spans[run[-1]][1]

    def wording(self, run: range) -> str:
        """Return what is to be judged of neighbouring sentences. It has the length of their span."""
        return self.unmarked[slice(*self.span(run))]

    def firsts(self) -> dict[str, int]:
        """Return the position at which each distinct sentence first stands."""
        return {key: at for at, key in reversed(list(enumerate(self.keys)))}

    @classmethod
    def join(cls, parts: Sequence["Sentences"]) -> "Sentences":
        spans, shift = [], 0
        for part in parts:
            spans += [(start + shift, end + shift) for start, end in part.spans]
            shift += len(part.text) + len(BETWEEN_TEXTS)
        texts = (BETWEEN_TEXTS.join([getattr(part, name) for part in parts]) for name in ("text", "unmarked"))
        return cls(next(texts), next(texts), spans, [key for part in parts for key in part.keys])


def may_have_several(text: str) -> bool:
    """A quick test, which spares most single sentences the splitting."""
    return _INNER_END.search(text) is not None


def likely_several(texts: Sequence[str], language: Language) -> set[str]:
    """A closer test, of many texts at once. Those that it leaves out are one sentence."""
    lines = [text for text in texts if len(text) <= _LONGEST and not _LINE_BREAK.search(text)]
    counts = Counter([owner for owner, _, _ in sentence_spans(lines, language)])
    return set(texts).difference([lines[owner] for owner, count in counts.items() if count == 1])


def _spans(text: str, some: Sequence[Block], language: Language) -> Iterator[Span]:
    last_owner, opening = -1, None
    for owner, start, end in sentence_spans([text[block.body : block.end] for block in some], language):
        block = some[owner]
        start, end = block.start if owner != last_owner else block.body + start, block.body + end
        start, opening, last_owner = start if opening is None else opening, None, owner
        if (
            end < block.end
            and _ONLY_A_NUMBER.fullmatch(text, start, end)
            and text[end : block.end].strip()[0].isalnum()
        ):
            opening = start  # it numbers the next sentence
        else:
            yield from ((cut, min(cut + _LONGEST, end)) for cut in range(start, end, _LONGEST))


def split_sentences(text: str, language: Language) -> Sentences:
    found = list(blocks(text, language))
    chunks = text_chunks(found, lambda block: block.end - block.start)
    spans = [span for chunk in chunks for span in _spans(text, chunk, language)]
    pieces, cut = [], 0
    for start, body, _ in found:
        if start < body:
            pieces += [text[cut:start], " " * (body - start)]
            cut = body
    unmarked = "".join([*pieces, text[cut:]])
    keyed = [(span, key) for span in spans if (key := " ".join(unmarked[span[0] : span[1]].split()))]
    return Sentences(
        text, unmarked, [span for span, _ in keyed], [unicodedata.normalize("NFC", key) for _, key in keyed]
    )
