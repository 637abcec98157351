"""Translations with one change made by rule, in the English text or in the Hebrew."""

import re
from functools import cache
from random import Random

from treematch import parse

_AUXILIARY = re.compile(r"\b(is|are|was|were|has|have|had|will|would|could|can)(?= )")


def _other_number(text, random):
    return re.sub(r"(?<![\d,.:])\d+(?![,.:]?\d)", lambda old: str(int(old[0]) + random.randint(1, 9)), text, count=1)


@cache
def _names(text):
    tree = parse(text)
    return [span for span, tag in zip(tree.offsets, tree.tags, strict=True) if tag == "PROPN" and span[1] - span[0] > 3]


def _other_name(text, others, random):
    donor = random.choice([other for other in others if other != text and _names(other)])
    for start, end in random.sample(_names(text), len(_names(text))):
        return text[:start] + donor[slice(*random.choice(_names(donor)))] + text[end:]
    return text


def _negated_english(text):
    return text.replace(" not ", " ", 1) if " not " in text else _AUXILIARY.sub(r"\1 not", text, count=1)


def _negated_hebrew(text):
    if " לא " in text:
        return text.replace(" לא ", " ", 1)
    tree = parse(text)
    verbs = [start for (start, _), tag in zip(tree.offsets, tree.tags, strict=True) if tag == "VERB"]
    return next((f"{text[:start]}לא {text[start:]}" for start in verbs if text[start - 1] == " "), text)


def mistranslations(pairs):
    """Return, by what changed, the changed (Hebrew, English) pairs."""
    random, found = Random(0), {}
    for side, language, negated in (1, "English", _negated_english), (0, "Hebrew", _negated_hebrew):
        texts = [pair[side] for pair in pairs]
        changed = {
            "number": [_other_number(text, random) for text in texts],
            "name": [_other_name(text, random.sample(texts, 10), random) for text in texts],
            "negation": list(map(negated, texts)),
        }
        for kind, news in changed.items():
            found[f"{kind}, in the {language}"] = [
                (pair[0], new) if side else (new, pair[1])
                for pair, new in zip(pairs, news, strict=True)
                if new != pair[side]
            ]
    return found
