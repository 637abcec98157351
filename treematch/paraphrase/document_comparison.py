"""Two versions of a document, passage by passage."""

from collections import Counter
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, NamedTuple

import numpy as np

from .._base.parallel import thread_count
from ..documents import Document, Given, read_document
from ..judging import PARAPHRASE, labels_of
from ..passages import Group, Span, moved_groups, paired, reading_order, reused_share
from ..report import revisions as views
from .differences import Difference
from .two_texts import Judged, TwoTexts, warn_if_foreign
from .whole_texts import Finding, WholeTextJudge

_USUALLY_EDITED, _MOST_EDITED, _EDIT_WEIGHT = 0.3, 0.6, 4  # shares of the words; a factor on the logit


class Passage(NamedTuple):
    """Up to three sentences of each document. `status` is same, reworded, changed, added or removed."""

    status: str
    moved: bool
    left_text: str
    right_text: str
    left_span: Span | None
    right_span: Span | None
    left_line: int | None
    right_line: int | None
    probability: float
    differences: tuple[Difference, ...]

    def to_dict(self) -> dict[str, Any]:
        spans = {
            "left_span": self.left_span and list(self.left_span),
            "right_span": self.right_span and list(self.right_span),
        }
        return self._asdict() | spans | {"differences": [difference.to_dict() for difference in self.differences]}


@dataclass(frozen=True, eq=False, repr=False)
class DocumentComparison:
    """`reused` is the share of the new document that was taken from the old one, word for word or reworded."""

    texts: tuple[str, str]
    names: tuple[str, str]
    langs: tuple[str, str]
    passages: tuple[Passage, ...]
    reused: float

    @property
    def counts(self) -> dict[str, int]:
        """The passages of each status, and those that moved."""
        found = Counter(passage.status for passage in self.passages)
        return {status: found[status] for status in views.STATUSES} | {"moved": sum(one.moved for one in self.passages)}

    def to_dict(self) -> dict[str, Any]:
        """Return plain data, as `treematch diff --json` prints it."""
        return {
            "texts": list(self.texts),
            "names": list(self.names),
            "langs": list(self.langs),
            "counts": self.counts,
            "reused": self.reused,
            "passages": [passage.to_dict() for passage in self.passages],
        }

    def to_html(self) -> str:
        """Return a self-contained page with the two documents side by side."""
        return views.html_page(self.to_dict())

    def __str__(self) -> str:
        return views.text(self.to_dict())

    def __repr__(self) -> str:
        return f"<DocumentComparison: {views.summary(self.counts)}>"

    def _repr_html_(self) -> str:
        return views.html_fragment(self.to_dict())


def _passage(texts: TwoTexts, documents: list[Document], group: Group, judged: Judged | None, moved: bool) -> Passage:
    left, right = (
        side.sentences.span(run) if run else None for side, run in zip((texts.left, texts.right), group, strict=True)
    )
    if judged is not None:
        status, probability = (
            "reworded" if judged.label == "paraphrase" else "changed",
            judged.probabilities[PARAPHRASE],
        )
    else:
        status, probability = ("same", 1.0) if left and right else ("removed" if left else "added", 0.0)
    return Passage(
        status,
        moved,
        texts.texts[0][slice(*left)] if left else "",
        texts.texts[1][slice(*right)] if right else "",
        left,
        right,
        documents[0].line(left[0]) if left else None,
        documents[1].line(right[0]) if right else None,
        probability,
        judged.differences if judged else (),
    )


def _as_revision(found: Finding) -> Finding:
    """An editor who touches one word mostly means it, and one who rewrites a sentence mostly keeps its meaning."""
    if any(change.sure for change in found.changes):
        return found
    edited = 1 - SequenceMatcher(None, found.left.text.lower().split(), found.right.text.lower().split()).ratio()
    different, partial, same = found.probabilities
    odds = np.array([[different, partial, same * np.exp(_EDIT_WEIGHT * (min(edited, _MOST_EDITED) - _USUALLY_EDITED))]])
    return found._replace(probabilities=(odds[0] / odds.sum()).tolist(), label=labels_of(odds / odds.sum())[0])


def _share_taken(judged: Judged | None) -> float:
    """A passage that is nearly a paraphrase was partly taken."""
    return 1.0 if judged is None else min(2 * judged.probabilities[PARAPHRASE], 1.0)


def compare_documents(
    old: Given, new: Given, *, lang: str | None = None, model: Any = None, workers: int = 1
) -> DocumentComparison:
    """Tell which passages changed in meaning, which only in wording, and which were added, removed or moved.

    A string is the text itself. A path names a file of text, Markdown, HTML or docx.
    """
    judge, threads = WholeTextJudge(model, lang), thread_count(workers)
    documents = [read_document(old), read_document(new)]
    texts = TwoTexts.of(judge, [documents[0].text], documents[1].text, threads)
    warn_if_foreign(judge, texts.texts)
    groups = paired(texts.left, texts.right)
    judged = texts.judged(groups, _as_revision if judge.is_bundled and not texts.crosses else None)
    moved = moved_groups(groups)
    ordered = reading_order(groups, moved, (len(texts.left), len(texts.right)))
    taken = {group: _share_taken(judged.get(group)) for group in groups}
    return DocumentComparison(
        texts=texts.texts,
        names=(documents[0].name or "old", documents[1].name or "new"),
        langs=(texts.languages[0].code, texts.languages[1].code),
        passages=tuple(_passage(texts, documents, group, judged.get(group), group in moved) for group in ordered),
        reused=reused_share(texts.left, texts.right, taken),
    )
