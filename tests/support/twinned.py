"""Runs a Case through the kernels and through their twins."""

import math
from typing import NamedTuple

import numpy as np
from hypothesis import reject
from plain_alignment import PlainAligner
from plain_analysis import analyze
from plain_facts import Fact
from plain_numbers import TooCloseToCall

from treematch import Match
from treematch.alignment import Aligner, Alignment
from treematch.analysis.facts.expressions import FIELDS
from treematch.analysis.facts.meanings import meanings
from treematch.inputs import parsed_sides
from treematch.judging import FEATURES, Extractor


class Explained(NamedTuple):
    features: dict
    changes: list
    alignment: Alignment
    match: Match


def plain_texts(case):
    parses = parsed_sides(case.sides, case.analyzer.language)
    return [analyze(parses, number, case.analyzer) for number in range(len(case.sides))]


def explained(case):
    batch = case.analyzer.analyze(case.sides)
    extractor = Extractor(case.analyzer, FEATURES, case.settings)
    (row,), _, (changes,) = extractor.kernel(batch).measure(np.array([0]), np.array([1]), with_changes=True)
    alignment = extractor.aligner(batch).alignment(0, 1)
    match = alignment.match(batch.tree(0), batch.tree(1))
    return Explained(dict(zip(FEATURES, row.tolist(), strict=True)), changes, alignment, match)


def kernel_facts(texts, number):
    """Return the facts that the kernel has read, as the twins have them."""
    return [
        Fact(
            meanings().all[meaning].name,
            *rest,
            {name: values[at] for name, at in FIELDS.items() if not math.isnan(values[at])},
        )
        for meaning, *rest, values in texts.facts(number)
    ]


def plain_aligner(case):
    texts = case.analyzer.analyze(case.sides).texts
    facts, node_pairs = (
        [kernel_facts(texts, 0), kernel_facts(texts, 1)],
        Aligner(texts, case.settings).judged_pairs(0, 1),
    )
    return PlainAligner(plain_texts(case), facts, node_pairs, case.analyzer, case.settings)


def unless_too_close(check, case):
    """Have Hypothesis draw another case where rounding would decide."""
    try:
        check(case)
    except TooCloseToCall:
        reject()
