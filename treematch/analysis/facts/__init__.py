"""What a sentence states exactly: quantities, dates, identifiers, and markers of modality, scope and negation."""

from .meanings import KINDS
from .rules import RuleSet, rule_set

__all__ = ["KINDS", "RuleSet", "rule_set"]
