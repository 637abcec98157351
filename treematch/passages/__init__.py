"""Two texts: their sentences, and which answers to which."""

from .evidence import Evidence, evidence_for
from .groups import MOST_IN_GROUP, NONE, Group, moved_groups, one, reading_order, unpaired
from .pairing import paired, paired_closely, read_for_pairing
from .reuse import reused_share
from .sentences import BETWEEN_TEXTS, Sentences, Span, likely_several, may_have_several, split_sentences
from .terms import Reading, read_together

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
    "likely_several",
    "may_have_several",
    "moved_groups",
    "one",
    "paired",
    "paired_closely",
    "read_for_pairing",
    "read_together",
    "reading_order",
    "reused_share",
    "split_sentences",
    "unpaired",
]
