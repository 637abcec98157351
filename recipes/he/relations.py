"""Relations between Hebrew words. To print them: python -m recipes.he.relations DATA"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import chain, product
from pathlib import Path

from nltk.corpus import wordnet

import treematch
from cwembed import normal_form

from ..common.relations import table
from ..common.relations.synsets import Row, Senses
from ..common.relations.vocabulary import Vocabulary
from ..en import relations as english_relations
from . import glossed_relations, sources
from .abbreviations import ABBREVIATIONS
from .forms import forms
from .word_lists import WORD_LISTS

WORDNET_TAGS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
# Holam and qubuts are written with a vav, and hiriq with a yod before a doubled letter.
_FULL_SPELLING = [
    ("(?<!ו)\u05b9(?![\u05bc\u05c1\u05c2]*[או])|\u05bb", "ו"),
    ("\u05b4(?=[\u05bc\u05c1\u05c2]*[א-ת][\u05b1-\u05bb]?\u05bc)", "י"),
    ("(?<=[^ ])ו(?=[\u05b4-\u05b8])", "וו"),
]


def _unpointed(pointed: str, vocabulary: Vocabulary) -> str:
    full = pointed
    for pattern, letter in _FULL_SPELLING:
        full = re.sub(pattern, letter, full)
    return normal_form(full if normal_form(full) in vocabulary else pointed)


def _content(texts: Iterable[str], lang: str) -> list[set[tuple[str, str]]]:
    return [
        {(normal_form(lemma), tag) for lemma, tag in zip(tree.lemmas, tree.tags, strict=True) if tag in WORDNET_TAGS}
        for tree in treematch.parse_many(list(texts), lang=lang)
    ]


def _translations(data: Path) -> Iterator[tuple[str, str, str]]:
    """Yield (Hebrew lemma, English lemma, tag) for those that keep turning up in each other's translations."""
    hebrew, english = zip(*sources.tatoeba_translations(data), strict=True)
    sides = _content(hebrew, "he"), _content(english, "en")
    alone = Counter(word for side in sides for words in side for word in words)
    together = Counter(pair for both in zip(*sides, strict=True) for pair in product(*both))
    best: dict[tuple[str, str], tuple[float, str]] = {}
    for (word, translation), count in sorted(together.items()):
        dice = 2 * count / (alone[word] + alone[translation])
        if word[1] == translation[1] and count >= max(2, 0.4 * alone[word]) and dice > 0.1:
            best[word] = max(best.get(word, (0, "")), (dice, translation[0]))
    return ((lemma, translation, tag) for (lemma, tag), (_, translation) in best.items())


def word_senses(vocabulary: Vocabulary, data: Path) -> Senses:
    """Take senses from the Hebrew WordNet and from translations."""
    senses = defaultdict(dict)
    for key, field, *value in sources.wordnet_rows(data):
        if field == "heb:lemma" and "GAP" not in value[0]:
            word = _unpointed(re.sub("[-_־]", " ", value[0].strip("! ")), vocabulary)
            if synset := wordnet.synset_from_pos_and_offset(key[-1], int(key[:8])):
                senses[word][synset] = 0.5 if "!" in value[0] else 1.0
    for word, translation, tag in _translations(data):
        for synset in wordnet.synsets(translation, WORDNET_TAGS[tag])[:1]:
            senses[word][synset] = senses[word].get(synset, 0) + 1.5
    found: Senses = defaultdict(dict)
    for word, weights in senses.items():
        if word not in vocabulary:
            continue
        for synset, weight in weights.items():
            found[synset][word] = weight / (sum(weights.values()) + 0.4)  # the rest is for unlisted senses
    return dict(found)


def mined_synonyms(vocabulary: Vocabulary, data: Path) -> Iterator[Row]:
    """Link the words by which two wordings of one sentence differ."""
    rows = sources.tatoeba_paraphrases(data)
    for one, other in zip(*(_content(side, "he") for side in zip(*rows, strict=True)), strict=True):
        if len(one - other) == len(other - one) == 1:
            (first, tag1), (second, tag2) = *(one - other), *(other - one)
            strength = 0.4 + 0.4 * vocabulary.closeness(first, second)
            if tag1 != tag2:
                strength *= 2 / 3
            yield first, second, "synonym", strength


def word_links() -> Iterator[Row]:
    yield from ((short, full, "synonym", 1.0) for short, full in ABBREVIATIONS.items())
    voices = {group[0]: group for group in WORD_LISTS.sections("derived")["VOICE"]}
    yield from ((active, passive, "synonym", 0.9) for active, passive, _ in voices.values())
    # What holds between two verbs holds between their passives and their nouns.
    for relation in ("synonym", "antonym"):
        for group in WORD_LISTS.sections(relation + "s")["VERB"]:
            for one, other in product(group, group):
                for first, second in product(voices.get(one, [one]), voices.get(other, [other])):
                    if one != other:
                        yield first, second, relation, 0.6


def keys_of(entry: str, vocabulary: Vocabulary) -> list[str]:
    """Return the keys that the parser may give for an entry, since its lemmas are often wrong."""
    if " " in entry:
        *start, last = entry.split()
        trees = treematch.parse_many([entry, " ".join([*start, "ה" + last])], lang="he")
        pieces = [row for tree in trees for row in (tree.words, tree.lemmas)]
        pieces += [[word for word in row if word != "ה"] for row in pieces]
        return sorted({entry, *(normal_form(" ".join(words)) for words in pieces)})
    inflected = {form for tag in ("VERB", "NOUN", "ADJ") for form in forms(entry, tag)[:9] if form in vocabulary}
    # The vectors of one lemma's forms are tied together, which tells a true form from a look-alike.
    return sorted({entry} | {form for form in inflected if vocabulary.unit(form) @ vocabulary.unit(entry) > 0.9})


def with_forms(rows: Iterable[Row], vocabulary: Vocabulary) -> Iterator[Row]:
    keys = cache(partial(keys_of, vocabulary=vocabulary))
    for first, second, relation, strength in rows:
        yield first, second, relation, strength
        if strength >= (0.7 if relation == "rival" else 0.5) and relation != "broader":
            if second in keys(first):
                continue
            yield from ((one, other, relation, 0.95 * strength) for one, other in product(keys(first), keys(second)))


def word_relations(data: Path, english: Iterable[Row], most_words: int | None = None) -> list[Row]:
    """`english` are the relations between English words."""
    vocabulary = Vocabulary("he", most_words)
    senses = word_senses(vocabulary, data)
    rows = chain(word_links(), mined_synonyms(vocabulary, data), table.candidates(WORD_LISTS, senses, vocabulary))
    glossed = glossed_relations.among_hebrew(english, vocabulary)
    return table.settled_rows(chain(with_forms(rows, vocabulary), glossed), vocabulary)


def translation_relations(english: Iterable[Row], most_words: int | None = None) -> list[Row]:
    """Return the relations between Hebrew and English words."""
    vocabulary, found = Vocabulary("he", most_words), {}
    keys = cache(partial(keys_of, vocabulary=vocabulary))
    rows = [row for row in glossed_relations.with_english(english) if row[0] in vocabulary or most_words is None]
    for word, key, relation, strength in sorted(rows, key=lambda row: row[3]):
        is_translation = key in glossed_relations.translations()[word]
        for form in keys(word) if is_translation or " " in word else [word]:
            found[form, key] = relation, strength if form == word else 0.9 * strength
    return sorted((*pair, *link) for pair, link in found.items() if pair[0] != pair[1])


if __name__ == "__main__":
    for row in word_relations(Path(sys.argv[1]), english_relations.word_relations()):
        print(*row, sep="\t")
