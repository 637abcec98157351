"""Runs a Case through the kernels and through their twins."""

from typing import NamedTuple

import numpy as np
from hypothesis import reject
from plain_alignment import PlainAlignment
from plain_analysis import analyze
from plain_numbers import TooCloseToCall

from treematch import Match
from treematch.alignment import Alignment
from treematch.inputs import parsed_sides
from treematch.judging import FEATURES, Extractor


class Explained(NamedTuple):
    features: dict
    alignment: Alignment
    match: Match


def plain_texts(case):
    parses = parsed_sides(case.sides, case.analyzer.language)
    return [analyze(parses, number, case.analyzer) for number in range(len(case.sides))]


def explained(case):
    batch = case.analyzer.analyze(case.sides)
    kernel = Extractor(case.analyzer, FEATURES, case.settings).kernel(batch)
    (row,), (alignment,) = kernel.explain(np.array([0]), np.array([1]))
    match = alignment.match(batch.tree(0), batch.tree(1))
    return Explained(dict(zip(FEATURES, row.tolist(), strict=True)), alignment, match)


def plain_alignment(case, match):
    node_pairs = [(pair.left, pair.right) for pair in match.pairs]
    return PlainAlignment(*plain_texts(case), node_pairs, case.analyzer, case.settings)


def unless_too_close(check, case):
    """Have Hypothesis draw another case where rounding would decide."""
    try:
        check(case)
    except TooCloseToCall:
        reject()
