"""Relations between English words. To print them: python -m recipes.en.relations"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain

from nltk.corpus import wordnet

from ..common.relations import table
from ..common.relations.synsets import Row, Senses
from ..common.relations.vocabulary import Vocabulary
from .word_lists import WORD_LISTS

NEGATIVE_PREFIXES = ("un", "dis", "non", "in", "im", "il", "ir")
OPPOSED_AFFIXES = [("ful$", "less"), ("^over", "under"), ("^up", "down"), ("^pre", "post"), ("^pro", "anti")]
BRITISH_SPELLINGS = [
    (r"(?<=\w{3})our", "or"),
    (r"(?<=\w{3})([iy])s(e|ed|es|ing|ation|er)$", r"\1z\2"),
    (r"(?<=\w\w[tb])re$", "er"),
    (r"(?<=\w{3})ence$", "ense"),
    (r"(?<=\w{3}e)ll(ed|ing|er)$", r"l\1"),
]


def _key(name: str) -> str:
    return name.lower().replace("_", " ")


def word_senses(vocabulary: Vocabulary) -> Senses:
    """Share each word among its senses by their tagged counts, and by their order where counts are few."""
    found: Senses = defaultdict(dict)
    for name in sorted(wordnet.all_lemma_names()):
        if (word := _key(name)) not in vocabulary or word.isdigit():
            continue
        weights, places = {}, Counter[str]()
        for lemma in wordnet.lemmas(name):
            kind = lemma.synset().pos().replace("s", "a")
            places[kind] += 1
            weights[lemma.synset()] = lemma.count() + 2 / places[kind] ** 1.5
        # WordNet has "in" as the inch and "was" as nothing: what it knows of such words is their rare senses.
        doubt = 30 if len(word) <= 3 and vocabulary.rank(word) < 150 else 1
        is_inflected = word.endswith("s") and word[:-1] in vocabulary and max(weights.values(), default=0) <= 2
        total = sum(weights.values()) * doubt * (4 if is_inflected else 1)
        for synset, weight in weights.items():
            found[synset][word] = weight / total
    return dict(found)


def word_links(senses: Senses, vocabulary: Vocabulary) -> Iterator[Row]:
    for synset, words in senses.items():
        for lemma in synset.lemmas():
            if (word := _key(lemma.name())) not in words:
                continue
            for antonym in lemma.antonyms():
                yield word, _key(antonym.name()), "antonym", 0.7 + 0.3 * words[word] ** 0.3
            for form in lemma.derivationally_related_forms() + lemma.pertainyms():
                other = _key(form.name())
                yield word, other, "derived", 0.5 + 0.2 * words[word] ** 0.3 + 0.3 * vocabulary.closeness(word, other)


def spelling_links(vocabulary: Vocabulary) -> Iterator[Row]:
    for word in vocabulary.words:
        for pattern, american in BRITISH_SPELLINGS:
            other = re.sub(pattern, american, word)
            if other != word and other in vocabulary and vocabulary.closeness(word, other) > 0.95:
                yield word, other, "synonym", 1.0
        opposites = [re.sub(affix, opposite, word) for affix, opposite in OPPOSED_AFFIXES]
        for prefix in NEGATIVE_PREFIXES:
            # "inform" and "improve" negate nothing, so these prefixes count only on adjectives.
            if prefix + word in vocabulary and (prefix[0] != "i" or wordnet.lemmas(prefix + word, "a")):
                opposites.append(prefix + word)
        for other in opposites:
            if len(word) > 3 and other != word and other in vocabulary and vocabulary.closeness(word, other) > 0.5:
                yield word, other, "antonym", 0.75 * vocabulary.closeness(word, other)


def word_relations(most_words: int | None = None) -> list[Row]:
    vocabulary = Vocabulary("en", most_words)
    senses = word_senses(vocabulary)
    rows = chain(
        word_links(senses, vocabulary), spelling_links(vocabulary), table.candidates(WORD_LISTS, senses, vocabulary)
    )
    return table.settled_rows(rows, vocabulary)


if __name__ == "__main__":
    for row in word_relations():
        print(*row, sep="\t")
