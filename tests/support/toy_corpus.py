"""A made-up language whose word classes a trainer can find in a moment."""

import numpy as np

CLASSES = ("det", "adj", "noun", "verb", "adverb", "prep")
SMALL = {"dim": 12, "hidden": 16, "ngram": 3, "curriculum": (30, 100)}


def sentences(count, seed=0):
    """Each sentence runs through the classes in order, from any one; a class has ten words."""
    random = np.random.default_rng(seed)
    starts, members = random.integers(len(CLASSES), size=count), random.integers(10, size=(count, 10))
    return [
        [f"{CLASSES[(start + at) % len(CLASSES)]}{member}" for at, member in enumerate(row)]
        for start, row in zip(starts.tolist(), members.tolist(), strict=True)
    ]


def text(count, seed=0):
    return "".join(" ".join(sentence) + "\n" for sentence in sentences(count, seed))
