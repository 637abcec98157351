"""Two versions of a document, as `DocumentComparison.to_dict()` gives them, for a terminal or a browser."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from ..languages import language_of
from .marks import PLAIN, Pieces, edited_spans, for_terminal, marked, one_line, reason, spans_of
from .pages import render
from .phrases import SIDES, View
from .tables import styled

OF_MEANING = ("changed", "added", "removed")
STATUSES = (*OF_MEANING, "reworded", "same")

_STYLES = {"changed": "1;31", "added": "1;32", "removed": "1;35", "reworded": "1;34", "same": "1;34"}
_CONTEXT = 1  # unchanged passages that stay in view beside a change
_LEAST_FOLDED = 2


def summary(counts: Mapping[str, int]) -> str:
    moved = f"; {counts['moved']:,} moved" if counts["moved"] else ""
    return ", ".join(f"{counts[status]:,} {status}" for status in STATUSES) + moved


def _sides(passage: View) -> list[Pieces]:
    texts = passage["left_text"], passage["right_text"]
    if passage["status"] not in ("changed", "reworded"):
        return [[(one_line(text), PLAIN)] if text else [] for text in texts]
    return [
        marked(text, passage[f"{side}_span"][0], spans_of(passage["differences"], side), edited)
        for side, text, edited in zip(SIDES, texts, edited_spans(*texts), strict=True)
    ]


def _entry(view: View, passage: View, colour: bool) -> str:
    status, lines = passage["status"], [passage[f"{side}_line"] for side in SIDES]
    title = "moved" if status == "same" else status + ", moved" * passage["moved"]
    places = " → ".join(f"{one_line(name)}:{line}" for name, line in zip(view["names"], lines, strict=True) if line)
    signs = "  " if status == "same" else "-+"
    rows = [f"{sign} {for_terminal(own, colour)}" for sign, own in zip(signs, _sides(passage), strict=True) if own]
    reasons = [f"  {reason(difference)}" for difference in passage["differences"]]
    heading = f"{styled(title, _STYLES[status]) if colour else title}  {places}"
    return "\n".join([heading, *(rows[1:] if status == "same" else rows), *reasons])


def text(view: View, colour: bool = False) -> str:
    """Changes of meaning come first."""
    shown = [passage for passage in view["passages"] if passage["status"] != "same" or passage["moved"]]
    shown.sort(key=lambda passage: (passage["status"] not in OF_MEANING, passage["status"] == "same"))
    total = f"{summary(view['counts'])}. {view['reused']:.0%} of the new text comes from the old."
    return "\n\n".join([*(_entry(view, passage, colour) for passage in shown), total])


def _stretches(view: View) -> Iterator[tuple[bool, list[dict[str, Any]]]]:
    """Yield runs of rows, each with whether it is folded."""
    rows = [{**passage, "sides": _sides(passage)} for passage in view["passages"]]
    done = 0
    for is_unchanged, found in groupby(rows, key=lambda row: row["status"] == "same" and not row["moved"]):
        run = list(found)
        first, stop = _CONTEXT * (done > 0), len(run) - _CONTEXT * (done + len(run) < len(rows))
        done += len(run)
        if is_unchanged and stop - first >= _LEAST_FOLDED:
            yield from ((False, run[:first]), (True, run[first:stop]), (False, run[stop:]))
        else:
            yield False, run


def _figure(view: View) -> dict[str, Any]:
    return {
        **view,
        "directions": [language_of(lang).direction for lang in view["langs"]],
        "stretches": list(_stretches(view)),
        "statuses": STATUSES,
    }


def html_fragment(view: View) -> str:
    return render("documents_fragment.html", macro="revisions", figure=_figure(view))


def html_page(view: View) -> str:
    return render("documents_page.html", macro="revisions", title=summary(view["counts"]), figure=_figure(view))
