"""Judges chunks of pairs: a sentence against a sentence at once, and longer texts sentence by sentence."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from .._base.errors import attempt, unwrapped
from .._base.texts import MAX_CHARACTERS
from ..analysis import AnalyzedBatch
from ..documents import check_size
from ..inputs import docs_as_texts, is_plain_row
from ..judging import LABELS, PARAPHRASE, Scores
from ..languages import Language, choose_language, likeliest_language
from ..matching.search import MOST_LEAVES
from ..passages import likely_several, may_have_several, split_sentences
from .by_sentence import BySentence
from .comparison import Comparison, Fields, amended
from .differences import on_other_words
from .two_texts import Judged, TwoTexts
from .whole_texts import Verdict, WholeTextJudge

Result = TypeVar("Result")


def _as_fields(verdict: Judged, whole: Comparison) -> Fields:
    return {
        "label": verdict.label,
        "probabilities": dict(zip(LABELS, verdict.probabilities, strict=True)),
        "differences": tuple(on_other_words(one, whole._offsets) for one in verdict.differences),
    }


class Judge(WholeTextJudge):
    """Only the bundled models go by sentence, and only on texts: Trees are taken as they are.

    A model that was tuned from them learned from whole pairs, so it goes by sentence only to find support, or where
    equal sentences could hide a change.
    """

    def _of_several(self, rows: Sequence[Any]) -> dict[int, tuple[str, str]]:
        """Return the pairs of texts that are likely to have several sentences, by their places."""
        doubtful: defaultdict[Language, dict[int, tuple[str, str]]] = defaultdict(dict)
        for at, row in enumerate(rows if self.has_vetoes else ()):
            if is_plain_row(row) and len(row) == 2:
                left, right = docs_as_texts(row)
                if isinstance(left, str) and isinstance(right, str) and any(map(may_have_several, (left, right))):
                    doubtful[self._language or likeliest_language((left, right))][at] = left, right
        found: dict[int, tuple[str, str]] = {}
        for language, pairs in doubtful.items():
            several = likely_several(list(filter(may_have_several, chain(*pairs.values()))), language)
            found |= {at: pair for at, pair in pairs.items() if not several.isdisjoint(pair)}
        return found

    def _as_sentences(self, row: tuple[str, str]) -> TwoTexts | None:
        """Return None for a pair that is to be judged whole."""
        left, right = row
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
        if self.measure != "support" and (long := [text for text in row if len(text) > MOST_LEAVES]):
            for error in self.analyze(long, pair.language).errors.values():  # the limit on words still holds
                raise error
        return TwoTexts(self, sentences, languages)

    def _paired(self, rows: Sequence[Any]) -> dict[int, BySentence | ValueError]:
        """Pair the sentences of the rows that have several."""
        split = {at: attempt(self._as_sentences, row) for at, row in self._of_several(rows).items()}
        if not split:
            return {}
        usable = {at: texts for at, texts in split.items() if isinstance(texts, TwoTexts)}
        refused = {at: error for at, error in split.items() if isinstance(error, ValueError)}
        return refused | dict(zip(usable, BySentence.many(list(usable.values())), strict=True))

    def _in_groups(self, paired: Mapping[int, BySentence | ValueError]) -> dict[int, BySentence]:
        """Judge the pairs whose answer is not that for the whole texts."""
        pairs = {at: pair for at, pair in paired.items() if isinstance(pair, BySentence)}
        pairs = {at: pair for at, pair in pairs.items() if self.measure == "support" or not pair.is_whole}
        BySentence.judge_together(list(pairs.values()))
        return pairs

    def _routed(
        self,
        rows: Sequence[Any],
        whole: Callable[[Sequence[Any]], list[Result | ValueError]],
        by_sentence: Callable[[BySentence], Result | ValueError],
    ) -> list[Result | ValueError]:
        if not (paired := self._paired(rows)):
            return whole(rows)
        settled: dict[int, Result | ValueError] = {at: one for at, one in paired.items() if isinstance(one, ValueError)}
        settled |= {at: by_sentence(pair) for at, pair in self._in_groups(paired).items()}
        results = iter(whole([row for at, row in enumerate(rows) if at not in settled]))
        return [settled[at] if at in settled else next(results) for at in range(len(rows))]

    def distributions(self, rows: Sequence[Any]) -> list[list[float] | ValueError]:
        return self._routed(rows, super().distributions, lambda pair: list(pair.verdict().probabilities))

    def by_sentence(self, rows: Sequence[tuple[str, str]]) -> dict[int, Judged]:
        """Return the verdicts on pairs of texts, by their places, but not those that are on the whole of them."""
        return {at: pair.verdict() for at, pair in self._in_groups(self._paired(rows)).items()}

    def scores(self, batch: AnalyzedBatch, left: Any, right: Any) -> Scores:
        """Only the probabilities go by sentence."""
        found = super().scores(batch, left, right)
        texts = {at: batch.text(at) for at in np.union1d(left, right).tolist()} if self.has_vetoes else {}
        likely = likely_several(list(filter(may_have_several, texts.values())), batch.language)
        several = [at for at, text in texts.items() if text in likely]
        places = np.flatnonzero(np.isin(left, several) | np.isin(right, several))
        for at, judged in self.by_sentence([(texts[left[at]], texts[right[at]]) for at in places]).items():
            found.probabilities[places[at]] = judged.probabilities
        return found

    def measurements(self, rows: Sequence[Any]) -> list[float | ValueError]:
        def measured(pair: BySentence) -> float:
            return pair.support(1) if self.measure == "support" else pair.verdict().probabilities[PARAPHRASE]

        if self.measure == "similarity":
            return super().measurements(rows)
        return self._routed(rows, super().measurements, measured)

    def _verdict(self, pair: BySentence) -> Verdict | ValueError:
        probabilities, label, differences = pair.verdict()
        measured: float | ValueError = probabilities[PARAPHRASE]
        if self.measure == "support":
            backings = pair.backings(1)
            measured = min(backing.probability for backing in backings)
            differences = tuple(one for backing in backings for one in backing.differences)
        elif self.measure == "similarity":
            (measured,) = super().measurements([pair.texts.texts])
        return (
            measured
            if isinstance(measured, ValueError)
            else Verdict(probabilities[PARAPHRASE], label, differences, measured)
        )

    def verdicts(self, rows: Sequence[Any]) -> list[Verdict | ValueError]:
        return self._routed(rows, super().verdicts, self._verdict)

    def _supports(self, texts: tuple[str, str]) -> Fields:
        (pair,) = map(unwrapped, self._paired([texts]).values())
        return {"support": (pair.support(1), pair.support(0))}

    def comparisons(self, rows: Sequence[Any]) -> list[Comparison | ValueError]:
        results, paired = super().comparisons(rows), self._paired(rows)
        in_groups = self._in_groups(paired) if paired else {}
        for at, pair in paired.items():
            if isinstance(whole := results[at], Comparison) and isinstance(pair, BySentence):
                verdict = _as_fields(pair.verdict(), whole) if at in in_groups else {}
                results[at] = amended(whole, verdict, {"support": partial(self._supports, pair.texts.texts)})
        return results
