"""Requests of the intents that no model has seen, to route and to fit on."""

from collections import defaultdict
from random import Random

import numpy as np

from recipes.en.sources import is_held_out_intent, table


def by_intent(data, source=""):
    """Return every other request; the rest guided the settings."""
    texts = defaultdict(set)
    for intent, text, _ in table(data, "rewordings/intents"):
        if is_held_out_intent(intent) and intent.startswith(source):
            texts[intent].add(text)
    random, shuffled = Random(1), {intent: sorted(texts[intent]) for intent in sorted(texts)}
    for own in shuffled.values():
        random.shuffle(own)
    return {intent: own[1::2] for intent, own in shuffled.items()}


def routing(data, source, examples):
    """Return stored texts and queries, each with its intent."""
    texts = by_intent(data, source)
    return [
        [(text, intent) for intent, own in texts.items() for text in own[cut]]
        for cut in (slice(examples), slice(10, 60))
    ]


def labelled_pairs(data, count, seed):
    """Half are of one intent."""
    groups, random = list(by_intent(data).values()), Random(seed)
    same = [tuple(random.sample(random.choice(groups), 2)) for _ in range(count // 2)]
    other = [tuple(map(random.choice, random.sample(groups, 2))) for _ in range(count // 2)]
    return same + other, np.repeat([1, 0], count // 2)
