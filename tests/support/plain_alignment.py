"""The twin of alignment/_aligner.pyx, which takes a pair of texts through the other twins."""

from plain_contrasts import Contrasts
from plain_differences import Differences
from plain_findings import Findings
from plain_hashes import text_hash
from plain_likeness import Likeness
from plain_links import match_links, phrase_pairs, role_leaves, role_tree, shown_links
from plain_shortening import shorten
from plain_sure_words import find_sure_words

from treematch.alignment import Change

_MIRRORED_KINDS = {"added": "removed", "removed": "added"}


class PlainAlignment:
    """Of two texts in their canonical order. The search has its own twin, so its `node_pairs` are given."""

    def __init__(self, texts, node_pairs, analyzer, settings):
        sameness, blend, thresholds = self.settings = settings
        left, right = self.texts = texts
        self.likeness = Likeness(left, right, analyzer, sameness)
        meanings = self.likeness.meanings
        self.leaves = role_leaves(left, meanings, blend) | role_leaves(right, meanings, blend)
        self.trees = [role_tree(text, self.leaves, blend, is_left=text is left) for text in self.texts]
        self.pairs = phrase_pairs(self.texts, self.trees, node_pairs)
        self.links = match_links(self.pairs, self.leaves, self.likeness, blend, thresholds)
        self.differences = Differences(self.likeness, self.links, thresholds)


class PlainAligner:
    """`judged` is the alignment of the shortened texts. Methods take and answer in the caller's order."""

    def __init__(self, texts, facts, judged_pairs, analyzer, settings):
        self._given, self.mirrored = texts, text_hash(texts[0]) > text_hash(texts[1])
        self._analyzer, self._settings, self._facts = analyzer, settings, self._turned(facts)
        self.sides = shorten(self._turned(texts), self._facts, analyzer)
        self.judged = PlainAlignment([side.text for side in self.sides], judged_pairs, analyzer, settings)

    def _turned(self, two):
        return two[::-1] if self.mirrored else two

    def shown(self, node_pairs):
        """Return the encoded trees and the links of all the words."""
        whole = PlainAlignment(self._turned(self._given), map(self._turned, node_pairs), self._analyzer, self._settings)
        links = shown_links(whole.links, whole.likeness, whole.differences.coverage, self._settings.thresholds)
        return self._turned(whole.trees), tuple(sorted(self._turned((one.at, other.at)) for one, other in links))

    def findings(self):
        found = Findings(self.judged.differences, self.sides)
        contrasts = Contrasts(found, self._facts)
        find_sure_words(found, self._analyzer.language, contrasts.surplus_negations != 0)
        found.tidy()
        return found

    def changes(self, found=None):
        found, renamed, changes = found or self.findings(), _MIRRORED_KINDS if self.mirrored else {}, []
        for change in found.changes:
            positions = [tuple(word.at for word in found.words_of(change, text)) for text in self._given]
            if any(positions):
                changes.append(Change(renamed.get(change.kind, change.kind), change.likely, change.sure, *positions))
        return changes
