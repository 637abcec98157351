"""A claim beside its evidence, as `Check.to_dict()` gives it, for a terminal or a browser."""

from collections import Counter
from typing import Any

from ..languages import language_of
from .marks import for_terminal, marked, one_line, reason, spans_of
from .pages import render
from .phrases import View
from .tables import styled

_STYLES = {"contradicted": "1;31", "unsupported": "1;33", "supported": "1;32"}


def _row(view: View, sentence: View) -> dict[str, Any]:
    differences = sentence["differences"]
    evidence = [
        {
            "place": f"{one_line(view['names'][one['source']])}:{one['line']}",
            "pieces": marked(one["text"], one["span"][0], spans_of(differences, "left")),
        }
        for one in sentence["evidence"]
    ]
    pieces = marked(sentence["text"], sentence["span"][0], spans_of(differences, "right"))
    # With no evidence, the only difference is the whole sentence.
    return {**sentence, "evidence": evidence, "pieces": pieces, "differences": differences if evidence else []}


def _counts(view: View) -> dict[str, int]:
    found = Counter(sentence["label"] for sentence in view["sentences"])
    return {label: found[label] for label in _STYLES}


def _label(label: str, colour: bool) -> str:
    return styled(label, _STYLES[label]) if colour else label


def _entry(view: View, row: View, colour: bool) -> str:
    return "\n".join(
        [
            f"{_label(row['label'], colour)} ({row['probability']:.2f})  {one_line(view['names'][-1])}:{row['line']}",
            f"> {for_terminal(row['pieces'], colour)}",
            *(f"  {one['place']}  {for_terminal(one['pieces'], colour)}" for one in row["evidence"]),
            *(f"  {reason(difference)}" for difference in row["differences"]),
        ]
    )


def text(view: View, colour: bool = False) -> str:
    entries = [_entry(view, _row(view, sentence), colour) for sentence in view["sentences"]]
    counts = ", ".join(f"{count:,} {label}" for label, count in _counts(view).items())
    verdict = f"{_label(view['label'], colour)} (probability that all is supported: {view['probability']:.3f})"
    return "\n\n".join([*entries, f"{verdict}; sentences: {counts}"])


def _figure(view: View) -> dict[str, Any]:
    return {
        **view,
        "directions": [language_of(lang).direction for lang in view["langs"]],
        "rows": [_row(view, sentence) for sentence in view["sentences"]],
        "counts": _counts(view),
    }


def html_fragment(view: View) -> str:
    return render("documents_fragment.html", macro="checked", figure=_figure(view))


def html_page(view: View) -> str:
    return render("documents_page.html", macro="checked", title=view["label"], figure=_figure(view))
