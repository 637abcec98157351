"""Two texts: their sentences, and which answers to which."""

from .evidence import Evidence, evidence_for
from .groups import MOST_IN_GROUP, NONE, Group, moved_groups, one, reading_order, unpaired
from .pairing import paired, paired_closely
from .reuse import reused_share
from .sentences import BETWEEN_TEXTS, Sentences, Span, may_have_several, split_sentences
from .terms import Reading

__all__ = [
    "BETWEEN_TEXTS",
    "MOST_IN_GROUP",
    "NONE",
    "Evidence",
    "Group",
    "Reading",
    "Sentences",
    "Span",
    "evidence_for",
    "may_have_several",
    "moved_groups",
    "one",
    "paired",
    "paired_closely",
    "reading_order",
    "reused_share",
    "split_sentences",
    "unpaired",
]
