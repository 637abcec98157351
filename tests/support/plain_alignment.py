"""The twin of alignment/_aligner.pyx, which takes a pair of texts through the other twins."""

from plain_differences import Differences
from plain_hashes import text_hash
from plain_likeness import Likeness
from plain_links import match_links, phrase_pairs, role_leaves, role_tree, shown_links

from treematch.alignment import Change

_MIRRORED_KINDS = {"added": "removed", "removed": "added"}


class PlainAlignment:
    """The search has its own twin, so `node_pairs` are given: those of the role-aware match.

    Attributes have the two texts in their canonical order. Methods answer in the caller's.
    """

    def __init__(self, left, right, node_pairs, analyzer, settings):
        sameness, blend, thresholds = self.settings = settings
        self._given, self._mirrored = (left, right), text_hash(left) > text_hash(right)
        left, right = self.texts = self._turned((left, right))
        self.likeness = Likeness(left, right, analyzer, sameness)
        meanings = self.likeness.meanings
        self.leaves = role_leaves(left, meanings, blend) | role_leaves(right, meanings, blend)
        self.trees = [role_tree(text, self.leaves, blend, is_left=text is left) for text in self.texts]
        self.pairs = phrase_pairs(self.texts, self.trees, map(self._turned, node_pairs))
        self.links = match_links(self.pairs, self.leaves, self.likeness, blend, thresholds)
        self.differences = Differences(self.likeness, self.links, thresholds)

    def _turned(self, two):
        return two[::-1] if self._mirrored else two

    def encoded_trees(self):
        return self._turned(self.trees)

    def word_links(self):
        shown = shown_links(self.links, self.likeness, self.differences.coverage, self.settings.thresholds)
        return tuple(sorted(self._turned((one.at, other.at)) for one, other in shown))

    def changes(self):
        owners, renamed = self.differences.owners, _MIRRORED_KINDS if self._mirrored else {}
        return [
            Change(
                renamed.get(change.kind, change.kind),
                change.sure,
                *(tuple(word.at for word in text if owners.get(word) is change) for text in self._given),
            )
            for change in self.differences.changes
        ]
