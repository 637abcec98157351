"""From a parse to what matters for meaning: numbers, names, negation, and roles that ignore the voice."""

cimport cython
from libc.math cimport isnan
from libc.string cimport memcpy

from treematch._base.flat_map cimport value_of
from treematch.analysis._lexicon cimport *
from treematch.analysis._words cimport *
from treematch.parsing.label_ids cimport *

CONSONANTS = "-bcdfghjklmnprstvz"  # by their bits; the first is SILENT, and c is the sound that ends "much"


@cython.final
cdef class Rules:
    def __cinit__(self, language, str optional_marks not None, weighting):
        spelling, grammar = language.spelling, language.grammar
        with_trait = {
            ABJAD_LETTER: spelling.abjad_letters,
            OPTIONAL_LETTER: spelling.optional_letters + optional_marks,
            PREFIX_LETTER: spelling.prefix_letters,
            EARLY_VOWEL_LETTER: spelling.early_vowel_letters,
        }
        for trait, letters in with_trait.items():
            for letter in letters:
                self.traits.resize(max(self.traits.size(), <size_t> ord(letter) + 1))
                self.traits[ord(letter)] |= <uint8_t> trait
        for final, ordinary in language.conventions.final_forms:
            while self.ordinary.size() <= <size_t> ord(final):
                self.ordinary.push_back(self.ordinary.size())
            self.ordinary[ord(final)] = ord(ordinary)
        self._add_sounds(spelling.sounds)
        self.agent_marker_shows_passive = grammar.agent_marker_shows_passive
        for word in grammar.negations_or_prepositions:
            self.negations_or_prepositions.push_back(hash_of(word))
        self._add_oppositions(grammar.negative_prefixes, False, True)
        self._add_oppositions(grammar.negative_suffixes, True, True)
        self._add_oppositions(grammar.opposite_prefixes, False, False)
        self.weighting = weighting

    cdef int _add_sounds(self, entries) except -1:
        for entry in entries:
            letters, _, consonants = entry.partition("=")
            if not consonants or set(consonants) - set(CONSONANTS):
                raise ValueError(f"{entry!r} is not letters, an = and some of the sounds {CONSONANTS}")
            for letter in letters:
                self.sounds.resize(max(self.sounds.size(), <size_t> ord(letter) + 1))
                self.sounds[ord(letter)] = sum([1 << CONSONANTS.index(consonant) for consonant in set(consonants)])
        return 0

    cdef int _add_oppositions(self, pairs, bint is_suffix, bint negates) except -1:
        cdef Opposition opposition
        cdef int side, at
        opposition.is_suffix, opposition.negates = is_suffix, negates
        for pair in pairs:
            affixes = pair.split("|")
            if len(affixes) != 2 or max(map(len, affixes)) > LONGEST_AFFIX:
                raise ValueError(f"{pair!r} is not two affixes of up to {LONGEST_AFFIX} letters, with | between them")
            for side in range(2):
                opposition.sizes[side] = len(affixes[side])
                for at in range(opposition.sizes[side]):
                    opposition.letters[side][at] = ord(affixes[side][at])
            self.oppositions.push_back(opposition)
        return 0

    cdef bint may_be_preposition(self, uint64_t form) noexcept nogil:
        cdef uint64_t listed
        for listed in self.negations_or_prepositions:
            if listed == form:
                return True
        return False


