"""Groups of texts as a self-contained page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .pages import render

# So that the page's size does not grow with the file's.
_MOST_CLUSTERS, _MOST_MEMBERS = 500, 50


class Member(NamedTuple):
    row: int
    text: str
    strength: float  # against the representative


class Cluster(NamedTuple):
    row: int
    text: str
    members: Sequence[Member]  # the others, strongest first


def _distinct(members: Sequence[Member]) -> list[tuple[Member, int]]:
    """Return each text's first member, and how many have it."""
    firsts = {member.text: member for member in reversed(members)}
    return [(firsts[text], count) for text, count in Counter(member.text for member in members).items()]


def clusters_page(title: str, figures: Mapping[str, int], clusters: Sequence[Cluster], measure: str) -> str:
    largest = sorted(clusters, key=lambda cluster: -len(cluster.members))[:_MOST_CLUSTERS]
    return render(
        "clusters.html",
        title=title,
        figures=figures,
        measure=measure,
        clusters=[(cluster, _distinct(cluster.members)) for cluster in largest],
        most_members=_MOST_MEMBERS,
        left_out=len(clusters) - len(largest),
    )
