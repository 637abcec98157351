"""A verdict with its reasons."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

from ..analysis.batch import Offsets
from ..matching.match import Match
from ..report import comparison as views
from .differences import Difference, cut, on_other_words

Fields = Mapping[str, Any]
Makers = Mapping[str, Callable[[], Fields]]  # by the name of a field; one may make several


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Whether two texts are paraphrases, what was paired with what, and what differs.

    `support` is the probability that the first text supports all of the second, and then the reverse. `similarity`,
    from 0 to 1, is how near they are in subject and sense. Both are None where the model gives neither.

    `match` and `alignment`, and the `support` of several sentences, are worked out when they are first read.
    """

    texts: tuple[str, str]
    lang: str
    label: str
    probabilities: dict[str, float]
    match: Match
    alignment: tuple[tuple[int, int], ...]
    differences: tuple[Difference, ...]
    _offsets: tuple[Offsets, Offsets]
    # Older pickles lack these, and get the defaults.
    support: tuple[float, float] | None = field(default_factory=lambda: None)  # a class attribute would hide a maker
    similarity: float | None = None
    _langs: tuple[str, str] | None = None

    if not TYPE_CHECKING:  # or any name would pass as an attribute

        def __getattr__(self, name: str) -> Any:
            known = vars(self)
            if name in known.get("_makers", ()):
                for made, value in known["_makers"][name]().items():
                    known.setdefault(made, value)  # another thread may have been first
            if name in known or name == "support":
                return known.get(name)
            raise AttributeError(f"'Comparison' object has no attribute {name!r}", name=name, obj=self)

    def __getstate__(self) -> Fields:
        return {own.name: getattr(self, own.name) for own in fields(self)}

    @property
    def langs(self) -> tuple[str, str]:
        """The language that each text was read in."""
        return self._langs or (self.lang, self.lang)

    @property
    def probability(self) -> float:
        """The probability that the texts are paraphrases."""
        return self.probabilities["paraphrase"]

    def _text_under(self, side: int, node: int) -> str:
        return cut(self.texts[side], self._offsets[side], self.match.trees[side].leaves(node))

    def _pairs(self) -> list[dict[str, Any]]:
        return [
            pair._asdict()
            | {"left_text": self._text_under(0, pair.left), "right_text": self._text_under(1, pair.right)}
            for pair in self.match.pairs
        ]

    def to_dict(self) -> dict[str, Any]:
        """Return plain data, as `treematch compare --json` prints it."""
        return {
            "texts": list(self.texts),
            "lang": self.lang,
            "langs": list(self.langs),
            "label": self.label,
            "probability": self.probability,
            "probabilities": dict(self.probabilities),
            "support": self.support and list(self.support),
            "similarity": self.similarity,
            "differences": [difference.to_dict() for difference in self.differences],
            "alignment": [list(link) for link in self.alignment],
            "score": self.match.score,
            "optimal": self.match.optimal,
            "pairs": self._pairs(),
            "unmatched": [list(positions) for positions in self.match.unmatched],
            "trees": [{"words": list(tree.words or ()), "parents": tree.parents.tolist()} for tree in self.match.trees],
        }

    def to_html(self) -> str:
        """Return a self-contained page with the differences marked, and both trees."""
        return views.html_page(self.to_dict())

    def __str__(self) -> str:
        return views.text(self.to_dict())

    def __repr__(self) -> str:
        differences = "".join(f"; {difference}" for difference in self.differences)
        return f"<Comparison: {self.label}, probability {self.probability:.2f}{differences}>"

    def _repr_html_(self) -> str:
        return views.html_fragment(self.to_dict())


def deferred(known: Fields, makers: Makers) -> Comparison:
    """Return a Comparison whose other fields are made when they are read."""
    comparison = object.__new__(Comparison)
    vars(comparison).update(known, _makers=makers)
    return comparison


def amended(comparison: Comparison, known: Fields, makers: Makers) -> Comparison:
    """Like `dataclasses.replace`, for one that was deferred. It reads no field."""
    kept = {name: value for name, value in vars(comparison).items() if name not in makers}
    return deferred(kept | dict(known), {**kept["_makers"], **makers})


def with_verdict_of(comparison: Comparison, other: Comparison) -> Comparison:
    """Take over the verdict on the same two texts, where they were cut into other words."""
    differences = tuple(on_other_words(difference, comparison._offsets) for difference in other.differences)
    verdict = {name: getattr(other, name) for name in ("label", "probabilities", "support", "similarity")}
    return amended(comparison, verdict | {"differences": differences}, {})