cdef int32_t phrase_entry(Entries lexicon, uint64_t state) noexcept nogil:
    if not lexicon.phrase_filter[state % FILTER_BITS // 8] >> state % 8 & 1:
        return -1
    return <int32_t>value_of(lexicon.phrases, state) - 1


cdef void find_phrases_from(Text* text, int32_t start, Entries lexicon) noexcept nogil:
    cdef Word* words = text.words
    cdef uint64_t as_written = mixed(0, words[start].form.hash), as_lemma = mixed(0, words[start].lemma.hash)
    cdef int32_t end, at, entry, count = 1
    for end in range(start + 1, text.size):
        if is_mark(&words[end], "-"):
            continue
        as_written, as_lemma = mixed(as_written, words[end].form.hash), mixed(as_lemma, words[end].form.hash)
        entry = phrase_entry(lexicon, as_written)
        if entry < 0 and as_lemma != as_written:
            entry = phrase_entry(lexicon, as_lemma)
        if entry >= 0:
            for at in range(start, end + 1):
                words[at].phrase = entry
        count += 1
        if count == LONGEST_PHRASE:
            return


cdef void find_phrases(Text* text, Entries lexicon) noexcept nogil:
    """Mark runs of words that are one entry, and verbs with their particles."""
    cdef Word* words = text.words
    cdef int32_t at, head, entry
    for at in range(text.size):
        if words[at].phrase < 0:
            find_phrases_from(text, at, lexicon)
        head = words[at].head
        if words[at].arc in (COMPOUND_PRT, ADVMOD) and 0 <= head < at and words[head].phrase < 0:
            entry = phrase_entry(lexicon, mixed(mixed(0, words[head].lemma.hash), words[at].form.hash))
            if entry >= 0:
                words[head].phrase = words[at].phrase = entry


cdef void look_up(Word* word, Entries lexicon) noexcept nogil:
    """Give a word the class, concept and value of its phrase, or else of its form, or else of its lemma."""
    cdef int32_t candidates[3]
    cdef int32_t entry
    word.concept = word.lemma.hash
    word.value = -word.form.value if word.has_minus else word.form.value
    candidates[0], candidates[1], candidates[2] = word.phrase, word.form.entry, word.lemma.entry
    for entry in candidates:
        if entry >= 0 and word.tag == PRON and word.form.size == 1 and lexicon.classes[entry] != PRONOUN:
            continue  # a pronoun suffix may be spelled like a particle
        if entry >= 0 and (lexicon.classes[entry] != OPEN or lexicon.groups[entry] != entry):
            word.word_class = lexicon.classes[entry]
            word.concept = mixed(1, lexicon.groups[entry])
            if word.word_class in (CARDINAL, MULTIPLIER, ORDINAL):
                word.value = lexicon.values[entry]
            return


cdef void resolve_homographs(Text* text, int32_t at, Rules rules) noexcept nogil:
    """Take a word out of its closed class where its tag or place shows another sense."""
    cdef Word* word = &text.words[at]
    if word.word_class == MODAL and word.tag in (NOUN, PROPN):
        word.word_class, word.concept = DATE if word.tag == PROPN else OPEN, word.lemma.hash
    elif word.word_class == PRONOUN and word.tag == PROPN and word.shape == UPPER and word.form.size > 1:
        word.word_class, word.concept = OPEN, word.lemma.hash
    elif word.word_class == NEGATION and word.tag == ADP and word.phrase < 0:
        if rules.may_be_preposition(word.form.hash):
            word.word_class = TO
    elif word.word_class == DATE and word.tag in (VERB, AUX):
        word.word_class = OPEN
    elif word.word_class == QUESTION and at > 2 and not is_mark(&text.words[text.size - 1], "?"):
        word.word_class = RELATIVE
    elif word.word_class == CARDINAL and word.tag in (PRON, VERB):
        word.word_class = OPEN
    elif word.word_class == ORDINAL and word.tag == NOUN and word.arc != COMPOUND:
        word.word_class = OPEN


cdef void classify(Text* text, Entries lexicon, Rules rules) noexcept nogil:
    cdef Word* word
    cdef int32_t at, before, capitals = 0
    for at in range(text.size):
        capitals += text.words[at].shape in (CAPITALIZED, UPPER)
    for at in range(text.size):
        word = &text.words[at]
        look_up(word, lexicon)
        resolve_homographs(text, at, rules)
        if word.word_class in (CARDINAL, MULTIPLIER, ORDINAL) or word.shape == WITH_DIGIT:
            word.flags = CONTENT | NUMBER
        elif word.word_class in (UNIT, REFUSAL, REPORTING, MUTUAL, DATE):
            word.flags = CONTENT
        elif word.word_class == OPEN and word.tag in (ADJ, ADV, NOUN, NUM, PROPN, VERB, X, INTJ, SYM):
            word.flags = CONTENT
        elif word.word_class == OPEN and word.tag != PUNCT and word.form.rarity > rules.weighting.rare:
            word.flags = CONTENT  # so rare a word is no function word, whatever the tagger thought
        elif word.word_class == NEGATION:
            if not (at + 1 < text.size and text.words[at + 1].form.entry >= 0
                    and lexicon.classes[text.words[at + 1].form.entry] == ONLY):
                word.flags = NEGATOR
        if word.flags == CONTENT and (
            (word.tag == PROPN and not (word.shape == LOWER and capitals and not word.form.is_abjad))
            or word.word_class == DATE
            or (at and word.shape in (CAPITALIZED, UPPER) and 2 * capitals < text.size + 2)
        ):
            word.flags |= NAME
        if word.flags & (NAME | NUMBER) or word.word_class == PRONOUN or (
            word.flags & CONTENT and (word.tag == NOUN or word.arc in (NSUBJ, NSUBJ_PASS, OBJ, OBL_AGENT))
        ):
            word.flags |= NOMINAL
        if at <= rules.weighting.longest_lead_in and at + 2 < text.size and (is_mark(word, ":") or is_mark(word, "|")):
            for before in range(at):
                text.words[before].flags |= LEAD_IN


cdef void join_numbers(Text* text, Entries lexicon) noexcept nogil:
    """Give all the words of "two hundred and twenty-five" its value."""
    cdef Word* words = text.words
    cdef int32_t start = 0, end, coming, at, entry
    cdef double total, group, last, value
    cdef uint64_t bits
    while start < text.size:
        end = start + 1
        if words[start].flags & NUMBER and not isnan(words[start].value):
            total, group, last = 0, words[start].value, words[start].value
            while end < text.size and words[end - 1].word_class != ORDINAL:
                coming = end + (is_mark(&words[end], "-") or words[end].word_class == AND)
                if coming >= text.size or not words[coming].flags & NUMBER or words[coming].shape == WITH_DIGIT:
                    break
                value = words[coming].value
                entry = words[coming].phrase
                if entry >= 0 and entry == words[coming - 1].phrase and lexicon.classes[entry] == CARDINAL:
                    value = last  # the same entry goes on
                elif words[end].word_class == AND and value < 1 or entry >= 0 and lexicon.values[entry] == 0.5:
                    group += value
                elif words[coming].word_class == MULTIPLIER and 0 < group < value and words[end].word_class != AND:
                    group *= value
                elif (
                    words[start].shape != WITH_DIGIT and last >= 20 and last % 10 == 0
                    and value < (10 if last < 100 else last)
                ):
                    if last >= 1000:
                        total, group = total + group, 0
                    group += value
                else:
                    break
                last, end = value, coming + 1
            value = <float>(total + group) if end > start + 1 and group != <long long>group else total + group
            memcpy(&bits, &value, sizeof(double))
            for at in range(start, end):
                words[at].value = value
                words[at].concept = mixed(2, bits)
                if at > start:
                    words[at].flags = NUMBER | CONTINUES
        start = end


cdef void mark_heads(Text* text, Rules rules) noexcept nogil:
    """Tell each head about its preposition, its voice and its arguments."""
    cdef Word* words = text.words
    cdef Word* word
    cdef int32_t at
    for at in range(text.size - 1, -1, -1):
        word = &words[at]
        if word.head < 0:
            continue
        if word.arc == CASE or (word.arc == MARK and word.word_class != RELATIVE):
            words[word.head].marker = at
        elif word.arc in (AUX_PASS, NSUBJ_PASS, OBL_AGENT):
            words[word.head].flags |= PASSIVE
        if word.arc in (NSUBJ, NSUBJ_PASS) and word.word_class not in (RELATIVE, QUESTION):
            words[word.head].flags |= HAS_SUBJECT
        elif word.arc == OBJ and word.word_class not in (RELATIVE, QUESTION):
            words[word.head].flags |= HAS_OBJECT
    for at in range(text.size):
        word = &words[at]
        if word.head >= 0 and word.marker >= 0 and words[word.marker].word_class == BY and not word.flags & NUMBER:
            if words[word.head].tag == VERB and not words[word.head].flags & HAS_OBJECT:
                if rules.agent_marker_shows_passive or words[word.head].arc == ACL:
                    words[word.head].flags |= PASSIVE


cdef uint32_t role_of(const Text* text, const Word* word, const Word* top) noexcept nogil:
    cdef const Word* head = &text.words[top.head]
    cdef int32_t marker = word.marker if word.marker >= 0 else top.marker
    if top.arc in (NSUBJ, NSUBJ_PASS, CSUBJ, CSUBJ_PASS):
        return PATIENT if head.flags & PASSIVE else AGENT
    if top.arc in (OBJ, IOBJ):
        return PATIENT if top.arc == OBJ else RECIPIENT
    if top.arc == NMOD_POSS or (top.arc == COMPOUND and marker < 0):
        return OWNER
    if top.arc in (ACL, ACL_RELCL, CCOMP, XCOMP, PARATAXIS):
        return CLAUSE
    if marker < 0:
        return CLAUSE if top.arc == ADVCL else MODIFIER
    if top.arc == OBL_AGENT or (text.words[marker].word_class == BY and (head.flags & PASSIVE or head.tag == NOUN)):
        return AGENT
    if text.words[marker].word_class in (OF, TO):
        return OWNER if text.words[marker].word_class == OF else RECIPIENT
    return <uint32_t>text.words[marker].concept | 0x100


cdef void find_roles(Text* text) noexcept nogil:
    cdef Word* words = text.words
    cdef Word* word
    cdef int32_t at, top
    for at in range(text.size):
        top = at
        while words[top].head >= 0 and (
            words[top].arc in (APPOS, FLAT, FIXED, LIST)
            or (words[top].arc == CONJ and words[top].tag != VERB)
            or (words[top].arc == COMPOUND and words[top].flags & words[words[top].head].flags & (NAME | NUMBER))
        ):
            top = words[top].head
        words[at].cluster = top
        if words[top].head >= 0 and words[top].arc != CONJ:
            words[at].slots[0] = Slot(role_of(text, &words[at], &words[top]), words[top].head)
    for at in range(text.size):
        word = &words[at]
        if word.arc in (ACL, ACL_RELCL) and word.head >= 0:
            words[word.head].slots[1] = Slot(PATIENT if word.flags & (PASSIVE | HAS_SUBJECT) else AGENT, at)


cdef void find_negated(Text* text) noexcept nogil:
    """Tie each negator to the predicate that it denies: "no dog barks" denies the barking."""
    cdef Word* words = text.words
    cdef int32_t at, target
    for at in range(text.size):
        if words[at].flags & NEGATOR:
            target = words[at].head if words[at].head >= 0 else at
            if words[target].arc in (NSUBJ, NSUBJ_PASS, OBJ, CONJ) and words[target].tag != VERB:
                target = max(0, words[words[target].cluster].head)
            words[at].target = target
            words[target].flags |= NEGATED
    for target in range(text.size):
        at = words[target].head
        if at >= 0 and words[at].word_class == REFUSAL and words[target].arc in (XCOMP, CCOMP, ADVCL):
            words[at].flags |= NEGATOR
            words[at].target = target
            words[target].flags |= NEGATED


cdef float weight_of(const Word* word, const Weighting* weighting) noexcept nogil:
    cdef float weight
    if word.flags & NUMBER:
        return 0 if word.flags & CONTINUES else weighting.number
    if word.flags & CONTENT:
        weight = (weighting.content + weighting.content_by_rarity * word.lemma.rarity) * word.form.importance
        return weight * weighting.reporting if word.word_class == REPORTING else weight
    if word.tag == PUNCT:
        return 0
    return weighting.negator_or_pronoun if word.flags & (NEGATOR | NOMINAL) else weighting.function_word


cdef void analyze_text(Text* text, Entries lexicon, Rules rules) noexcept nogil:
    cdef Word* word
    cdef int32_t at
    find_phrases(text, lexicon)
    classify(text, lexicon, rules)
    join_numbers(text, lexicon)
    mark_heads(text, rules)
    find_roles(text)
    find_negated(text)
    text.hash = 0
    for at in range(text.size):
        word = &text.words[at]
        word.weight = weight_of(word, &rules.weighting)
        text.hash = mixed(mixed(text.hash, word.form.hash), (word.head + 1) << 16 | word.arc << 8 | word.tag)
        text.hash = mixed(text.hash, word.lemma.hash + word.shape + word.concept + word.tail)
