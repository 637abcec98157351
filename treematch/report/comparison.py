"""A comparison, as `Comparison.to_dict()` gives it, for a terminal, a notebook or a browser."""

from typing import Any

from ..languages import language_of
from .drawing import COLOURS, draw
from .pages import render
from .phrases import View, pieces, with_whole_phrases
from .tables import DIFFERENCE_STYLE, isolated, printable, styled, text_table

_LABEL_STYLES = {"paraphrase": "1;32", "partial": "1;33", "different": "1;31"}


def _unpaired(view: View) -> list[str]:
    sides = zip(view["trees"], view["unmatched"], strict=True)
    return [" ".join(tree["words"][at] for at in positions) for tree, positions in sides]


def _other_measures(view: View) -> str:
    if view["support"] is None:
        return ""
    forward, backward = view["support"]
    return f"A supports B: {forward:.2f}; B supports A: {backward:.2f}; similarity: {view['similarity']:.2f}"


def text(view: View, colour: bool = False) -> str:
    view = with_whole_phrases(view)
    label = styled(view["label"], _LABEL_STYLES[view["label"]]) if colour else view["label"]
    sentences = []
    for side, name in enumerate("AB"):
        stretches = ((printable(piece), differs and colour) for piece, differs in pieces(view, side))
        line = "".join(styled(piece, DIFFERENCE_STYLE) if marked else piece for piece, marked in stretches)
        sentences.append(f"{name}: {isolated(line)}")
    verdict = f"{label} (probability of a paraphrase: {view['probability']:.3f})\n{_other_measures(view)}"
    parts = [verdict.rstrip(), "\n".join(sentences)]
    if view["differences"]:
        rows = [(item["kind"], item["left_text"], item["right_text"]) for item in view["differences"]]
        parts.append(text_table(("difference", "A", "B"), rows))
    rows = [(pair["left_text"], pair["right_text"], f"{pair['distance']:.2f}") for pair in view["pairs"]]
    left, right = _unpaired(view)
    if left:
        rows.append((left, "", "unpaired"))
    if right:
        rows.append(("", right, "unpaired"))
    return "\n\n".join([*parts, text_table(("A", "B", "distance"), rows)])


def figure(view: View) -> dict[str, Any]:
    """Return what the `comparison` macro of the templates shows."""
    view = with_whole_phrases(view)
    return {
        **view,
        "directions": [language_of(lang).direction for lang in view["langs"]],
        "other_measures": _other_measures(view),
        "pieces": [pieces(view, 0), pieces(view, 1)],
        "drawing": draw(view),
        "colours": COLOURS,
    }


def html_fragment(view: View) -> str:
    return render("fragment.html", figure=figure(view))


def html_page(view: View) -> str:
    return render("comparison.html", figure=figure(view))
