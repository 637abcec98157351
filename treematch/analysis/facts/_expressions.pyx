"""Works out the conditions and values of rules. What is not set is NaN, and counts as false."""

from libc.math cimport NAN, fmod, pow
from libc.stdint cimport uint32_t, uint64_t

from treematch.analysis._words cimport Key, Text, Word
from treematch.analysis.facts._items cimport NO_TAG, Item, as_field
from treematch.parsing.label_ids cimport AUX_, AUX_PASS, COP, NSUBJ, NSUBJ_PASS


cdef bint has_dependent(const Text* text, int32_t word, uint64_t arcs) noexcept nogil:
    """`arcs` has a bit for each relation that counts."""
    cdef int32_t at
    for at in range(text.size):
        if text.words[at].head == word and arcs >> text.words[at].arc & 1:
            return True
    return False


cdef int count_bits(uint32_t bits) noexcept nogil:
    cdef int count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


cdef double property_of(Items text, const int32_t* variables, int variable, int name) noexcept nogil:
    cdef const Item* item = &text.items[variables[variable]]
    cdef const Word* word = &text.text.words[item.word]
    if name == CATEGORY:
        return item.category
    if name == LETTERS:
        return text.spelling(variables[variable], variables[<int>LAST if variable == WHOLE else variable])
    if name == LENGTH:
        return item.size
    if name == CAPITALS:
        return count_bits(item.capitals)
    if name == TOUCHES:
        return item.touches
    if name == IS_ASKED:
        return item.is_asked
    if item.tag == NO_TAG:
        return NAN
    if name == TAG:
        return item.tag
    if name == ARC:
        return word.arc
    if name == FORM:
        return as_field(item.hash)
    if name == LEMMA:
        return as_field(word.lemma.hash)
    if name == HAS_SUBJECT:
        return has_dependent(text.text, item.word, 1ULL << NSUBJ | 1ULL << NSUBJ_PASS)
    return has_dependent(text.text, item.word, 1ULL << AUX_ | 1ULL << AUX_PASS | 1ULL << COP)


cdef double letter_of(Items text, const Item* item, bint of_lemma, int32_t at) noexcept nogil:
    cdef const Key* lemma = text.text.words[item.word].lemma
    cdef const uint32_t* letters = lemma.letters if of_lemma else item.letters
    cdef int32_t size = lemma.size if of_lemma else item.size
    if at < 0:
        at += size
    return letters[at] if 0 <= at < size else NAN


cdef double evaluate(const Expression* expressions, int32_t at, Items text, const int32_t* variables) noexcept nogil:
    cdef const Expression* node = &expressions[at]
    cdef int operation = node.operation
    if operation == CONSTANT:
        return node.constant
    if operation in (FIELD, PROPERTY, LETTER):
        if variables[node.left] < 0:
            return NAN
        if operation == FIELD:
            return text.values[text.items[variables[node.left]].values].fields[node.right]
        if operation == PROPERTY:
            return property_of(text, variables, node.left, node.right)
        return letter_of(text, &text.items[variables[node.left]], node.right, <int32_t>node.constant)

    cdef double left = evaluate(expressions, node.left, text, variables)
    if operation == NOT:
        return not is_true(left)
    if (operation == AND and not is_true(left)) or (operation == OR and is_true(left)):
        return left
    cdef double right = evaluate(expressions, node.right, text, variables)
    if operation == ADD:
        return left + right
    if operation == SUBTRACT:
        return left - right
    if operation == MULTIPLY:
        return left * right
    if operation == DIVIDE:
        return left / right
    if operation == REMAINDER:
        return fmod(left, right)
    if operation == POWER:
        return pow(left, right)
    if operation == LESS:
        return left < right
    if operation == AT_MOST:
        return left <= right
    if operation == EQUAL:
        return left == right
    return right
