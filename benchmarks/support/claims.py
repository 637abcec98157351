"""Claims about long sources."""

from random import Random

import numpy as np
from labelled_sets import demetr

from recipes.en.sources import table


def qags(data, part):
    rows = [row for row in table(data, "measure_only/qags") if row[3] == part]
    return [tuple(row[:2]) for row in rows], np.array([row[2] == "1" for row in rows])


def planted(data, articles):
    """Yield a kind, a source, a claim, and the sentence that is its evidence. The sentences and edits are DEMETR's."""
    random = Random(0)
    rows = [(pair, is_same) for pair, is_same in zip(*demetr(data), strict=True) if ". " not in pair[0] + pair[1]]
    unchanged = dict(pair for pair, is_same in rows if is_same and pair[1].endswith("."))
    for (reference, claim), is_same in random.sample([row for row in rows if row[0][0] in unchanged], 600):
        first, second, elsewhere = random.sample(articles, 3)
        sentence = unchanged[reference]
        source = f"{first}\n\n{sentence} {second}"
        yield "copied" if is_same else "one fact changed", source, claim, sentence
        if is_same:
            yield "reworded", source, reference, sentence
            yield "from another article", source, max(elsewhere.split(". ")[:3], key=len) + ".", None
