"""The figures of a whole file, as text and as a self-contained page."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .comparison import figure
from .pages import render
from .phrases import View
from .tables import text_table

BINS = 20
EXPLAINED_PAIRS = 20

_PLOT_WIDTH, _PLOT_HEIGHT = 400, 180  # as in results.html
_NAMES = {"f1": "F1", "auc": "AUC", "macro_f1": "macro F1 of 3 labels", "best_threshold": "best threshold"}


class Example(NamedTuple):
    caption: str
    view: View


def bin_of(probability: float) -> int:
    return min(int(probability * BINS), BINS - 1)


def _figure_rows(figures: Mapping[str, Any]) -> list[tuple[str, str]]:
    def shown(value: Any) -> str:
        return "undefined" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.4f}"

    rows = []
    for name, value in figures.items():
        if name == "at_best_threshold":
            rows += [(f"{_NAMES.get(key, key)} there", shown(value[key])) for key in ("accuracy", "f1")]
        elif name != "confusion" and (name != "skipped" or value):
            rows.append((_NAMES.get(name, name), shown(value)))
    return rows


def _confusion_rows(confusion: Mapping[str, Mapping[str, int]]) -> list[list[str]]:
    rows = [[f"labelled {label}", *(f"{count:,}" for count in counts.values())] for label, counts in confusion.items()]
    return [["", *(f"predicted {label}" for label in confusion)], *rows]


def results_text(figures: Mapping[str, Any]) -> str:
    header, *rows = _confusion_rows(figures["confusion"])
    return f"{text_table(('measure', 'value'), _figure_rows(figures))}\n\n{text_table(header, rows)}"


def _curve_points(curve: Sequence[tuple[float, float]]) -> str:
    """Keep one point a pixel, so that the page's size does not grow with the file's."""
    points = (f"{recall * _PLOT_WIDTH:.0f},{(1 - precision) * _PLOT_HEIGHT:.0f}" for recall, precision in curve)
    return " ".join(dict.fromkeys(points))


def results_page(
    title: str,
    figures: Mapping[str, Any],
    histograms: Mapping[str, Sequence[int]],
    heading: str,
    examples: Sequence[Example],
    curve: Sequence[tuple[float, float]] | None = None,
    axis: str = "probability",
) -> str:
    """`histograms` has one or two series of `BINS` counts, and `curve` has (recall, precision) points."""
    return render(
        "results.html",
        title=title,
        figures=_figure_rows(figures),
        confusion=_confusion_rows(figures["confusion"]) if "confusion" in figures else None,
        histograms=histograms,
        tallest=max(1, *(max(counts) for counts in histograms.values())),
        curve=curve and _curve_points(curve),
        axis=axis,
        heading=heading,
        examples=[(caption, figure(view)) for caption, view in examples],
    )
