"""Applies the bundled models, or a user's, to chunks of pairs."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from .._base.errors import attempt
from .._base.texts import checked_text
from ..analysis import AnalyzedBatch
from ..inputs import CheckedPair, Side, as_trees, checked_pair, docs_as_texts, text_of
from ..judging import LABELS, PARAPHRASE, Extractor, FeatureModel, bundled_model, labels_of, lemma_bags
from ..judging.labels import vetoed
from ..judging.network import Floats
from ..judging.two_labels import PARTIAL_FEATURES, partial_share
from ..languages import ForeignTexts, Language, as_language, choose_language
from . import fitted
from .combined import Combined
from .comparison import Comparison, with_verdict_of
from .differences import Difference, shown
from .method import Method

Indices = NDArray[np.intp]
Result = TypeVar("Result")


class Verdict(NamedTuple):
    probability: float
    label: str
    differences: tuple[Difference, ...]


class _Pairs(NamedTuple):
    batch: AnalyzedBatch
    left: Indices
    right: Indices
    given: Sequence[Side] | None = None  # the texts or trees behind `batch`, where they are at hand

    def positions(self) -> list[tuple[int, int]]:
        return list(zip(self.left.tolist(), self.right.tolist(), strict=True))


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
        self._language = as_language(lang)
        self._fitted = _as_fitted(model)
        if self._fitted is not None and self._language not in (None, self._fitted.language):
            raise ValueError(f"lang is {lang!r}, but the model was fitted on {self._fitted.language.code!r}")

    def _checked(self, row: Any) -> CheckedPair:
        if self._fitted is None:
            return checked_pair(row, self._language, own_encoder=False)
        about, own = self._fitted.about, self._fitted.language
        pair = checked_pair(row, self._language or as_language(about["parameters"]["lang"]), self._fitted.own_encoder)
        if pair.language.code not in about["languages"]:
            raise ValueError(
                f"{text_of(pair.left)[:30]!r} is in a language ({pair.language.code}) that the model was not fitted "
                f"on; pass lang={own.code!r} to judge it anyway"
            )
        return pair._replace(language=own)

    def language(self, text: Any) -> Language:
        text = checked_text(text)
        if self._fitted is None:
            return self._language or choose_language([text])
        return self._checked((text, text)).language

    def foreign_texts(self, noun: str) -> ForeignTexts:
        """Return a counter of texts in other languages. Whoever names a language or fits a model knows better."""
        return ForeignTexts(self._language is None and self._fitted is None, noun)

    def _paper_method(self) -> Method | None:
        if self._fitted is None or isinstance(self._fitted.method, Combined):
            return None
        return self._fitted.method

    def _model(self, language: Language) -> FeatureModel:
        """Return the model whose match explains a verdict; the papers' methods have none of their own."""
        if self._fitted is not None and isinstance(self._fitted.method, Combined):
            return self._fitted.method.model
        return bundled_model(language)

    def _extractor(self, language: Language) -> Extractor:
        extractor = self._model(language).extractor
        return extractor if self._paper_method() is None else extractor.with_names(PARTIAL_FEATURES)

    def analyze(self, sides: Sequence[Side], language: Language) -> AnalyzedBatch:
        return self._model(language).extractor.analyzer.analyze(sides)

    def _probabilities(self, pairs: _Pairs, features: Floats, sure_kinds: NDArray[np.uint16]) -> NDArray[np.float64]:
        batch, method = pairs.batch, self._paper_method()
        if method is None:
            model = self._model(batch.language)
            bags = lemma_bags(batch.texts, pairs.left, pairs.right) if model.lexical_weights else None
            found = model.probabilities(features, bags)
            return vetoed(found, sure_kinds > 0) if self._fitted is None else found
        sides = [pairs.given[at] if pairs.given else batch.tree(at) for pair in pairs.positions() for at in pair]
        trees = as_trees(sides, batch.language)
        found = method.predict_proba(list(zip(trees[::2], trees[1::2], strict=True)))
        if found.shape[1] == len(LABELS):
            return found
        same, share = found[:, 1], partial_share(self._extractor(batch.language), features)
        return np.column_stack([(1 - same) * (1 - share), (1 - same) * share, same])

    def _distributions(self, pairs: _Pairs) -> NDArray[np.float64]:
        kernel = self._extractor(pairs.batch.language).kernel(pairs.batch)
        measured = kernel.measure(pairs.left, pairs.right)
        return self._probabilities(pairs, measured.features, measured.sure_kinds)

    def probabilities(self, batch: AnalyzedBatch, left: Any, right: Any) -> NDArray[np.float64]:
        """Return a row per pair of positions, and a column for each of LABELS."""
        left, right = (np.ascontiguousarray(positions, dtype=np.intp) for positions in (left, right))
        return self._distributions(_Pairs(batch, left, right))

    def _each(self, rows: Sequence[Any], work: Callable[[_Pairs], Sequence[Result]]) -> list[Result | ValueError]:
        results: list[Any] = [attempt(self._checked, row) for row in rows]
        # Texts are kept apart from trees, which take a slower way to the kernels.
        groups: defaultdict[tuple[Language, bool], list[int]] = defaultdict(list)
        for at, pair in enumerate(results):
            if isinstance(pair, CheckedPair):
                groups[pair.language, isinstance(pair.left, str) and isinstance(pair.right, str)].append(at)
        for (language, _), places in groups.items():
            given = [side for at in places for side in results[at].sides]
            batch = self.analyze(given, language)
            for text, error in batch.errors.items():
                results[places[text // 2]] = error
            usable = [number for number, at in enumerate(places) if isinstance(results[at], CheckedPair)]
            if usable:
                left = 2 * np.array(usable, dtype=np.intp)
                for number, result in zip(usable, work(_Pairs(batch, left, left + 1, given)), strict=True):
                    results[places[number]] = result
        return results

    def _read_afresh(self, rows: Sequence[Any]) -> Sequence[Any]:
        """The bundled models know only their own parser's words, so they judge a spaCy Doc by its text."""
        return list(map(docs_as_texts, rows)) if self._fitted is None else rows

    def distributions(self, rows: Sequence[Any]) -> list[list[float] | ValueError]:
        """Return each pair's probabilities of LABELS."""
        return self._each(self._read_afresh(rows), lambda pairs: self._distributions(pairs).tolist())

    def verdicts(self, rows: Sequence[Any]) -> list[Verdict | ValueError]:
        return self._each(self._read_afresh(rows), self._verdicts)

    def comparisons(self, rows: Sequence[Any]) -> list[Comparison | ValueError]:
        plain_rows = self._read_afresh(rows)
        results = self._each(plain_rows, self._comparisons)
        with_docs = [at for at, row in enumerate(rows) if plain_rows[at] is not row]
        for at, own in zip(with_docs, self._each([rows[at] for at in with_docs], self._comparisons), strict=True):
            verdict = results[at]
            if not isinstance(verdict, ValueError):
                results[at] = own if isinstance(own, ValueError) else with_verdict_of(own, verdict)
        return results

    def _verdicts(self, pairs: _Pairs) -> list[Verdict]:
        batch = pairs.batch
        measured = self._extractor(batch.language).kernel(batch).measure(pairs.left, pairs.right, with_changes=True)
        probabilities = self._probabilities(pairs, measured.features, measured.sure_kinds)
        columns = pairs.positions(), measured.changes, probabilities[:, PARAPHRASE].tolist(), labels_of(probabilities)
        return [
            Verdict(
                probability,
                label,
                shown(changes, label, batch.original(left), batch.original(right), self._fitted is None),
            )
            for (left, right), changes, probability, label in zip(*columns, strict=True)
        ]

    def _comparisons(self, pairs: _Pairs) -> list[Comparison]:
        batch = pairs.batch
        explained = self._extractor(batch.language).kernel(batch).explain(pairs.left, pairs.right)
        probabilities = self._probabilities(pairs, explained.features, explained.sure_kinds)
        columns = pairs.positions(), explained.alignments, probabilities.tolist(), labels_of(probabilities)
        comparisons = []
        for (left, right), alignment, row, label in zip(*columns, strict=True):
            first, second = batch.original(left), batch.original(right)
            comparisons.append(
                Comparison(
                    texts=(first.text, second.text),
                    lang=batch.language.code,
                    label=label,
                    probabilities=dict(zip(LABELS, row, strict=True)),
                    match=alignment.match(batch.tree(left), batch.tree(right)),
                    alignment=alignment.links,
                    differences=shown(alignment.changes, label, first, second, self._fitted is None),
                    _offsets=(first.offsets, second.offsets),
                )
            )
        return comparisons
