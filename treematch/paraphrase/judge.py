"""Applies the bundled models, or a user's, to chunks of pairs."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from .. import models
from .._errors import attempt
from ..matching.match import Match
from ..models.language import check_language, choose_language
from ..parsing.texts import checked_text
from ..trees.tree import with_vectors
from . import fitted
from .combined import Combined, bundled
from .comparison import Comparison
from .differences import Difference, shown
from .labels import LABELS, labels_of
from .leanings import Bags
from .network import Floats
from .reading import Reading
from .sides import Side, Sides, as_trees, checked_sides, parsed_sides, text_of

__all__ = ["LABELS", "Judge", "Verdict", "labels_of"]

Indices = NDArray[np.intp]
Result = TypeVar("Result")


class Verdict(NamedTuple):
    probability: float
    label: str
    differences: tuple[Difference, ...]


class _Pairs(NamedTuple):
    reading: Reading
    left: Indices
    right: Indices
    given: Sequence[Side] | None = None  # the texts or trees behind `reading`, where they are at hand


def _as_fitted(model: Any) -> fitted.Fitted | None:
    if model is None or isinstance(model, fitted.Fitted):
        return model
    if isinstance(model, str | os.PathLike):
        return fitted.load(model)
    if not hasattr(model, "_checked_fit"):
        raise ValueError(f"model must be a fitted ParaphraseClassifier or its file, got {type(model).__name__}")
    return model._checked_fit()


class Judge:
    """Threads may share one. A pair that cannot be judged gives its ValueError in place of a result."""

    def __init__(self, model: Any = None, lang: str | None = None) -> None:
        check_language(lang)
        self._model, self._lang = _as_fitted(model), lang
        if self._model is not None and lang not in (None, self._model.lang):
            raise ValueError(f"lang is {lang!r}, but the model was fitted on {self._model.lang!r}")

    @property
    def fingerprint(self) -> str:
        own = {} if self._model is None else {"model": self._model.fingerprint()}
        return " ".join(f"{name}:{value}" for name, value in (models.fingerprints() | own).items())

    def _sides(self, row: Any) -> Sides:
        if self._model is None:
            return checked_sides(row, self._lang, False)
        sides = checked_sides(row, self._lang or self._model.about["parameters"]["lang"], self._model.own_encoder)
        if sides.lang not in self._model.about["languages"]:
            text = text_of(sides.left)[:30]
            raise ValueError(
                f"{text!r} is in a language ({sides.lang}) that the model was not fitted on; "
                f"pass lang={self._model.lang!r} to judge it anyway"
            )
        return sides._replace(lang=self._model.lang)

    def language(self, text: Any) -> str:
        text = checked_text(text)
        return self._lang or choose_language([text]) if self._model is None else self._sides((text, text)).lang

    def _combined(self, lang: str) -> Combined:
        """Return the model whose match explains a verdict; the papers' methods have none of their own."""
        method = None if self._model is None else self._model.method
        return method if isinstance(method, Combined) else bundled(lang)

    def read(self, sides: Sequence[Side], lang: str) -> Reading:
        batch, reader = parsed_sides(sides, lang), self._combined(lang).reader
        return Reading(reader.read(batch), [batch], lang, reader.vectors.dim)

    def _measure(self, pairs: _Pairs, with_changes: bool = False) -> tuple[Floats, list[Any]]:
        examiner = self._combined(pairs.reading.lang).examiner(pairs.reading.texts)
        return examiner.measure(pairs.left, pairs.right, with_changes)

    def _probabilities(self, pairs: _Pairs, features: Floats) -> NDArray[np.float64]:
        reading, given, combined = pairs.reading, pairs.given, self._combined(pairs.reading.lang)
        if self._model is None or self._model.method is combined:
            bags = Bags(*reading.texts.bags(pairs.left, pairs.right)) if combined.leanings else None
            return combined.probabilities(features, bags)
        wanted = np.column_stack([pairs.left, pairs.right]).ravel().tolist()
        trees = as_trees([given[at] if given else reading.tree(at) for at in wanted], reading.lang)
        found = self._model.method.predict_proba(list(zip(trees[::2], trees[1::2], strict=True)))
        return found if found.shape[1] == len(LABELS) else combined.with_partial(found[:, 1], features)

    def probabilities(self, reading: Reading, left: Any, right: Any) -> NDArray[np.float64]:
        """Return a row per pair of positions, and a column for each of LABELS."""
        left, right = (np.ascontiguousarray(positions, dtype=np.intp) for positions in (left, right))
        if left.shape != right.shape:
            raise ValueError("left and right must be equally long")
        pairs = _Pairs(reading, left, right)
        return self._probabilities(pairs, self._measure(pairs)[0])

    def _each(self, rows: Sequence[Any], work: Callable[[_Pairs], Sequence[Result]]) -> list[Result | ValueError]:
        results: list[Any] = [attempt(self._sides, row) for row in rows]
        # Texts are kept apart from trees, which take a slower way to the kernels.
        groups: defaultdict[tuple[str, bool], list[int]] = defaultdict(list)
        for at, sides in enumerate(results):
            if isinstance(sides, Sides):
                groups[sides.lang, isinstance(sides.left, str) and isinstance(sides.right, str)].append(at)
        for (lang, _), places in groups.items():
            given = [side for at in places for side in results[at][:2]]
            reading = self.read(given, lang)
            for text, error in reading.errors.items():
                results[places[text // 2]] = error
            usable = [number for number, at in enumerate(places) if isinstance(results[at], Sides)]
            left = 2 * np.array(usable, dtype=np.intp)
            for number, result in zip(
                usable, work(_Pairs(reading, left, left + 1, given)) if usable else (), strict=True
            ):
                results[places[number]] = result
        return results

    def distributions(self, rows: Sequence[Any]) -> list[list[float] | ValueError]:
        """Return each pair's probabilities of LABELS."""
        return self._each(rows, lambda pairs: self._probabilities(pairs, self._measure(pairs)[0]).tolist())

    def verdicts(self, rows: Sequence[Any]) -> list[Verdict | ValueError]:
        return self._each(rows, self._verdicts)

    def comparisons(self, rows: Sequence[Any]) -> list[Comparison | ValueError]:
        return self._each(rows, self._comparisons)

    def _verdicts(self, pairs: _Pairs) -> list[Verdict]:
        features, all_changes = self._measure(pairs, with_changes=True)
        probabilities = self._probabilities(pairs, features)
        verdicts = []
        columns = pairs.left.tolist(), pairs.right.tolist(), probabilities[:, 2].tolist(), labels_of(probabilities)
        for changes, left, right, probability, label in zip(all_changes, *columns, strict=True):
            (first, firsts), (second, seconds) = pairs.reading.source(left), pairs.reading.source(right)
            verdicts.append(Verdict(probability, label, shown(changes, label, (first, second), (firsts, seconds))))
        return verdicts

    def _comparisons(self, pairs: _Pairs) -> list[Comparison]:
        reading = pairs.reading
        examiner = self._combined(reading.lang).examiner(reading.texts)
        places = list(zip(pairs.left.tolist(), pairs.right.tolist(), strict=True))
        explained = [examiner.explain(*place) for place in places]
        probabilities = self._probabilities(pairs, np.concatenate([found[0] for found in explained]))
        comparisons = []
        for place, found, row, label in zip(
            places, explained, probabilities.tolist(), labels_of(probabilities), strict=True
        ):
            _, changes, links, vectors, match = found
            left, right = map(with_vectors, map(reading.tree, place), vectors)
            texts, offsets = zip(*map(reading.source, place), strict=True)
            comparisons.append(
                Comparison(
                    texts=texts,
                    lang=reading.lang,
                    label=label,
                    probabilities=dict(zip(LABELS, row, strict=True)),
                    match=Match((left, right), *match),
                    alignment=tuple(links),
                    differences=shown(changes, label, texts, offsets),
                    _offsets=offsets,
                )
            )
        return comparisons
