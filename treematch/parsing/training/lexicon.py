"""Word classes learned from unlabelled text, which carry a small treebank over to unseen words."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cwembed.storage import Arrays

from ..tokens import Tokenizer


class Entry(NamedTuple):
    """Numbers from 0 to 255, where 0 means unknown."""

    frequency: int = 0  # on a log scale
    broad: int = 0  # its cluster, in three clusterings
    narrow: int = 0
    topic: int = 0
    tag: int = 0  # 4 × (1 + its likeliest tag) + a confidence from 0 to 3
    other_tag: int = 0  # the same for the runner-up
    hint: int = 0  # anything else that helps in this language
    split: int = 0  # 1 + 16 × letters in its likeliest prefixes + 4 × letters in the suffix + a confidence


def lexicon_arrays(entries: Mapping[str, Entry], tokenizer: Tokenizer) -> Arrays:
    table = np.array(list(entries.values()), dtype=np.uint8).reshape(len(entries), len(Entry._fields))
    return {"forms": tokenizer.hashes(entries), "entries": table}
