"""Judges a query's candidates, and puts them in order."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..._base.errors import unwrapped
from ...analysis import AnalyzedBatch
from ...judging import PARAPHRASE
from ...judging.embedder import blended
from ...judging.judgements import Numbers
from ...languages import Language
from ...paraphrase import Difference
from ...paraphrase.judge import Judge
from ...paraphrase.two_texts import Judged
from ...paraphrase.whole_texts import Finding
from .profiles import Profiles
from .shelf import Nearness, Shelf

# The rank's weights, fitted on intents and on Quora's questions.
_SIMILARITY, _COSINE, _TERMS, _CROWDING = 1.0, 0.7, 0.65, -1.5
_EMBEDDER = 3.0
_MAY_BE_PARAPHRASE = 0.7  # by similarity; below it, a text of several sentences is judged only if it is returned


class Hit(NamedTuple):
    """A stored text against a query. In its `differences` the query is on the left."""

    position: int
    id: Any
    text: str
    similarity: float
    probability: float
    label: str
    differences: tuple[Difference, ...]

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"differences": [difference.to_dict() for difference in self.differences]}


class Candidate(NamedTuple):
    position: int
    id: Any
    text: str
    by_embedder: float | None  # its similarity to the query


def _findings(judge: Judge, query: AnalyzedBatch, found: AnalyzedBatch) -> list[Finding]:
    others = range(1, len(found) + 1)
    if found.language is query.language:
        return judge.findings_in(AnalyzedBatch.join([query, found]), [0] * len(found), others)
    return list(map(unwrapped, judge.findings([(query.text(0), found.text(at - 1)) for at in others])))


def _ranks(similarities: Numbers, near: Nearness) -> Numbers:
    return _SIMILARITY * similarities + _COSINE * near.cosine + _TERMS * near.terms + _CROWDING * near.crowding


def best_hits(
    judge: Judge,
    shelf: Shelf,
    query: AnalyzedBatch,
    profile: Profiles,
    by_language: Mapping[Language, Sequence[Candidate]],
    count: int,
) -> list[Hit]:
    candidates = [candidate for some in by_language.values() for candidate in some]
    batches = [judge.analyze([one.text for one in some], language) for language, some in by_language.items()]
    findings = [finding for batch in batches for finding in _findings(judge, query, batch)]
    similarities = np.array([finding.similarity for finding in findings])
    ranks = _ranks(similarities, shelf.nearness(profile, Profiles.join(list(map(Profiles.of, batches)))))
    may_be_paraphrases = (similarities >= _MAY_BE_PARAPHRASE).tolist()
    if candidates[0].by_embedder is not None:
        theirs = np.array([candidate.by_embedder for candidate in candidates])
        similarities, ranks = blended(similarities, theirs), ranks + _EMBEDDER * theirs

    order = np.lexsort((np.array([candidate.position for candidate in candidates]), -ranks.round(9))).tolist()
    order = [at for rank, at in enumerate(order) if rank < count or may_be_paraphrases[at]]
    in_groups = judge.by_sentence([(query.text(0), candidates[at].text) for at in order])
    verdicts = [(at, in_groups.get(rank, findings[at])) for rank, at in enumerate(order)]
    verdicts.sort(key=lambda entry: entry[1].label != "paraphrase")
    return [
        Hit(
            candidates[at].position,
            candidates[at].id,
            candidates[at].text,
            float(similarities[at]),
            verdict.probabilities[PARAPHRASE],
            verdict.label,
            verdict.differences if isinstance(verdict, Judged) else judge.differences(verdict),
        )
        for at, verdict in verdicts[:count]
    ]
