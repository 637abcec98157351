"""Pairs that are as untidy as two news sites' headlines: reworded throughout, and with lead-ins."""

import random
from collections.abc import Sequence

import treematch

Labelled = tuple[str, str, str]

_NOUNS = ("NOUN", "PROPN")


def noun_phrases(texts: Sequence[str], lang: str) -> list[str]:
    """Return nouns with the modifier that follows them, such as a headline may open with."""
    phrases = []
    for text, tree in zip(texts, treematch.parse_many(texts, lang), strict=True):
        for word, (head, relation) in enumerate(zip(tree.heads, tree.relations, strict=True)):
            if relation in ("amod", "compound", "nmod") and 0 <= word - head <= 2 and tree.tags[head - 1] in _NOUNS:
                phrases.append(text[tree.offsets[head - 1][0] : tree.offsets[word][1]])
    return sorted(set(phrases))


def headline_pairs(paraphrases: Sequence[Sequence[str]], lead_ins: Sequence[str], count: int) -> list[Labelled]:
    """A shared statement is a paraphrase alone, partial beside other statements, and else there is none."""
    if len(paraphrases) < 3 or not lead_ins:
        return []
    draw = random.Random(0)
    statements = [[text.rstrip(".!") for text in pair[:2]] for pair in paraphrases]

    def joined(*parts: str) -> str:
        return draw.choice([", ", "; ", ": ", " - "]).join(draw.sample(parts, len(parts)))

    def led(text: str, lead_in: str) -> str:
        return lead_in + draw.choice([": ", ": ", " "]) + text

    pairs = []
    for label in draw.choices(["paraphrase", "partial", "different"], [5, 4, 2], k=count):
        (left, right), (one, reworded), (other, _) = draw.sample(statements, 3)
        if label == "paraphrase" and draw.random() < 0.4:
            left, right = joined(left, one), joined(right, reworded)
        elif label == "partial":
            left, right = joined(left, one), joined(right, other) if draw.random() < 0.5 else right
        elif label == "different":
            topic = draw.choice(lead_ins)
            left, right = led(left, topic), led(one, topic)
        left, right = (led(text, draw.choice(lead_ins)) if draw.random() < 0.45 else text for text in (left, right))
        pairs.append((left, right, label))
    return pairs
