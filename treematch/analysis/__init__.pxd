# What other packages' kernels may use.
from treematch.analysis._grammar cimport Opposition, Rules, analyze_text
from treematch.analysis._lexicon cimport (
    AND, ANTONYM, BROADER, DATE, DERIVED, LIGHT, MODAL, MUTUAL, OF, ONLY, PRONOUN, QUANTIFIER, QUESTION, REFUSAL,
    REPORTING, RIVAL, STRENGTHS, SYNONYM, UNIT, UNRELATED, Entries, hash_of, mixed,
)
from treematch.analysis._texts cimport AnalyzedTexts
from treematch.analysis._words cimport (
    AGENT, CONTENT, CONTINUES, EARLY_VOWEL_LETTER, HAS_SUBJECT, LEAD_IN, NAME, NEGATED, NEGATOR, NOMINAL, NUMBER,
    OPTIONAL_LETTER, PASSIVE, PATIENT, PREFIX_LETTER, SILENT, Key, Slot, Text, Word, is_mark,
)
from treematch.analysis._fact_records cimport (
    ADDED, ALIKE, AMOUNT, CLASH, CODE, DIFFER, LABEL, MARKER, MODALITY_CHANGED, NAME_CHANGED, NEGATION_CHANGED, NOTHING,
    NUMBER_CHANGED, QUESTION_CHANGED, REMOVED, REPLACED, ROLES_CHANGED, SAME, SCOPE_CHANGED, SEPARATE, Fact, Kind,
    Meaning, MeaningTable, has_unit, is_end_of,
)
