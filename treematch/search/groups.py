"""Groups rows around representatives. Every member passes against its own, so no chain drifts away in meaning."""

import numpy as np
from numpy.typing import NDArray

from .collection import Pool
from .copies import Indices
from .links import Options

_FIRST_DEEPEST = 24  # only representatives are searched further, so the work stays linear with many near copies


def assign_groups(pool: Pool, options: Options, groups: Indices, chances: NDArray[np.float64]) -> None:
    """Set the representative of each of this pool's rows, which is -1 until then, and a member's probability."""
    copies, linker, texts = pool
    count, depth = len(copies.counts), min(options.neighbors, _FIRST_DEEPEST)
    left, right, verdicts, cut = linker.links(depth)
    keys, firsts = np.unique(np.r_[left * count + right, right * count + left], return_index=True)
    tails, heads = np.divmod(keys, count)
    strengths = np.tile(options.chances(verdicts), 2)[firsts]
    starts = np.searchsorted(tails, np.arange(count + 1))
    reach = copies.counts + np.bincount(tails, copies.counts[heads] * (tails != heads), count)
    if options.accept == "similar":  # here most lists are full, so their length tells little
        reach = np.bincount(tails, copies.counts[heads] * (strengths - options.threshold), count)
    unfinished = set(cut.tolist())
    waiting = np.zeros(count, np.int64)  # rows without a group, for each text
    waiting[texts] = copies.counts[texts]
    for text in texts[np.argsort(-reach[texts], kind="stable")].tolist():
        if not waiting[text]:
            continue
        own = slice(starts[text], starts[text + 1])
        linked, linked_chances = heads[own], strengths[own]
        if text in unfinished:
            more, more_chances = linker.all_partners(text, np.flatnonzero(waiting), depth)
            linked, firsts = np.unique(np.r_[linked, more], return_index=True)
            linked_chances = np.r_[linked_chances, more_chances][firsts]
        for row in copies.rows(text).tolist():
            if groups[row] >= 0:
                continue
            groups[row] = row
            waiting[text] -= 1
            if options.accept == "similar":
                same = copies.with_copies(np.array([row]), np.array([text]))[0]
                groups[same], chances[same] = row, 1
                waiting[text] -= len(same) - 1
            if len(open_links := np.flatnonzero(waiting[linked])):
                partners, owners = copies.partners(np.full(len(open_links), row), linked[open_links])
                free = groups[partners] < 0
                members, links = partners[free], open_links[owners[free]]
                if options.accept == "similar":
                    members, owners = copies.with_copies(members, linked[links])
                    links = links[owners]
                groups[members], chances[members] = row, linked_chances[links]
                np.subtract.at(waiting, linked[links], 1)
