"""Denies a Hebrew sentence, or takes its denial away."""

import random
from collections.abc import Sequence

from treematch import parse_many


def negated(texts: Sequence[str]) -> dict[str, str]:
    """Return the edit of each text that has a plain negation, or a verb that can take one."""
    chooser, edits = random.Random(0), {}
    for text, tree in zip(texts, parse_many(texts, "he"), strict=True):
        words = list(zip(tree.words or (), tree.tags or (), tree.offsets or (), strict=True))
        negations = [span for word, _, span in words if word == "לא" and text[span[1] : span[1] + 1] == " "]
        verbs = [span[0] for word, tag, span in words if tag == "VERB" and word[0] != "ל"]
        verbs = [start for start in verbs if start == 0 or text[start - 1] == " " or text[start - 2 : start] == " ש"]
        if negations:
            start, end = chooser.choice(negations)
            edits[text] = text[:start] + text[end + 1 :]
        elif verbs:
            start = chooser.choice(verbs)
            edits[text] = f"{text[:start]}לא {text[start:]}"
    return edits
