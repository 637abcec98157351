"""Two texts of any length, cut into sentences, and the judge's word on those that answer to each other."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from .._base.errors import attempt
from .._base.parallel import ordered_map
from .._base.texts import is_blank, text_chunks
from ..languages import Language, default_language, main_language
from ..passages import Group, Reading, Sentences, split_sentences
from .differences import Difference, placed, whole_difference
from .whole_texts import Finding, WholeTextJudge

_SAMPLES, _SAMPLE_CHARACTERS = 50, 200


class Judged(NamedTuple):
    probabilities: Sequence[float]  # of LABELS
    label: str
    differences: tuple[Difference, ...]  # with spans in the whole texts


def language_of_text(judge: WholeTextJudge, text: str) -> Language | None:
    """Return that of most of a text, or None if it is blank."""
    starts = range(0, len(text), max(_SAMPLE_CHARACTERS, len(text) // _SAMPLES))
    samples = [sample for start in starts if not is_blank(sample := text[start : start + _SAMPLE_CHARACTERS])]
    votes = [attempt(judge.language, sample) for sample in samples]
    refusals = [vote for vote in votes if isinstance(vote, ValueError)]
    if 2 * len(refusals) > len(votes):
        raise refusals[0]
    return main_language(vote for vote in votes if isinstance(vote, Language)) if votes else None


def warn_if_foreign(judge: WholeTextJudge, texts: Iterable[str]) -> None:
    foreign = judge.foreign_texts("text")
    for text in texts:
        foreign.note([text])
    foreign.warn(stacklevel=3)


class TwoTexts:
    """For one thread, which may start `workers`."""

    def __init__(
        self, judge: WholeTextJudge, sentences: Sequence[Sentences], languages: Sequence[Language], workers: int = 1
    ) -> None:
        self.judge, self.languages, self._workers = judge, tuple(languages), workers
        self.texts = sentences[0].text, sentences[1].text
        self.language = languages[1] if languages[0].is_default else languages[0]
        self.crosses = languages[0] is not languages[1] and self.language.has_translation_model
        analyzer = judge.analyzer(self.language, self.crosses)
        self.left, self.right = (Reading(own, analyzer, workers, self.crosses) for own in sentences)

    @classmethod
    def of(cls, judge: WholeTextJudge, lefts: Sequence[str], right: str, workers: int = 1) -> "TwoTexts":
        """Several texts on the left become one."""
        found = [language_of_text(judge, text) for text in (" ".join(lefts), right)]
        languages = [own or found[0] or found[1] or default_language() for own in found]
        left = Sentences.join([split_sentences(text, languages[0]) for text in lefts])
        return cls(judge, (left, split_sentences(right, languages[1])), languages, workers)

    def findings(self, pairs: Iterable[tuple[str, str]]) -> Iterator[Finding | ValueError]:
        chunks = text_chunks(pairs, lambda pair: sum(map(len, pair)))
        return (found for chunk in ordered_map(self.judge.findings, chunks, self._workers) for found in chunk)

    def is_identical(self, group: Group) -> bool:
        """Tell whether only white space and list marks differ."""
        ours, theirs = self.left.sentences, self.right.sentences
        if " ".join([ours.keys[at] for at in group.left]) == " ".join([theirs.keys[at] for at in group.right]):
            return True
        return ours.text[slice(*ours.span(group.left))].split() == theirs.text[slice(*theirs.span(group.right))].split()

    def wordings(self, groups: Iterable[Group]) -> dict[Group, tuple[str, str]]:
        """Return what is to be judged of the groups that are not identical."""
        ours, theirs = self.left.sentences, self.right.sentences
        unequal = (group for group in groups if not self.is_identical(group))
        return {group: (ours.wording(group.left), theirs.wording(group.right)) for group in unequal}

    def judged(
        self, groups: Iterable[Group], adjusted: Callable[[Finding], Finding] | None = None
    ) -> dict[Group, Judged]:
        """Judge those of the groups that are not identical."""
        wordings = self.wordings(groups)
        return self.placed(wordings, self.findings(wordings.values()), adjusted)

    def placed(
        self,
        groups: Iterable[Group],
        findings: Iterable[Finding | ValueError],
        adjusted: Callable[[Finding], Finding] | None = None,
    ) -> dict[Group, Judged]:
        ours, theirs, results = self.left.sentences, self.right.sentences, {}
        for group, found in zip(groups, findings, strict=True):
            spans = ours.span(group.left), theirs.span(group.right)
            if isinstance(found, ValueError):  # such as a sentence in another script, which must not stop the rest
                results[group] = Judged((1.0, 0.0, 0.0), "different", (whole_difference(self.texts, *spans),))
            else:
                found = adjusted(found) if adjusted else found
                differences = (placed(one, spans[:1], spans[1:]) for one in self.judge.differences(found))
                results[group] = Judged(found.probabilities, found.label, tuple(differences))
        return results
