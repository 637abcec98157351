"""Finds a comparison's words in its texts, and joins paired words into the phrases that both texts share."""

from collections.abc import Mapping
from typing import Any

View = Mapping[str, Any]

SIDES = ("left", "right")


def differing(view: View, side: int) -> set[int]:
    return {at for difference in view["differences"] for at in difference[f"{SIDES[side]}_positions"]}


def _spans(view: View, side: int) -> dict[int, tuple[int, int]]:
    """Map word positions to offsets in the text. A word that the segmenter restored has none."""
    text = view["texts"][side]
    spans, cursor = {}, 0
    for at, word in enumerate(view["trees"][side]["words"]):
        start = text.find(word, cursor)
        if start >= 0 and not any(map(str.isalnum, text[cursor:start])):
            cursor = start + len(word)
            spans[at] = start, cursor
    return spans


def pieces(view: View, side: int) -> list[tuple[str, bool]]:
    """Cut a text into stretches, and tell of each whether it is part of a difference."""
    text, marked = view["texts"][side], differing(view, side)
    stretches, cut = [], 0
    for at, (start, end) in _spans(view, side).items():
        if at in marked:
            stretches += [(text[cut:start], False), (text[start:end], True)]
            cut = end
    return [*stretches, (text[cut:], False)]


class _Phrases:
    def __init__(self, view: View, side: int) -> None:
        tree = view["trees"][side]
        self.parents = tree["parents"]
        self.children: list[list[int]] = [[] for _ in self.parents]
        self.leaves = [[node] if node < len(tree["words"]) else [] for node in range(len(self.parents))]
        for node, parent in enumerate(self.parents):
            if parent >= 0:
                self.children[parent].append(node)
                self.leaves[parent] += self.leaves[node]
        self._text, self._spans, self._differing = view["texts"][side], _spans(view, side), differing(view, side)

    def unchanged_text(self, node: int) -> str | None:
        """Return the text under a node, unless a difference lies in it or it is not in one piece."""
        leaves = self.leaves[node]
        first, last = min(leaves), max(leaves)
        if last - first >= len(leaves) or self._differing.intersection(leaves) or {first, last} - self._spans.keys():
            return None
        return self._text[self._spans[first][0] : self._spans[last][1]]


def with_whole_phrases(view: View) -> View:
    """Show a subtree that both texts spell alike as one pair, where the match has a pair for each of its words.

    The distance of such a pair is its words' mean.
    """
    left, right = _Phrases(view, 0), _Phrases(view, 1)
    pairs = {pair["left"]: pair for pair in view["pairs"]}
    for node, children in enumerate(left.children):
        if not children or not all(child in pairs for child in children):
            continue
        partners = sorted(pairs[child]["right"] for child in children)
        other = right.parents[partners[0]]
        if other < 0 or right.children[other] != partners:
            continue
        first, second = left.unchanged_text(node), right.unchanged_text(other)
        if first and second and first.casefold() == second.casefold():
            cost = sum(pairs.pop(child)["distance"] * len(left.leaves[child]) for child in children)
            distance = cost / len(left.leaves[node])
            pairs[node] = {"left": node, "right": other, "distance": distance, "left_text": first, "right_text": second}
    return {**view, "pairs": sorted(pairs.values(), key=lambda pair: min(left.leaves[pair["left"]]))}
