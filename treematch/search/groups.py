"""Groups rows around representatives. Every member passes against its own, so no chain drifts away in meaning."""

import numpy as np
from numpy.typing import NDArray

from .collection import Pool
from .copies import Indices
from .links import Options
from .partners import partners_in


def assign_groups(pool: Pool, options: Options, groups: Indices, chances: NDArray[np.float64]) -> None:
    """Set the representative of each of this pool's rows, which is -1 until then, and a member's probability."""
    copies, texts = pool.copies, pool.texts
    found = partners_in(pool, options)
    waiting = np.zeros(len(copies.counts), np.int64)  # rows without a group, for each text
    waiting[texts] = copies.counts[texts]
    for place, text in enumerate(found.order):
        if not waiting[text]:
            continue
        linked, linked_chances = found.of(place, waiting)
        for row in copies.rows(text).tolist():
            if groups[row] >= 0:
                continue
            groups[row] = row
            waiting[text] -= 1
            if options.accept == "similar":
                same = copies.with_copies(np.array([row]), np.array([text]))[0]
                groups[same], chances[same] = row, 1
                waiting[text] -= len(same) - 1
            if len(linked) and len(open_links := np.flatnonzero(waiting[linked])):
                partners, owners = copies.partners(np.full(len(open_links), row), linked[open_links])
                free = groups[partners] < 0
                members, links = partners[free], open_links[owners[free]]
                if options.accept == "similar":
                    members, owners = copies.with_copies(members, linked[links])
                    links = links[owners]
                groups[members], chances[members] = row, linked_chances[links]
                np.subtract.at(waiting, linked[links], 1)
