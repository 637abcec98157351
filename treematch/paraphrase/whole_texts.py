"""Applies the bundled models, or a user's, to chunks of pairs, with each text taken whole."""

import os
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from .._base.errors import attempt
from .._base.texts import checked_text
from ..alignment import Change
from ..analysis import AnalyzedBatch, Analyzer
from ..analysis.batch import Original
from ..inputs import CheckedPair, Side, as_trees, checked_pair, docs_as_texts, text_of
from ..judging import (
    LABELS,
    MEASURES,
    PARAPHRASE,
    Embedder,
    Judgements,
    LearnedJudge,
    Model,
    Scores,
    TunedJudge,
    bundled_model,
    labels_of,
    translation_model,
    vetoed,
)
from ..judging.embedder import blended, row_cosines
from ..judging.two_labels import PARTIAL_FEATURES, partial_share
from ..languages import ForeignTexts, Language, as_language, choose_language, crosses_languages
from . import fitted
from .combined import Combined
from .comparison import Comparison, deferred, with_verdict_of
from .differences import Difference, shown, shown_by_loss
from .later_match import LaterMatch
from .method import Method

Indices = NDArray[np.intp]
Result = TypeVar("Result")

_RECENT_BATCHES = 4  # whose Comparisons may still be on their way to the caller


class Verdict(NamedTuple):
    probability: float
    label: str
    differences: tuple[Difference, ...]
    measured: float  # by the judge's measure


class Finding(NamedTuple):
    """What a model makes of a pair, before its changes are chosen from."""

    probabilities: list[float]  # of LABELS
    label: str
    support: float | None  # of the right text by the left
    similarity: float | None
    contradiction: float | None
    changes: list[Change]
    left: Original
    right: Original
    model: Model | TunedJudge


class _Pairs(NamedTuple):
    model: Model | TunedJudge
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


