"""Runs the rules over a text, and ties each fact that they leave to the word that it is about."""

cimport cython
from libc.stdint cimport int32_t

from treematch.analysis._words cimport Word
from treematch.analysis.facts._expressions cimport is_true
from treematch.analysis.facts._items cimport Item
from treematch.analysis._fact_records cimport MOST_MEANINGS, WEAK
from treematch.parsing.label_ids cimport *


cdef inline bint is_inside(const Fact* fact, int32_t word) noexcept nogil:
    return fact.first <= word <= fact.last


cdef inline bint is_outside(const Item* item, int32_t word) noexcept nogil:
    """The full stop of an abbreviation counts for nothing."""
    return item.size == 0 or item.word != word or item.letters[0] == ord(".")


cdef int32_t target_of(const Text* text, const Fact* fact) noexcept nogil:
    """Return what it modifies; or if it is a head itself, its complement, its subject or its own head."""
    cdef const Word* words = text.words
    cdef int32_t top = fact.first, at, clause = -1, complement = -1, subject = -1
    if fact.counted >= 0:
        return fact.counted
    if not fact.is_whole or (fact.is_weak and fact.first == fact.last and words[top].tag == VERB):
        return top
    for at in range(fact.first, fact.last + 1):
        if not is_inside(fact, words[at].head) and words[at].tag != PUNCT:
            if is_inside(fact, words[top].head) or words[top].tag == PUNCT or words[at].head < words[top].head:
                top = at
    if words[top].head >= 0 and words[top].arc in (
        ADVMOD, AMOD, AUX_, AUX_PASS, CASE, CC, COMPOUND, COMPOUND_PRT, COP, DET_, MARK, NUMMOD
    ):
        return words[top].head
    for at in range(text.size - 1, -1, -1):
        if not is_inside(fact, at) and is_inside(fact, words[at].head):
            if words[at].arc in (XCOMP, CCOMP, CSUBJ, CSUBJ_PASS) or (words[at].arc in (ACL, ADVCL) and at > fact.last):
                clause = at
            elif words[at].arc in (OBJ, NMOD, COMPOUND) and at > fact.last:
                complement = at
            elif words[at].arc in (NSUBJ, NSUBJ_PASS):
                subject = at
    if max(clause, complement, subject) >= 0:
        return clause if clause >= 0 else complement if complement >= 0 else subject
    return words[top].head if words[top].head >= 0 else top


@cython.final
cdef class FactReader:
    """For one thread. It must outlive the texts that it has read."""

    def __cinit__(self, Cascade cascade not None):
        self._cascade = cascade
        self._items = Items()
        self._values.push_back(self._items.values[0])

    cdef int read(self, Text* text, const Written* written) except -1 nogil:
        cdef const Item* items
        cdef const Item* item
        cdef Fact fact
        self._items.split(text, written)
        self._cascade.rewrite(self._items)
        items = self._items.items.data()
        item = &items[items[0].next]
        while item.next >= 0:
            if item.category < MOST_MEANINGS:
                fact.meaning, fact.counted = item.category, item.counted
                fact.first, fact.last = item.word, items[item.last].word
                fact.is_weak = is_true(self._items.values[item.values].fields[<int>WEAK])
                fact.is_whole = (
                    is_outside(&items[item.first - 1], fact.first) and is_outside(&items[item.last + 1], fact.last)
                )
                fact.target = target_of(text, &fact)
                self._facts.push_back(fact)
                self._value_of_fact.push_back(self._values.size() if item.values else 0)
                if item.values:
                    self._values.push_back(self._items.values[item.values])
                text.fact_count += 1
            item = &items[item.next]
        return 0

    cdef void hand_out(self, vector[Text]& texts) noexcept nogil:
        cdef size_t at, start = 0
        for at in range(self._facts.size()):
            self._facts[at].values = &self._values[self._value_of_fact[at]]
        for at in range(texts.size()):
            texts[at].facts = self._facts.data() + start
            start += texts[at].fact_count
