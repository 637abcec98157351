"""Judges chunks of pairs: a sentence against a sentence at once, and longer texts sentence by sentence."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from .._base.errors import attempt
from .._base.texts import MAX_CHARACTERS
from ..analysis import AnalyzedBatch
from ..documents import check_size
from ..inputs import docs_as_texts, is_plain_row
from ..judging import LABELS, PARAPHRASE, Scores
from ..languages import choose_language
from ..matching.search import MOST_LEAVES
from ..passages import may_have_several, split_sentences
from .by_sentence import BySentence
from .comparison import Comparison
from .differences import on_other_words
from .two_texts import Judged, TwoTexts
from .whole_texts import Verdict, WholeTextJudge

Result = TypeVar("Result")


class Judge(WholeTextJudge):
    """Only the bundled models go by sentence, and only on texts: Trees are taken as they are.

    A model that was tuned from them learned from whole pairs, so it goes by sentence only to find support, or where
    equal sentences could hide a change.
    """

    def _as_sentences(self, row: Any) -> TwoTexts | None:
        """Return None for a pair that is to be judged, or refused, whole."""
        if not self.has_vetoes or not is_plain_row(row) or len(row := docs_as_texts(row)) != 2:
            return None
        left, right = row
        if not (
            isinstance(left, str) and isinstance(right, str) and (may_have_several(left) or may_have_several(right))
        ):
            return None
        if self.measure == "support" and max(len(left), len(right)) > MAX_CHARACTERS:
            check_size(left)
            check_size(right)
            texts = TwoTexts.of(self, [left], right)
            return texts if len(texts.left) and len(texts.right) else None
        pair = self._checked((left, right))
        languages = [choose_language([text]) if self._crosses(pair) else pair.language for text in (left, right)]
        sentences = list(map(split_sentences, (left, right), languages))
        counts = [len(own.keys) for own in sentences]
        if min(counts) == 0 or max(counts) == 1 or not self.gives_support(pair.language):
            return None
        if not self.is_bundled and self.measure != "support" and set(sentences[0].keys).isdisjoint(sentences[1].keys):
            return None
        if self.measure != "support":  # the limit on words still holds
            for error in self.analyze([text for text in row if len(text) > MOST_LEAVES], pair.language).errors.values():
                raise error
        return TwoTexts(self, sentences, languages)

    def _routed(
        self,
        rows: Sequence[Any],
        whole: Callable[[Sequence[Any]], Sequence[Result | ValueError]],
        by_sentence: Callable[[TwoTexts], Result],
    ) -> list[Result | ValueError]:
        longer = [attempt(self._as_sentences, row) for row in rows]
        results = iter(whole([row for row, texts in zip(rows, longer, strict=True) if texts is None]))
        return [
            next(results) if texts is None else texts if isinstance(texts, ValueError) else by_sentence(texts)
            for texts in longer
        ]

    def distributions(self, rows: Sequence[Any]) -> list[list[float] | ValueError]:
        return self._routed(rows, super().distributions, lambda texts: list(BySentence(texts).verdict().probabilities))

    def by_sentence(self, left: str, right: str) -> Judged | None:
        """Return the verdict on two texts, unless it is that on the whole of them."""
        texts = attempt(self._as_sentences, (left, right))
        if not isinstance(texts, TwoTexts) or (pair := BySentence(texts)).is_whole:
            return None
        return pair.verdict()

    def scores(self, batch: AnalyzedBatch, left: Any, right: Any) -> Scores:
        """Only the probabilities go by sentence."""
        found = super().scores(batch, left, right)
        positions = np.union1d(left, right).tolist() if self.has_vetoes else []
        several = [at for at in positions if may_have_several(batch.text(at))]
        for at in np.flatnonzero(np.isin(left, several) | np.isin(right, several)):
            if judged := self.by_sentence(batch.text(left[at]), batch.text(right[at])):
                found.probabilities[at] = judged.probabilities
        return found

    def measurements(self, rows: Sequence[Any]) -> list[float | ValueError]:
        def measured(texts: TwoTexts) -> float:
            pair = BySentence(texts)
            return pair.support(1) if self.measure == "support" else pair.verdict().probabilities[PARAPHRASE]

        if self.measure == "similarity":
            return super().measurements(rows)
        return self._routed(rows, super().measurements, measured)

    def _verdict(self, texts: TwoTexts) -> Verdict | ValueError:
        pair = BySentence(texts)
        probabilities, label, differences = pair.verdict()
        measured: float | ValueError = probabilities[PARAPHRASE]
        if self.measure == "support":
            backings = pair.backings(1)
            measured = min(backing.probability for backing in backings)
            differences = tuple(one for backing in backings for one in backing.differences)
        elif self.measure == "similarity":
            (measured,) = super().measurements([texts.texts])
        return (
            measured
            if isinstance(measured, ValueError)
            else Verdict(probabilities[PARAPHRASE], label, differences, measured)
        )

    def verdicts(self, rows: Sequence[Any]) -> list[Verdict | ValueError]:
        return self._routed(rows, super().verdicts, self._verdict)

    def comparisons(self, rows: Sequence[Any]) -> list[Comparison | ValueError]:
        results = super().comparisons(rows)
        for at, (row, whole) in enumerate(zip(rows, results, strict=True)):
            if isinstance(whole, Comparison) and (texts := self._as_sentences(row)):
                pair = BySentence(texts)
                probabilities, label, differences = pair.verdict()
                results[at] = replace(
                    whole,
                    label=label,
                    probabilities=dict(zip(LABELS, probabilities, strict=True)),
                    differences=tuple(on_other_words(one, whole._offsets) for one in differences),
                    support=(pair.support(1), pair.support(0)),
                )
        return results
