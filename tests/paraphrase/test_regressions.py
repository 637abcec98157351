"""Plain examples of each kind of change and rewording, which the bundled models must go on getting right."""

from collections import Counter
from pathlib import Path

import pytest

from treematch import compare_pairs

SUITE = Path(__file__).parents[2] / "benchmarks/meaning"


def mistakes(name):
    """Count, by kind, the rewordings that are rejected and the changes that are accepted or not named."""
    lines = (SUITE / f"{name}.tsv").read_text(encoding="utf-8").splitlines()[1:]
    rows = [line.split("\t") for line in lines]
    counts = Counter()
    for (kind, label, *_), found in zip(rows, compare_pairs(row[2:] for row in rows), strict=True):
        if label == "paraphrase":
            right = found.label == "paraphrase"
        else:
            right = found.label != "paraphrase" and kind in [difference.kind for difference in found.differences]
        counts[kind] += not right
    return +counts


# Lower these when the models improve.
KNOWN_MISTAKES = {
    "en-dev": {"roles": 1, "reorder": 1, "synonym": 1, "form": 1},
    "en-test": {"synonym": 1},
    "he-dev": {"negation": 1, "name": 5, "roles": 2, "replaced": 3, "passive": 2, "synonym": 1, "structure": 1},
    "he-test": {"name": 5, "roles": 1, "synonym": 1, "mixed": 1},
}


@pytest.mark.parametrize("name", KNOWN_MISTAKES)
def test_no_kind_has_more_mistakes_than_are_known(name):
    assert not mistakes(name) - Counter(KNOWN_MISTAKES[name])
