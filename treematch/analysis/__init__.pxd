# What other packages' kernels may use.
from treematch.analysis._lexicon cimport (
    AND, ANTONYM, BROADER, DATE, DERIVED, MODAL, MUTUAL, ONLY, PRONOUN, QUANTIFIER, QUESTION, REFUSAL, REPORTING, RIVAL,
    STRENGTHS, SYNONYM, UNIT, UNRELATED, Entries, mixed,
)
from treematch.analysis._texts cimport AnalyzedTexts
from treematch.analysis._words cimport (
    AGENT, CONTENT, CONTINUES, HAS_SUBJECT, LEAD_IN, NAME, NEGATOR, NOMINAL, NUMBER, OPTIONAL_LETTER, PASSIVE, PATIENT,
    PREFIX_LETTER, Key, Slot, Text, Word, is_mark,
)
