"""Whether one text backs each sentence of another."""

from collections.abc import Sequence
from math import exp, log
from typing import NamedTuple

from ..passages import BETWEEN_TEXTS, MOST_IN_GROUP, Evidence, Reading, evidence_for, one
from .differences import Difference, placed, shown_by_loss, whole_difference
from .two_texts import TwoTexts
from .whole_texts import Finding

SUPPORTED, CONTRADICTED, UNSUPPORTED = "supported", "contradicted", "unsupported"

# A sentence that has neither this share of a claim's words nor this cosine is about something else.
_SOME_WORDS, _SOME_NEARNESS = 0.45, 0.62
_ONE_FACT_APART = 0.6  # of the words
_FACT_KINDS = ("negation", "roles", "number", "name", "modality", "scope")


class _Signs(NamedTuple):
    support: float  # these two are logits
    contradiction: float
    nearness: float
    copying: float
    likeness: float


_WEIGHTS, _BIAS = _Signs(0.32, -0.12, 2.6, 2.3, 11), -12.1
_SUREST = 0.99
_MOST_IF_REFUSED = 0.49  # shared words do not overrule the judge


class Backing(NamedTuple):
    probability: float
    label: str
    evidence: tuple[int, ...]  # positions of the source's sentences
    differences: tuple[Difference, ...]


def _lacking(found: Finding) -> tuple[Difference, ...]:
    """What the source says besides is no fault of a claim."""
    changes = [change for change in found.changes if change.sure or change.kind != "removed"]
    return shown_by_loss(changes, "different", found.left, found.right)


def _is_on_the_subject(evidence: Evidence) -> bool:
    return evidence.words_in_best >= _SOME_WORDS or evidence.nearness >= _SOME_NEARNESS


def _contradicts(found: Finding, evidence: Evidence) -> bool:
    if not _is_on_the_subject(evidence) or (found.support or 0) >= 0.5:
        return False
    has_other_fact = any(change.likely and change.kind in _FACT_KINDS for change in found.changes)
    return (found.contradiction or 0) >= 0.5 or (has_other_fact and evidence.words_in_best >= _ONE_FACT_APART)


def _logit(probability: float | None) -> float:
    held = min(max(probability or 0, 1 - _SUREST), _SUREST)
    return log(held / (1 - held))


def _with_words(best: Finding, chosen: Finding, evidence: Evidence) -> float:
    """A long source has something that looks like support for most claims, so the words check the judge."""
    signs = _Signs(
        support=(_logit(best.support) + _logit(chosen.support)) / 2,
        contradiction=_logit(best.contradiction),
        nearness=evidence.nearness,
        copying=evidence.runs_in_best**3,  # only a near copy says much
        likeness=evidence.likeness,
    )
    return 1 / (1 + exp(-_BIAS - sum(sign * weight for sign, weight in zip(signs, _WEIGHTS, strict=True))))


def _backing(
    source: Reading, claim: Reading, at: int, evidence: Evidence, findings: dict[tuple[int, ...], Finding]
) -> Backing:
    span, texts = claim.sentences.spans[at], (source.sentences.text, claim.sentences.text)
    best = findings.get((evidence.singles[0],))
    contradicts = best is not None and _contradicts(best, evidence)
    if contradicts:  # other sentences may hold the changed word, but do not mend the claim
        findings = {chosen: found for chosen, found in findings.items() if len(chosen) == 1}
    if not findings:
        return Backing(0.0, UNSUPPORTED, (), (whole_difference(texts, None, span),))
    chosen = max(findings, key=lambda chosen: findings[chosen].support or 0)
    probability = findings[chosen].support or 0
    if len(source) > MOST_IN_GROUP:
        most = _MOST_IF_REFUSED if probability < 0.5 else 1
        probability = most * _with_words(best or findings[chosen], findings[chosen], evidence)
    if probability >= 0.5:
        return Backing(probability, SUPPORTED, chosen, ())
    if not _is_on_the_subject(evidence) and evidence.words_in_joint < _SOME_WORDS:
        return Backing(probability, UNSUPPORTED, (), (whole_difference(texts, None, span),))
    if contradicts:
        chosen = (evidence.singles[0],)
    stretches = [source.sentences.spans[position] for position in chosen]
    differences = tuple(placed(difference, stretches, [span]) for difference in _lacking(findings[chosen]))
    return Backing(probability, CONTRADICTED if contradicts else UNSUPPORTED, chosen, differences)


def backings(texts: TwoTexts, source: Reading, claim: Reading, positions: Sequence[int]) -> dict[int, Backing]:
    """Weigh the evidence for the claim's sentences at `positions`. The two readings are those of `texts`."""
    copies = source.sentences.firsts()
    keys = claim.sentences.keys
    results = {at: Backing(1.0, SUPPORTED, (copies[keys[at]],), ()) for at in positions if keys[at] in copies}
    results |= dict.fromkeys(claim.greetings(positions) - results.keys(), Backing(1.0, SUPPORTED, (), ()))
    asked = [at for at in positions if at not in results]
    if not len(source):
        spans, both = claim.sentences.spans, (source.sentences.text, claim.sentences.text)
        return results | {at: Backing(0.0, UNSUPPORTED, (), (whole_difference(both, None, spans[at]),)) for at in asked}
    evidence = list(evidence_for(claim.terms(asked), source)) if asked else []
    whole = [tuple(range(len(source)))] if len(source) <= MOST_IN_GROUP else []
    choices = [list(dict.fromkeys([*((at,) for at in own.singles), own.joint, *whole])) for own in evidence]
    findings = texts.findings(
        (BETWEEN_TEXTS.join([source.sentences.wording(one(each)) for each in chosen]), claim.sentences.wording(one(at)))
        for at, own in zip(asked, choices, strict=True)
        for chosen in own
    )
    for at, own, chosen in zip(asked, evidence, choices, strict=True):
        found = {each: finding for each, finding in zip(chosen, findings, strict=False) if isinstance(finding, Finding)}
        results[at] = _backing(source, claim, at, own, found)
    return results
