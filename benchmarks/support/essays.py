"""Sources, each with essays that reuse it and honest ones, as (source, essay, whether it reuses)."""

import re
from pathlib import Path
from random import Random

import numpy as np
from labelled_sets import msrp, rows_of

from recipes.common.sources import tab_rows
from treematch import encode, parse_many

_SOURCE, _ESSAY = 12, 8  # sentences


def _from_stories(stories):
    """A story is pairs of wordings. A copier rewords one to three of the source's sentences, amid honest ones."""
    random, found = Random(0), []
    for story in stories:
        story = random.sample(story, len(story))
        source, others = story[:_SOURCE], [second for _, second in story[_SOURCE:]]
        taken = [second for _, second in random.sample(source, random.randint(1, 3))]
        for essay in (taken + others[len(taken) : _ESSAY], others[:_ESSAY]):
            text = " ".join(random.sample(essay, len(essay)))
            found.append((" ".join(first for first, _ in source), text, taken[0] in essay))
    return found


def _by_subject(pairs, count):
    trees = map(encode, parse_many([first for first, _ in pairs]))
    vectors = np.array([tree.vectors[np.argmin(tree.parents)] for tree in trees])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    for cosines in vectors[:count] @ vectors.T:
        yield [pairs[at] for at in np.argsort(-cosines)[: _SOURCE + _ESSAY]]


def _without_repeats(pairs):
    seen = set()
    return [pair for pair in pairs if seen.isdisjoint(pair) and not seen.update(pair)]


def from_data(data):
    news = _without_repeats([pair for pair, is_same in zip(*msrp(data, "train"), strict=True) if is_same])
    translations = _without_repeats([(row[1], row[3]) for row in tab_rows(data / "en/mtref/mtref-dev.tsv")])
    running, size = tab_rows(data / "he/wmt23/pairs.tsv")[1:], _SOURCE + _ESSAY
    return {
        "MSRP": _from_stories(_by_subject(news, 150)),
        "MTRef": _from_stories(_by_subject(translations, 150)),
        "WMT23, Hebrew": _from_stories(running[start : start + size] for start in range(0, len(running) - size, size)),
    }


def written(kinds):
    """Return the model-written essays of these kinds, and the honest ones."""
    rows = [row for path in sorted((Path(__file__).parents[1] / "essays").glob("*.tsv")) for row in rows_of(path)]
    sources = {row["subject"]: row["text"] for row in rows if row["kind"] == "source"}
    return [
        (sources[row["subject"]], row["text"], row["kind"] in kinds)
        for row in rows
        if row["kind"] in (*kinds, "honest")
    ]


def overlap(source, text, size):
    """The peer: the share of a text's distinct word n-grams that the source has."""
    theirs, ours = (
        set(zip(*(re.findall(r"\w+", one.lower())[at:] for at in range(size)), strict=False)) for one in (source, text)
    )
    return len(ours & theirs) / max(len(ours), 1)
