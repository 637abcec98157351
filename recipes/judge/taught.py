"""Pairs that teachers label: edits of sentences, and near neighbours."""

from collections.abc import Mapping, Sequence
from math import isnan, nan
from typing import NamedTuple

import numpy as np

from ..common import teachers
from ..en import sources as english_sources
from ..en.edits import Editor, exchanges
from ..he import vectors as hebrew_vectors
from .examples import CHANGED, CONTRADICTED, Example, Sources, Targets, by_hash, probably_same

ASKED_KINDS: dict[str, float] = {"verb": 3, "noun": 3, "modifier": 2, "preposition": 1, "dropped": 2}
KNOWN_KINDS: dict[str, float] = {"name": 3, "number": 1, "negation": 1, "connective": 0.5}
_WORTH_ASKING_BACK = 0.15
# The teacher finds nearly half of all edits harmless, many wrongly. It is far more reliable where texts differ.
_TRUST_IN_SAME = 0.6
_NEAR_ENOUGH_TO_ASK = 0.72  # the cosine from which neighbours go to the entailment teacher
_FAR_ENOUGH_TO_KNOW = 0.55  # below this, they are no paraphrases
_BLOCK = 20_000  # texts among which a neighbour is sought
_RANKS = (1, 1, 1, 2, 3, 6, 20, 200)


class Teachers(NamedTuple):
    english: str = english_sources.TEACHER
    multilingual: str = hebrew_vectors.TEACHER
    entailment: str = "cross-encoder/nli-deberta-v3-xsmall"


def entailment_targets(teacher: str, pairs: Sequence[tuple[str, str]]) -> list[Targets]:
    """The way back matters only where the first text may support the second, and the teacher is slow."""
    forward = teachers.entailment(teacher, pairs).tolist()
    doubtful = [pair for pair, answer in zip(pairs, forward, strict=True) if answer[0] > _WORTH_ASKING_BACK]
    backward = dict(
        zip(doubtful, teachers.entailment(teacher, [pair[::-1] for pair in doubtful]).tolist(), strict=True)
    )
    found = []
    for pair, (entails, _, contradicts) in zip(pairs, forward, strict=True):
        back = backward.get(pair, (nan,))[0]
        if isnan(back):
            found.append(Targets(entails, nan, contradicts, 0, 0 if contradicts > 0.5 else nan))
        else:
            trust = _TRUST_IN_SAME if min(entails, back) > 0.5 else 1
            support = entails * trust**0.5, back * trust**0.5
            found.append(Targets(*support, contradicts, trust * min(entails, back), max(entails, back)))
    return found


def asked_edits(editor: Editor, teacher: str, texts: Sequence[str]) -> dict[str, Example]:
    """Return each text's edit, against the text."""
    edits = editor.edits(texts, ASKED_KINDS)
    targets = entailment_targets(teacher, [(edit.text, text) for text, edit in edits.items()])
    found = {}
    for (text, edit), known in zip(edits.items(), targets, strict=True):
        if edit.kind == "dropped" and known.contradiction < 0.5:
            known = known._replace(backward=1, partial=1) if isnan(known.backward) else known
        elif isnan(known.backward):
            known = known._replace(backward=0 if known.contradiction > 0.5 else nan, partial=0)
        found[text] = Example(edit.text, text, known)
    return found


def known_edits(editor: Editor, texts: Sequence[str], odds: dict[str, float] = KNOWN_KINDS) -> dict[str, Example]:
    """Another name, number or negation needs no teacher."""
    return {
        text: Example(edit.text, text, CHANGED if edit.kind in ("name", "connective") else CONTRADICTED)
        for text, edit in editor.edits(texts, odds).items()
    }


def exchanged(texts: Sequence[str]) -> dict[str, Example]:
    harmful = Targets(0.1, 0.1, nan, 0.08, 0)  # a few relations hold both ways
    return {
        text: Example(edit.text, text, harmful if edit.kind == "roles" else probably_same(0.95))
        for text, edit in exchanges(texts).items()
    }


def against_rewordings(edits: Mapping[str, Example], rewordings: Sequence[Sequence[str]]) -> list[Example]:
    """What an edit is to a text, it is to that text's rewording. So a change must be found among harmless ones."""
    return [edits[text]._replace(second=reworded) for text, reworded, *_ in rewordings if text in edits]


def near_neighbours(teacher: str, texts: Sequence[str], count: int) -> list[Example]:
    """Pair `count` texts with one of the nearest, or now and then with a farther one."""
    random, examples = np.random.default_rng(0), []
    for block in np.array_split(random.permutation(len(texts)), -(-len(texts) // _BLOCK)):
        vectors = teachers.embed(teacher, [texts[at] for at in block])
        for at, cosines in enumerate(vectors[: count * len(block) // len(texts)] @ vectors.T):
            rank = min(random.choice(_RANKS), len(block) - 1)
            other = np.argpartition(-cosines, rank)[rank]
            examples.append(Example(texts[block[at]], texts[block[other]], Targets(similarity=max(cosines[other], 0))))
    return examples


def neighbours(models: Teachers, texts: dict[str, list[str]], each: int, most_asked: int) -> Sources:
    """Only the teacher's cosine is known of most. Calling them all different would teach that alike means different."""
    found = [example for some in texts.values() for example in near_neighbours(models.english, some, each)]
    near = by_hash([one[:2] for one in found if one.targets.similarity > _NEAR_ENOUGH_TO_ASK], most_asked)
    far = CHANGED._replace(forward=0.02, backward=0.02)
    return {
        "neighbours": [
            one._replace(targets=far._replace(similarity=one.targets.similarity))
            if one.targets.similarity < _FAR_ENOUGH_TO_KNOW
            else one
            for one in found
        ],
        "asked neighbours": [
            Example(*pair, targets)
            for pair, targets in zip(near, entailment_targets(models.entailment, near), strict=True)
        ],
    }


def with_similarity(teacher: str, examples: Sequence[Example]) -> list[Example]:
    """Give the teacher's cosine to those that people have not scored."""
    vectors = teachers.embed(teacher, [text for example in examples for text in example[:2]])
    cosines = (vectors[::2] * vectors[1::2]).sum(axis=1).clip(0, 1).tolist()
    return [
        one._replace(targets=one.targets._replace(similarity=cosine)) if isnan(one.targets.similarity) else one
        for one, cosine in zip(examples, cosines, strict=True)
    ]