class WholeTextJudge:
    """Threads may share one. A pair that cannot be judged gives its ValueError in place of a result."""

    def __init__(
        self, model: Any = None, lang: str | None = None, measure: str = "paraphrase", embedder: Any = None
    ) -> None:
        if not isinstance(measure, str) or measure not in MEASURES:
            raise ValueError(f"measure must be one of {', '.join(map(repr, MEASURES))}; got {measure!r}")
        self.measure = measure
        self._language = as_language(lang)
        self._fitted = _as_fitted(model)
        if self._fitted is not None and self._language not in (None, self._fitted.language):
            raise ValueError(f"lang is {lang!r}, but the model was fitted on {self._fitted.language.code!r}")
        if measure != "paraphrase" or embedder is not None:
            self.require("similarity" if measure == "paraphrase" else measure)
        self._embedder = None if embedder is None else Embedder(embedder)
        self._recent: deque[AnalyzedBatch] = deque(maxlen=_RECENT_BATCHES)  # a LaterMatch reads its own while it lasts

    def require(self, measure: str) -> None:
        if not self.has_vetoes:
            raise ValueError(
                f"this model gives no {measure}, as it learned only to tell paraphrases; omit the model, or fit it "
                "again by the default method"
            )

    @property
    def has_vetoes(self) -> bool:
        """Only the bundled models do, and those that were tuned from them."""
        return self._fitted is None or self._fitted.tuned is not None

    @property
    def is_bundled(self) -> bool:
        return self._fitted is None

    def gives_support(self, language: Language) -> bool:
        return isinstance(self._model(language), LearnedJudge | TunedJudge)

    @property
    def chooses_languages(self) -> bool:
        """Whoever names a language or fits a model knows better."""
        return self._language is None and self._fitted is None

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
        """Return a counter of texts in other languages."""
        return ForeignTexts(self.chooses_languages, noun)

    def _paper_method(self) -> Method | None:
        if self._fitted is None or isinstance(self._fitted.method, Combined):
            return None
        return self._fitted.method

    def _model(self, language: Language, across: bool = False) -> Model | TunedJudge:
        """Return the model whose match explains a verdict; the papers' methods have none of their own."""
        if self._fitted is not None and isinstance(self._fitted.method, Combined):
            return self._fitted.method.model
        model = translation_model(language) if across else bundled_model(language)
        if self.measure != "paraphrase" and not isinstance(model, LearnedJudge):
            raise ValueError(f"the model of {language.name} gives no {self.measure}")
        return model

    def analyzer(self, language: Language, across: bool = False) -> Analyzer:
        return self._model(language, across).extractor.analyzer

    def analyze(self, sides: Sequence[Side], language: Language) -> AnalyzedBatch:
        return self.analyzer(language).analyze(sides)

    def _judged(self, pairs: _Pairs, changes: bool = False) -> Judgements:
        model, batch, left, right, given = pairs
        if (method := self._paper_method()) is None:
            judged = model.judge(batch, left, right, changes)
            return vetoed(judged) if self.has_vetoes else judged
        extractor = model.extractor.with_names(PARTIAL_FEATURES)
        measured = extractor.kernel(batch).measure(left, right, changes)
        phrases = self._fitted is not None and fitted.reads_phrases(self._fitted.about["parameters"])
        places = [at for pair in pairs.positions() for at in pair]
        sides = [given[at] if given else batch.text(at) if phrases else batch.tree(at) for at in places]
        trees = as_trees(sides, batch.language, phrases)
        found = method.predict_proba(list(zip(trees[::2], trees[1::2], strict=True)))
        if found.shape[1] != len(LABELS):
            same, share = found[:, 1], partial_share(extractor, measured.features)
            found = np.column_stack([(1 - same) * (1 - share), (1 - same) * share, same])
        return Judgements(Scores(found), measured.sure_kinds, measured.changes)

    def _with_embedder(self, pairs: _Pairs, scores: Scores) -> Scores:
        if self._embedder is None or scores.similarity is None:
            return scores
        batch, positions = pairs.batch, [*pairs.left.tolist(), *pairs.right.tolist()]
        texts, languages = list(map(batch.text, positions)), list(map(batch.language_of, positions))
        cosines = row_cosines(*np.split(self._embedder.mixed_vectors(texts, languages, remember=True), 2))
        theirs = self._embedder.calibration(batch.language).scaled(cosines)
        return scores._replace(similarity=blended(scores.similarity, theirs))

    def _measured(self, pairs: _Pairs, scores: Scores) -> list[float]:
        return (
            (self._with_embedder(pairs, scores) if self.measure == "similarity" else scores).of(self.measure).tolist()
        )

    def _analyzed_pairs(self, batch: AnalyzedBatch, left: Any, right: Any) -> _Pairs:
        left, right = (np.ascontiguousarray(positions, dtype=np.intp) for positions in (left, right))
        return _Pairs(self._model(batch.language), batch, left, right)

    def scores(self, batch: AnalyzedBatch, left: Any, right: Any) -> Scores:
        """Judge pairs of positions, without the embedder."""
        return self._judged(self._analyzed_pairs(batch, left, right)).scores

    def findings_in(self, batch: AnalyzedBatch, left: Any, right: Any) -> list[Finding]:
        pairs = self._analyzed_pairs(batch, left, right)
        return self._findings(pairs, self._judged(pairs, changes=True))

    def _crosses(self, pair: CheckedPair) -> bool:
        if pair.language.is_default or not self.chooses_languages:
            return False
        return crosses_languages(text_of(pair.left), text_of(pair.right), pair.language)

    def _each(self, rows: Sequence[Any], work: Callable[[_Pairs], Sequence[Result]]) -> list[Result | ValueError]:
        results: list[Any] = [attempt(self._checked, row) for row in rows]
        # Texts are kept apart from trees, which take a slower way to the kernels.
        groups: defaultdict[tuple[Language, bool, bool], list[int]] = defaultdict(list)
        for at, pair in enumerate(results):
            if isinstance(pair, CheckedPair):
                are_texts = isinstance(pair.left, str) and isinstance(pair.right, str)
                groups[pair.language, self._crosses(pair), are_texts].append(at)
        for (language, across, _), places in groups.items():
            given, model = [side for at in places for side in results[at].sides], self._model(language, across)
            batch = model.extractor.analyzer.analyze(given)
            for text, error in batch.errors.items():
                results[places[text // 2]] = error
            usable = [number for number, at in enumerate(places) if isinstance(results[at], CheckedPair)]
            if usable:
                left, right = (np.array([2 * number + side for number in usable], np.intp) for side in (0, 1))
                for number, result in zip(usable, work(_Pairs(model, batch, left, right, given)), strict=True):
                    results[places[number]] = result
        return results

    def _read_afresh(self, rows: Sequence[Any]) -> Sequence[Any]:
        """The bundled models know only their own parser's words, so they judge a spaCy Doc by its text."""
        return list(map(docs_as_texts, rows)) if self.has_vetoes else rows

    def distributions(self, rows: Sequence[Any]) -> list[list[float] | ValueError]:
        """Return each pair's probabilities of LABELS."""
        return self._each(self._read_afresh(rows), lambda pairs: self._judged(pairs).scores.probabilities.tolist())

    def measurements(self, rows: Sequence[Any]) -> list[float | ValueError]:
        return self._each(self._read_afresh(rows), lambda pairs: self._measured(pairs, self._judged(pairs).scores))

    def verdicts(self, rows: Sequence[Any]) -> list[Verdict | ValueError]:
        return self._each(self._read_afresh(rows), self._verdicts)

    def comparisons(self, rows: Sequence[Any]) -> list[Comparison | ValueError]:
        plain_rows = self._read_afresh(rows)
        results = self._each(plain_rows, self._comparisons)
        if not (with_docs := [at for at, row in enumerate(rows) if plain_rows[at] is not row]):
            return results
        for at, own in zip(with_docs, self._each([rows[at] for at in with_docs], self._comparisons), strict=True):
            verdict = results[at]
            if not isinstance(verdict, ValueError):
                results[at] = own if isinstance(own, ValueError) else with_verdict_of(own, verdict)
        return results

    def _differences(
        self, model: Model | TunedJudge, changes: list[Change], label: str, left: Original, right: Original
    ) -> tuple[Difference, ...]:
        if self.has_vetoes and isinstance(model, LearnedJudge | TunedJudge):
            return shown_by_loss(changes, label, left, right)
        return shown(changes, label, left, right, must_agree=self._fitted is None)

    def findings(self, rows: Sequence[Any]) -> list[Finding | ValueError]:
        return self._each(rows, lambda pairs: self._findings(pairs, self._judged(pairs, changes=True)))

    def differences(self, finding: Finding) -> tuple[Difference, ...]:
        return self._differences(finding.model, finding.changes, finding.label, finding.left, finding.right)

    @staticmethod
    def _findings(pairs: _Pairs, judged: Judgements) -> list[Finding]:
        probabilities, support, similarity, contradiction = judged.scores
        unknown: list[Any] = [None] * len(probabilities)
        sides = pairs.left.tolist(), pairs.right.tolist()
        originals = {at: pairs.batch.original(at) for at in {*sides[0], *sides[1]}}
        columns = (
            probabilities.tolist(),
            labels_of(probabilities),
            unknown if support is None else support[:, 0].tolist(),
            unknown if similarity is None else similarity.tolist(),
            unknown if contradiction is None else contradiction.tolist(),
            judged.changes,
            *([originals[at] for at in side] for side in sides),
        )
        return [Finding._make((*row, pairs.model)) for row in zip(*columns, strict=True)]

    def _verdicts(self, pairs: _Pairs) -> list[Verdict]:
        judged = self._judged(pairs, changes=True)
        return [
            Verdict(found.probabilities[PARAPHRASE], found.label, self.differences(found), measured)
            for found, measured in zip(self._findings(pairs, judged), self._measured(pairs, judged.scores), strict=True)
        ]

    def _comparisons(self, pairs: _Pairs) -> list[Comparison]:
        batch, given, judged = pairs.batch, pairs.given, self._judged(pairs, changes=True)
        assert given is not None
        self._recent.append(batch)
        probabilities, support, similarity, _ = self._with_embedder(pairs, judged.scores)
        unknown: list[Any] = [None] * len(probabilities)
        columns = (
            pairs.positions(),
            labels_of(probabilities),
            probabilities.tolist(),
            judged.changes,
            unknown if support is None else map(tuple, support.tolist()),
            unknown if similarity is None else similarity.tolist(),
        )
        comparisons = []
        for (left, right), label, chances, changes, supports, nearness in zip(*columns, strict=True):
            first, second = batch.original(left), batch.original(right)
            known = {
                "texts": (first.text, second.text),
                "lang": batch.language.code,
                "label": label,
                "probabilities": dict(zip(LABELS, chances, strict=True)),
                "differences": self._differences(pairs.model, changes, label, first, second),
                "_offsets": (first.offsets, second.offsets),
                "support": supports,
                "similarity": nearness,
                "_langs": (batch.language_of(left).code, batch.language_of(right).code),
            }
            make = LaterMatch(pairs.model.extractor, batch, left, (given[left], given[right]))
            comparisons.append(deferred(known, {"match": make, "alignment": make}))
        return comparisons
