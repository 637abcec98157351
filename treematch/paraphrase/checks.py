"""Whether a source backs a claim, sentence by sentence."""

import os
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

from .._base.errors import attempt, check_errors, settled
from .._base.parallel import ordered_map
from .._base.texts import is_blank, is_ordered
from ..documents import Document, Given, check_size, read_document
from ..inputs import pair_rows
from ..passages import BETWEEN_TEXTS, Span
from ..report import checks as views
from .backing import CONTRADICTED, SUPPORTED, UNSUPPORTED, Backing
from .by_sentence import BySentence
from .differences import Difference, with_spans
from .two_texts import TwoTexts, warn_if_foreign
from .whole_texts import WholeTextJudge


class Evidence(NamedTuple):
    """A sentence of the source that has this position in the list."""

    source: int
    span: Span
    text: str
    line: int


class CheckedSentence(NamedTuple):
    """In `differences`, the left side is the evidence and the right side the claim."""

    text: str
    label: str
    probability: float
    evidence: tuple[Evidence, ...]
    differences: tuple[Difference, ...]
    span: Span
    line: int

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {
            "evidence": [one._asdict() | {"span": list(one.span)} for one in self.evidence],
            "differences": [difference.to_dict() for difference in self.differences],
            "span": list(self.span),
        }


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    """`texts` and `names` have each source, and then the claim."""

    texts: tuple[str, ...]
    names: tuple[str, ...]
    langs: tuple[str, str]
    sentences: tuple[CheckedSentence, ...]

    @property
    def label(self) -> str:
        """That of the worst sentence: supported, unsupported or contradicted."""
        return max((sentence.label for sentence in self.sentences), key=(SUPPORTED, UNSUPPORTED, CONTRADICTED).index)

    @property
    def probability(self) -> float:
        """The probability that all of the claim is supported."""
        return min(sentence.probability for sentence in self.sentences)

    def to_dict(self) -> dict[str, Any]:
        """Return plain data, as `treematch check --json` prints it."""
        return {
            "texts": list(self.texts),
            "names": list(self.names),
            "langs": list(self.langs),
            "label": self.label,
            "probability": self.probability,
            "sentences": [sentence.to_dict() for sentence in self.sentences],
        }

    def to_html(self) -> str:
        """Return a self-contained page with each sentence beside its evidence."""
        return views.html_page(self.to_dict())

    def __str__(self) -> str:
        return views.text(self.to_dict())

    def __repr__(self) -> str:
        return f"<Check: {self.label}, probability {self.probability:.2f}>"

    def _repr_html_(self) -> str:
        return views.html_fragment(self.to_dict())


class _Sources:
    """Takes spans in the joined sources back to each one."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self._starts = list(accumulate((len(one.text) + len(BETWEEN_TEXTS) for one in documents), initial=0))

    def evidence(self, span: Span) -> Evidence:
        at = bisect_right(self._starts, span[0]) - 1
        start, end = span[0] - self._starts[at], span[1] - self._starts[at]
        return Evidence(at, (start, end), self._documents[at].text[start:end], self._documents[at].line(start))

    def difference(self, joined: Difference) -> Difference:
        return with_spans(joined, (self.evidence(span).span for span in joined.left_spans), joined.right_spans)


def _sentence(texts: TwoTexts, sources: _Sources, claim: Document, span: Span, backing: Backing) -> CheckedSentence:
    return CheckedSentence(
        claim.text[slice(*span)],
        backing.label,
        backing.probability,
        tuple(sources.evidence(texts.left.sentences.spans[at]) for at in backing.evidence),
        tuple(map(sources.difference, backing.differences)),
        span,
        claim.line(span[0]),
    )


def _checked(judge: WholeTextJudge, sources: list[Document], claim: Document) -> Check:
    check_size(" ".join([source.text for source in sources]))
    texts = TwoTexts.of(judge, [source.text for source in sources], claim.text)
    if not len(texts.right) or is_blank(claim.text):
        raise ValueError(f"{claim.name or 'the claim'} is blank")
    warn_if_foreign(judge, texts.texts)
    sentence = partial(_sentence, texts, _Sources(sources), claim)
    names = [source.name or f"source {at + 1}" * (len(sources) > 1) or "source" for at, source in enumerate(sources)]
    return Check(
        texts=(*(source.text for source in sources), claim.text),
        names=(*names, claim.name or "claim"),
        langs=(texts.languages[0].code, texts.languages[1].code),
        sentences=tuple(map(sentence, texts.right.sentences.spans, BySentence(texts).backings(1))),
    )


def _listed(source: Any) -> list[Any]:
    return list(source) if is_ordered(source) and not isinstance(source, os.PathLike) else [source]


def check(source: Given | Sequence[Given], claim: Given, *, lang: str | None = None, model: Any = None) -> Check:
    """Tell whether a document, or a list of them, backs each sentence of a claim, and show the evidence.

    A string is the text itself. A path names a file of text, Markdown, HTML or docx.
    """
    judge = WholeTextJudge(model, lang, "support")
    return _checked(judge, list(map(read_document, _listed(source))), read_document(claim))


def _checked_row(judge: WholeTextJudge, row: Any) -> Check:
    items = list(row) if is_ordered(row) else []
    if len(items) != 2:
        raise ValueError("expected two items: a source and a claim")
    return _checked(judge, list(map(read_document, _listed(items[0]))), read_document(items[1]))


def check_many(
    pairs: Any, workers: int = 1, *, lang: str | None = None, model: Any = None, errors: str = "raise"
) -> list[Check | None]:
    """Return `check` of each source and claim. With `errors="skip"`, a bad pair gives None."""
    check_errors(errors)
    work = partial(_checked_row, WholeTextJudge(model, lang, "support"))
    chunks: Iterator[list[Check | ValueError]] = ordered_map(
        lambda row: [attempt(work, row)], pair_rows(pairs), workers
    )
    return list(settled(chunks, errors, "pair"))
