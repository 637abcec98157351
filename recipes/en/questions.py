"""Questions, which the open text lacks: phrases of open sentences, set in written frames."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import treematch

from .rewriting.inflection import conjugate

_FRAMES = Path(__file__).with_name("question_frames.txt")
_LONGEST = 7
_PLAIN_TAGS = {"NOUN", "PROPN", "ADJ", "ADP", "DET", "VERB", "ADV"}
_POSSESSIVES = {"my", "your", "his", "her", "their", "our"}
_VAGUE = {"this", "that", "these", "those", "such", "other", "same", "be", "have", "do", "say", "include"}


class Phrase(NamedTuple):
    slot: str
    key: str  # phrases that share it are on related subjects
    text: str


class Questions(NamedTuple):
    """The first two ask the same. The others differ from them in what is asked, and in what it is asked about."""

    first: str
    reworded: str
    other_frame: str
    other_subject: str


def _phrases(tree: treematch.Tree) -> Iterator[Phrase]:
    words, tags, lemmas = list(tree.words), tree.tags, tree.lemmas
    heads, relations = [head - 1 for head in tree.heads], tree.relations

    def plain(start: int, end: int) -> list[str]:
        found = ["my" if word.lower() in _POSSESSIVES else word for word in words[start:end]]
        fits = all(tags[at] in _PLAIN_TAGS or found[at - start] == "my" for at in range(start, end))
        is_clear = _VAGUE.isdisjoint(lemmas[start:end]) and all(word.isalpha() for word in found)
        return found if fits and is_clear and len(found) <= _LONGEST else []

    for at, head in enumerate(heads):
        if relations[at] in ("obj", "obl", "nmod") and tags[at] in ("NOUN", "PROPN") and 0 <= head < at:
            verb = heads[head] if relations[at] == "nmod" else head
            has_object = any(relations[other] == "obj" and heads[other] == verb for other in range(verb + 1, at + 1))
            if verb >= 0 and tags[verb] == "VERB" and has_object and (found := plain(verb, at + 1)):
                yield Phrase("do", lemmas[at], " ".join([lemmas[verb].lower(), *found[1:]]))
        start = at
        while start and heads[start - 1] >= start and relations[start - 1] in ("amod", "compound"):
            start -= 1
        end = at + 1
        while end < len(words) and relations[end] == "flat":
            end += 1
        if relations[at] not in ("compound", "flat") and start and (found := plain(start, end)):
            if tags[at] == "PROPN":
                yield Phrase("name", found[-1], " ".join(found))
            elif tags[at] == "NOUN":
                yield Phrase("thing" if words[at] == lemmas[at] else "things", lemmas[at], " ".join(found))


def _frames() -> dict[str, list[list[str]]]:
    """Return the groups of equal frames, by their slot."""
    groups = defaultdict(list)
    for line in _FRAMES.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            groups[re.findall(r"{(do|things?|name)", line)[0]].append(line.split(" | "))
    return groups


def _filled(frame: str, phrase: str, other: str) -> str:
    verb, *rest = phrase.split()
    doing = " ".join([conjugate(verb, "ing"), *rest])
    return frame.format(do=phrase, doing=doing, thing=phrase, things=phrase, name=phrase, other=other)


def made_questions(texts: Sequence[str], count: int) -> list[Questions]:
    chooser, frames = random.Random(0), _frames()
    found = sorted({phrase for tree in treematch.parse_many(texts, lang="en") for phrase in _phrases(tree)})
    related = defaultdict(list)
    for phrase in found:
        related[phrase.slot, phrase.key].append(phrase.text)
        related[phrase.slot, ""].append(phrase.text)
    made = []
    for phrase in chooser.sample(found, min(count, len(found))):
        groups = frames[phrase.slot]
        group = chooser.choices(groups, [len(group) ** 2 for group in groups])[0]
        first, second = chooser.sample(group, 2)
        third = chooser.choice(chooser.choice([other for other in groups if other is not group]))
        # Neither subject may hold the other, or their questions could be the same.
        near = [text for text in related[phrase.slot, phrase.key][:500] if phrase.text not in text]
        near = [text for text in near if text not in phrase.text] or related[phrase.slot, ""]
        other, changed = chooser.choice(near), chooser.choice(near)
        same = [_filled(frame, phrase.text, other) for frame in (first, second, third)]
        made.append(Questions(*same, _filled(chooser.choice(group), changed, other)))
    return made
