"""The verdict on two texts of several sentences, from that on each group."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from ..judging import PARAPHRASE, labels_of
from ..passages import Group, paired_closely, read_for_pairing, read_together, unpaired
from .backing import CONTRADICTED, SUPPORTED, Backing, backings
from .differences import whole_difference
from .two_texts import Judged, TwoTexts


class BySentence:
    def __init__(self, texts: TwoTexts) -> None:
        self.texts, self._sides = texts, (texts.left, texts.right)
        self._groups = paired_closely(texts.left, texts.right)
        self._wordings = texts.wordings(self._groups)
        self._backings: tuple[dict[int, Backing], dict[int, Backing]] = {}, {}

    @classmethod
    def many(cls, pairs: Sequence[TwoTexts]) -> list["BySentence"]:
        read_together(wanted for texts in pairs for wanted in read_for_pairing(texts.left, texts.right))
        return list(map(cls, pairs))

    @staticmethod
    def judge_together(pairs: Sequence["BySentence"]) -> None:
        """It is far quicker than pair by pair. They must have one judge."""
        if pairs:
            findings = pairs[0].texts.findings([wording for pair in pairs for wording in pair._wordings.values()])
            for pair in pairs:
                pair._judged = pair.texts.placed(pair._wordings, islice(findings, len(pair._wordings)))

    @property
    def is_whole(self) -> bool:
        """Tell whether the verdict is that on the two texts as they stand, in one group."""
        return list(self._wordings.values()) == [self.texts.texts]

    @cached_property
    def _judged(self) -> dict[Group, Judged]:
        return self.texts.judged(self._groups)

    def _weighed(self, side: int, positions: list[int]) -> list[Backing]:
        known = self._backings[side]
        if asked := [at for at in positions if at not in known]:
            known |= backings(self.texts, self._sides[1 - side], self._sides[side], asked)
        return [known[at] for at in positions]

    def backings(self, side: int) -> list[Backing]:
        """Say how the other text backs each sentence of this one. A paraphrase of it, or of its group, backs it too."""
        identical = {at: group for group in self._groups if group not in self._judged for at in group[side]}
        others = [at for at in range(len(self._sides[side])) if at not in identical]
        found = dict(zip(others, self._weighed(side, others), strict=True))
        found |= {at: Backing(1.0, SUPPORTED, tuple(group[1 - side]), ()) for at, group in identical.items()}
        for group, judged in self._judged.items():
            same = judged.probabilities[PARAPHRASE]
            for at in (at for at in group[side] if same > found[at].probability):
                if same >= 0.5 > found[at].probability:
                    found[at] = Backing(same, SUPPORTED, tuple(group[1 - side]), ())
                else:
                    found[at] = found[at]._replace(probability=same)
        return [found[at] for at in range(len(found))]

    def support(self, side: int) -> float:
        """Return the probability that the other text supports all of this one."""
        return min(backing.probability for backing in self.backings(side))

    def _without_partner(self, side: int) -> list[Judged]:
        """A sentence that the other text supports anyway adds nothing."""
        reading, results = self._sides[side], []
        positions = unpaired(self._groups, side, len(reading))
        for at, backing in zip(positions, self._weighed(side, positions), strict=True):
            span, same = reading.sentences.spans[at], backing.probability
            difference = whole_difference(self.texts.texts, *((None, span) if side else (span, None)))
            if backing.label == SUPPORTED:
                results.append(Judged((0, 1 - same, same), "paraphrase", ()))
            elif backing.label == CONTRADICTED or not self._groups:
                results.append(Judged((1 - same, 0, same), "different", (difference,)))
            else:
                results.append(Judged((0, 1 - same, same), "partial", (difference,)))
        return results

    def verdict(self) -> Judged:
        parts = [*self._judged.values(), *self._without_partner(0), *self._without_partner(1)]
        same = min((part.probabilities[PARAPHRASE] for part in parts), default=1.0)
        different = max((part.probabilities[0] for part in parts), default=0.0)
        if any(part.label == "different" for part in parts):  # however surely another part only adds something
            shares = (
                part.probabilities[0] / sum(part.probabilities[:2]) for part in parts if part.label == "different"
            )
            different = max(shares) * (1 - same)
        probabilities = [different, max(1 - same - different, 0.0), same]
        parts.sort(key=lambda part: part.probabilities[PARAPHRASE])
        differences = sorted((one for part in parts for one in part.differences), key=lambda one: not one.sure)
        return Judged(probabilities, labels_of(np.array([probabilities]))[0], tuple(differences))
